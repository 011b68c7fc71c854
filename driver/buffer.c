/* Creates buffers and sub-buffers. */
#include "device.h"
#include "machine.h"
#include "memory_object.h"
#include "svm.h"

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host_ptr, cl_int *errcode_ret)
{
    cl_int error = check_creation(context, properties, flags);
    if (error)
        return refuse(error, errcode_ret);
    bool is_in_place = flags & CL_MEM_USE_HOST_PTR;
    if (!size || size > machine()->largest_allocation || (is_in_place && size > svm_allocation_bytes(host_ptr)))
        return refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (!suits_host_pointer(flags, host_ptr))
        return refuse(CL_INVALID_HOST_PTR, errcode_ret);

    cl_mem buffer = new_memory(context, CL_MEM_OBJECT_BUFFER, flags ? flags : CL_MEM_READ_WRITE,
                               is_in_place ? host_ptr : NULL, size, errcode_ret);
    if (!buffer)
        return NULL;
    buffer->has_properties = properties;
    if (flags & CL_MEM_COPY_HOST_PTR)
        run_transfer(box_copy(linear_extent(size), linear_place(buffer->data), linear_place(host_ptr)));
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret)
{
    if (!is_buffer(buffer) || buffer->parent)
        return refuse(CL_INVALID_MEM_OBJECT, errcode_ret);
    const cl_buffer_region *region = buffer_create_info;
    if (!are_memory_flags(flags) || !inherit_flags(buffer, &flags) ||
        buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return refuse(CL_INVALID_VALUE, errcode_ret);
    if (!region->size)
        return refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (!holds_span(buffer, region->origin, region->size))
        return refuse(CL_INVALID_VALUE, errcode_ret);
    if (region->origin % BASE_ALIGNMENT)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, errcode_ret);

    cl_mem part = new_memory(context_of(buffer), CL_MEM_OBJECT_BUFFER, flags, buffer->data + region->origin,
                             region->size, errcode_ret);
    if (part) {
        part->parent = retain(buffer);
        part->offset = region->origin;
    }
    return part;
}
