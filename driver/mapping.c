/* Maps, unmaps and migrations. The host and the device share their memory, so these commands move nothing. */
#include "memory_object.h"

#include <stdlib.h>

bool are_map_flags(cl_map_flags flags)
{
    return flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE));
}

bool are_migration_flags(cl_mem_migration_flags flags)
{
    return !(flags & ~(cl_mem_migration_flags)(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED));
}

static bool make_room_for_mapping(cl_mem memory)
{
    if (memory->mapping_count < memory->mapping_room)
        return true;
    size_t room = 2 * memory->mapping_room + 4;
    void **mappings = realloc(memory->mappings, room * sizeof *mappings);
    if (!mappings)
        return false;
    memory->mappings = mappings;
    memory->mapping_room = room;
    return true;
}

static bool add_mapping(cl_mem memory, void *pointer)
{
    lock_driver();
    bool has_room = make_room_for_mapping(memory);
    if (has_room)
        memory->mappings[memory->mapping_count++] = pointer;
    unlock_driver();
    return has_room;
}

static bool remove_mapping(cl_mem memory, const void *pointer)
{
    bool is_found = false;
    lock_driver();
    for (size_t i = memory->mapping_count; i-- && !is_found;) {
        is_found = memory->mappings[i] == pointer;
        if (is_found)
            memory->mappings[i] = memory->mappings[--memory->mapping_count];
    }
    unlock_driver();
    return is_found;
}

static cl_int take_turn(const Request *request, cl_command_type type, const cl_mem *memories, size_t count)
{
    return submit(request, &(Work){type, .memories = memories, .memory_count = count});
}

static void *map(const Request *request, cl_command_type type, cl_mem memory, cl_map_flags flags, void *pointer,
                 cl_int *errcode_ret)
{
    cl_int error = are_map_flags(flags) ? check_host_access(memory, flags) : CL_INVALID_VALUE;
    if (error)
        return refuse(error, errcode_ret);
    if (!add_mapping(memory, pointer))
        return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    error = take_turn(request, type, &memory, 1);
    if (!error)
        return deliver(pointer, errcode_ret);
    remove_mapping(memory, pointer);
    return refuse(error, errcode_ret);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags map_flags,
                         size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_map};
    cl_int error = check_buffer_request(&request, buffer);
    if (error)
        return refuse(error, errcode_ret);
    if (!size || !holds_span(buffer, offset, size))
        return refuse(CL_INVALID_VALUE, errcode_ret);
    return map(&request, CL_COMMAND_MAP_BUFFER, buffer, map_flags, buffer->data + offset, errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map, cl_map_flags map_flags,
                        const size_t *origin, const size_t *region, size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event,
                        cl_int *errcode_ret)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_map};
    cl_int error = check_image_request(&request, image);
    if (error)
        return refuse(error, errcode_ret);
    Place place;
    Extent extent;
    if (!locate_pixels(image, origin, region, &place, &extent) || !image_row_pitch ||
        (has_slices(image->type) && !image_slice_pitch))
        return refuse(CL_INVALID_VALUE, errcode_ret);
    *image_row_pitch = place.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = has_slices(image->type) ? place.slice_pitch : 0;
    return map(&request, CL_COMMAND_MAP_IMAGE, image, map_flags, place.start, errcode_ret);
}

static cl_int check_any_memory_request(const Request *request, cl_mem memory)
{
    return is_image(memory) ? check_image_request(request, memory) : check_buffer_request(request, memory);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_any_memory_request(&request, memobj);
    if (error)
        return error;
    if (!remove_mapping(memobj, mapped_ptr))
        return CL_INVALID_VALUE;
    error = take_turn(&request, CL_COMMAND_UNMAP_MEM_OBJECT, &memobj, 1);
    if (error)
        add_mapping(memobj, mapped_ptr);
    return error;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem *mem_objects,
                                  cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_request(&request);
    if (error)
        return error;
    if (!num_mem_objects || !mem_objects || !are_migration_flags(flags))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_mem_objects && !error; i++)
        error = check_any_memory_request(&(Request){.queue = command_queue}, mem_objects[i]);
    return error ? error : take_turn(&request, CL_COMMAND_MIGRATE_MEM_OBJECTS, mem_objects, num_mem_objects);
}
