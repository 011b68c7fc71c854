/* Reads, writes, copies and fills buffers. */
#include "memory_object.h"

/* A box in a buffer or the host's memory, as a caller describes it. A pitch of zero means no gaps. */
typedef struct Rectangle {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Rectangle;

bool holds_span(cl_mem buffer, size_t offset, size_t bytes)
{
    return offset <= buffer->bytes && bytes <= buffer->bytes - offset;
}

/* Reads the buffer if `access` is CL_MAP_READ, and else writes it. */
static cl_int exchange(const Request *request, cl_command_type type, cl_map_flags access, cl_mem buffer, Extent extent,
                       Place inside, Place host)
{
    cl_int error = check_host_access(buffer, access);
    Transfer copy = access == CL_MAP_READ ? box_copy(extent, host, inside) : box_copy(extent, inside, host);
    return error ? error : submit_transfer(request, type, copy, buffer, NULL);
}

static cl_int exchange_span(Request request, cl_command_type type, cl_map_flags access, cl_mem buffer, size_t offset,
                            size_t bytes, const void *host)
{
    cl_int error = check_buffer_request(&request, buffer);
    if (error)
        return error;
    if (!host || !holds_span(buffer, offset, bytes))
        return CL_INVALID_VALUE;
    return exchange(&request, type, access, buffer, linear_extent(bytes), linear_place(buffer->data + offset),
                    linear_place(host));
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
                           size_t size, void *ptr, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_read};
    return exchange_span(request, CL_COMMAND_READ_BUFFER, CL_MAP_READ, buffer, offset, size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_write};
    return exchange_span(request, CL_COMMAND_WRITE_BUFFER, CL_MAP_WRITE, buffer, offset, size, ptr);
}

static cl_int check_copy_request(const Request *request, cl_mem from, cl_mem to)
{
    cl_int error = check_buffer_request(request, from);
    return error ? error : check_buffer_request(request, to);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                           size_t dst_offset, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_copy_request(&request, src_buffer, dst_buffer);
    if (error)
        return error;
    if (!holds_span(src_buffer, src_offset, size) || !holds_span(dst_buffer, dst_offset, size))
        return CL_INVALID_VALUE;
    Transfer copy = box_copy(linear_extent(size), linear_place(dst_buffer->data + dst_offset),
                             linear_place(src_buffer->data + src_offset));
    if (copy_overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    return submit_transfer(&request, CL_COMMAND_COPY_BUFFER, copy, src_buffer, dst_buffer);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_buffer_request(&request, buffer);
    if (error)
        return error;
    if (!pattern || !is_pattern_size(pattern_size) || offset % pattern_size || size % pattern_size ||
        !holds_span(buffer, offset, size))
        return CL_INVALID_VALUE;
    Transfer fill = box_fill(linear_extent(size), linear_place(buffer->data + offset), pattern, pattern_size);
    return submit_transfer(&request, CL_COMMAND_FILL_BUFFER, fill, buffer, NULL);
}

/* Adds the offset of a byte, row and slice to `sum`, unless that overflows. */
static bool add_offset(size_t *sum, const Place *place, size_t byte, size_t row, size_t slice)
{
    return !__builtin_mul_overflow(row, place->row_pitch, &row) &&
           !__builtin_mul_overflow(slice, place->slice_pitch, &slice) && !__builtin_add_overflow(*sum, byte, sum) &&
           !__builtin_add_overflow(*sum, row, sum) && !__builtin_add_overflow(*sum, slice, sum);
}

/* Returns false unless the rectangle is well formed, and within the `room` bytes from `base`. */
static bool locate_rectangle(const void *base, size_t room, Rectangle rectangle, const size_t *region, Place *place)
{
    if (!base || !rectangle.origin || !region || !region[0] || !region[1] || !region[2])
        return false;
    size_t least_slice_pitch = 0;
    place->row_pitch = rectangle.row_pitch ? rectangle.row_pitch : region[0];
    if (place->row_pitch < region[0] || __builtin_mul_overflow(place->row_pitch, region[1], &least_slice_pitch))
        return false;
    place->slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : least_slice_pitch;
    if (place->slice_pitch < least_slice_pitch)
        return false;

    size_t start = 0;
    if (!add_offset(&start, place, rectangle.origin[0], rectangle.origin[1], rectangle.origin[2]))
        return false;
    size_t end = start;
    if (!add_offset(&end, place, region[0], region[1] - 1, region[2] - 1) || end > room)
        return false;
    place->start = (unsigned char *)base + start;
    return true;
}

static cl_int exchange_rectangle(Request request, cl_command_type type, cl_map_flags access, cl_mem buffer,
                                 Rectangle in_buffer, const void *host, Rectangle in_host, const size_t *region)
{
    cl_int error = check_buffer_request(&request, buffer);
    if (error)
        return error;
    Place inside, outside;
    if (!locate_rectangle(buffer->data, buffer->bytes, in_buffer, region, &inside) ||
        !locate_rectangle(host, PTRDIFF_MAX, in_host, region, &outside))
        return CL_INVALID_VALUE;
    return exchange(&request, type, access, buffer, (Extent){region[0], region[1], region[2]}, inside, outside);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_read};
    return exchange_rectangle(request, CL_COMMAND_READ_BUFFER_RECT, CL_MAP_READ, buffer,
                              (Rectangle){buffer_origin, buffer_row_pitch, buffer_slice_pitch}, ptr,
                              (Rectangle){host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events_in_wait_list,
                                const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_write};
    return exchange_rectangle(request, CL_COMMAND_WRITE_BUFFER_RECT, CL_MAP_WRITE, buffer,
                              (Rectangle){buffer_origin, buffer_row_pitch, buffer_slice_pitch}, ptr,
                              (Rectangle){host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                               size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                               size_t dst_slice_pitch, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_copy_request(&request, src_buffer, dst_buffer);
    if (error)
        return error;
    Rectangle source = {src_origin, src_row_pitch, src_slice_pitch};
    Rectangle target = {dst_origin, dst_row_pitch, dst_slice_pitch};
    Place from, to;
    if (!locate_rectangle(src_buffer->data, src_buffer->bytes, source, region, &from) ||
        !locate_rectangle(dst_buffer->data, dst_buffer->bytes, target, region, &to) ||
        (src_buffer == dst_buffer && from.row_pitch != to.row_pitch && from.slice_pitch != to.slice_pitch))
        return CL_INVALID_VALUE;
    Transfer copy = box_copy((Extent){region[0], region[1], region[2]}, to, from);
    if (copy_overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    return submit_transfer(&request, CL_COMMAND_COPY_BUFFER_RECT, copy, src_buffer, dst_buffer);
}
