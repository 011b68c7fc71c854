/* Reads, writes, copies and fills images. */
#include "memory_object.h"
#include "pixel_format.h"

bool locate_pixels(cl_mem image, const size_t *origin, const size_t *region, Place *place, Extent *extent)
{
    if (!origin || !region)
        return false;
    /* The API counts the layers of a 1D array in its second dimension, and a view in its third. */
    int y = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1, z = 3 - y;
    const ocl2c_image *view = &image->view;
    size_t size[3] = {(size_t)view->width};
    size[y] = (size_t)view->height;
    size[z] = (size_t)view->depth;
    for (int d = 0; d < 3; d++)
        if (!region[d] || origin[d] > size[d] || region[d] > size[d] - origin[d])
            return false;
    size_t offset = origin[0] * image->pixel_bytes + origin[y] * view->row_pitch + origin[z] * view->slice_pitch;
    *place = (Place){image->data + offset, view->row_pitch, view->slice_pitch};
    *extent = (Extent){region[0] * image->pixel_bytes, region[y], region[z]};
    return true;
}

/* Fills in the pitches that are zero, and returns false if the others are too small. */
static bool complete_pitches(Place *place, Extent extent)
{
    size_t least_slice_pitch = 0;
    if (!place->row_pitch)
        place->row_pitch = extent.row_bytes;
    if (place->row_pitch < extent.row_bytes ||
        __builtin_mul_overflow(place->row_pitch, extent.rows, &least_slice_pitch))
        return false;
    if (!place->slice_pitch)
        place->slice_pitch = least_slice_pitch;
    return place->slice_pitch >= least_slice_pitch;
}

static cl_int exchange_with_host(Request request, cl_command_type type, cl_mem image, const size_t *origin,
                                 const size_t *region, Place host)
{
    cl_int error = check_image_request(&request, image);
    if (error)
        return error;
    Place inside;
    Extent extent;
    if (!has_slices(image->type))
        host.slice_pitch = 0;
    if (!host.start || !locate_pixels(image, origin, region, &inside, &extent) || !complete_pitches(&host, extent))
        return CL_INVALID_VALUE;
    bool reads = type == CL_COMMAND_READ_IMAGE;
    error = check_host_access(image, reads ? CL_MAP_READ : CL_MAP_WRITE);
    Transfer copy = reads ? box_copy(extent, host, inside) : box_copy(extent, inside, host);
    return error ? error : submit_transfer(&request, type, copy, image, NULL);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_read};
    Place host = {ptr, row_pitch, slice_pitch};
    return exchange_with_host(request, CL_COMMAND_READ_IMAGE, image, origin, region, host);
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write, const size_t *origin,
                           const size_t *region, size_t input_row_pitch, size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_write};
    Place host = {(unsigned char *)ptr, input_row_pitch, input_slice_pitch};
    return exchange_with_host(request, CL_COMMAND_WRITE_IMAGE, image, origin, region, host);
}

static cl_int exchange_with_buffer(Request request, cl_command_type type, cl_mem image, const size_t *origin,
                                   const size_t *region, cl_mem buffer, size_t offset)
{
    cl_int error = check_image_request(&request, image);
    if (error || (error = check_buffer_request(&request, buffer)))
        return error;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == buffer)
        return CL_INVALID_MEM_OBJECT;
    Place inside;
    Extent extent;
    if (!locate_pixels(image, origin, region, &inside, &extent) ||
        !holds_span(buffer, offset, extent.row_bytes * extent.rows * extent.slices))
        return CL_INVALID_VALUE;
    Place packed = {buffer->data + offset, extent.row_bytes, extent.row_bytes * extent.rows};
    bool reads = type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    Transfer copy = reads ? box_copy(extent, packed, inside) : box_copy(extent, inside, packed);
    return submit_transfer(&request, type, copy, image, buffer);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return exchange_with_buffer(request, CL_COMMAND_COPY_IMAGE_TO_BUFFER, src_image, src_origin, region, dst_buffer,
                                dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return exchange_with_buffer(request, CL_COMMAND_COPY_BUFFER_TO_IMAGE, dst_image, dst_origin, region, src_buffer,
                                src_offset);
}

/* Treats the layers of a 1D array as rows, so that it can be copied to or from any other type. */
static bool locate_rows(cl_mem image, const size_t *origin, const size_t *region, Place *place, Extent *extent)
{
    if (!locate_pixels(image, origin, region, place, extent))
        return false;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        place->row_pitch = place->slice_pitch;
        *extent = (Extent){extent->row_bytes, extent->slices, 1};
    }
    return true;
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                          const size_t *dst_origin, const size_t *region, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_image_request(&request, src_image);
    if (error || (error = check_image_request(&request, dst_image)))
        return error;
    if (src_image->view.order != dst_image->view.order || src_image->view.type != dst_image->view.type)
        return CL_IMAGE_FORMAT_MISMATCH;
    Transfer copy = {0};
    if (!locate_rows(src_image, src_origin, region, &copy.from, &copy.extent) ||
        !locate_rows(dst_image, dst_origin, region, &copy.to, &copy.extent))
        return CL_INVALID_VALUE;
    if (copy_overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    return submit_transfer(&request, CL_COMMAND_COPY_IMAGE, copy, src_image, dst_image);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color, const size_t *origin,
                          const size_t *region, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_image_request(&request, image);
    if (error)
        return error;
    Place place;
    Extent extent;
    if (!fill_color || !locate_pixels(image, origin, region, &place, &extent))
        return CL_INVALID_VALUE;
    unsigned char pixel[MAX_PIXEL_BYTES];
    encode_pixel((cl_image_format){image->view.order, image->view.type}, fill_color, pixel);
    Transfer fill = box_fill(extent, place, pixel, image->pixel_bytes);
    return submit_transfer(&request, CL_COMMAND_FILL_IMAGE, fill, image, NULL);
}
