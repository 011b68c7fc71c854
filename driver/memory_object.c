/* What buffers and images have in common. */
#include "memory_object.h"

#include "device.h"
#include "query.h"
#include "svm.h"

#include <stdlib.h>

static bool has_several_bits(cl_mem_flags flags)
{
    return flags & (flags - 1);
}

bool are_memory_flags(cl_mem_flags flags)
{
    return !(flags & ~(cl_mem_flags)(KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS)) &&
           !has_several_bits(flags & KERNEL_ACCESS_FLAGS) && !has_several_bits(flags & HOST_ACCESS_FLAGS) &&
           !((flags & CL_MEM_USE_HOST_PTR) && has_several_bits(flags & HOST_POINTER_FLAGS));
}

cl_int check_creation(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (properties && properties[0])
        return CL_INVALID_PROPERTY;
    return are_memory_flags(flags) ? CL_SUCCESS : CL_INVALID_VALUE;
}

bool suits_host_pointer(cl_mem_flags flags, const void *host_pointer)
{
    return !host_pointer == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
}

bool inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    cl_mem_flags kernels = *flags & KERNEL_ACCESS_FLAGS, parents_kernels = parent->flags & KERNEL_ACCESS_FLAGS;
    cl_mem_flags host = *flags & HOST_ACCESS_FLAGS, parents_host = parent->flags & HOST_ACCESS_FLAGS;
    if (*flags & HOST_POINTER_FLAGS)
        return false;
    if (kernels && (parents_kernels & ~CL_MEM_READ_WRITE) && kernels != parents_kernels)
        return false;
    if ((host & ~CL_MEM_HOST_NO_ACCESS) && parents_host && host != parents_host)
        return false;
    *flags =
        (kernels ? kernels : parents_kernels) | (host ? host : parents_host) | (parent->flags & HOST_POINTER_FLAGS);
    return true;
}

static void finalize_memory(void *handle)
{
    cl_mem memory = handle;
    run_destructors(memory->destructors, memory);
    free(memory->mappings);
    free_storage(memory->storage);
    release(memory->parent);
}

cl_mem new_memory(cl_context context, cl_mem_object_type type, cl_mem_flags flags, void *data, size_t bytes,
                  cl_int *error)
{
    cl_mem memory = new_object(KIND_MEMORY, sizeof *memory, context, finalize_memory);
    if (!memory)
        return refuse(CL_OUT_OF_HOST_MEMORY, error);
    if (!data) {
        memory->storage = allocate_storage(bytes, BASE_ALIGNMENT);
        data = memory->storage.data;
    }
    if (!data) {
        release(memory);
        return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    }
    memory->type = type;
    memory->flags = flags;
    memory->data = data;
    memory->bytes = bytes;
    return deliver(memory, error);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return retain_handle(memobj, KIND_MEMORY, CL_INVALID_MEM_OBJECT);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return release_handle(memobj, KIND_MEMORY, CL_INVALID_MEM_OBJECT);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *), void *user_data)
{
    if (!is_a(memobj, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    return push_destructor(&memobj->destructors, (Destructor){.of_memory = pfn_notify, .user_data = user_data});
}

static cl_uint count_mappings(cl_mem memory)
{
    lock_driver();
    size_t count = memory->mapping_count;
    unlock_driver();
    return (cl_uint)count;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret)
{
    if (!is_a(memobj, KIND_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    Query query = {param_value_size, param_value, param_value_size_ret};
    void *host_pointer = memobj->flags & CL_MEM_USE_HOST_PTR ? memobj->data : NULL;
    switch (param_name) {
    case CL_MEM_TYPE: return ANSWER(query, cl_mem_object_type, memobj->type);
    case CL_MEM_FLAGS: return ANSWER(query, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE: return ANSWER(query, size_t, memobj->bytes);
    case CL_MEM_HOST_PTR: return ANSWER(query, void *, host_pointer);
    case CL_MEM_MAP_COUNT: return ANSWER(query, cl_uint, count_mappings(memobj));
    case CL_MEM_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(memobj));
    case CL_MEM_CONTEXT: return ANSWER(query, cl_context, context_of(memobj));
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(query, cl_mem, memobj->parent);
    case CL_MEM_OFFSET: return ANSWER(query, size_t, memobj->offset);
    case CL_MEM_USES_SVM_POINTER:
        return ANSWER(query, cl_bool, is_buffer(memobj) && is_in_svm_allocation(host_pointer));
    case CL_MEM_PROPERTIES:
        return answer_bytes(query, &(cl_mem_properties){0}, memobj->has_properties ? sizeof(cl_mem_properties) : 0);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int check_memory_request(const Request *request, cl_mem memory, bool is_right_kind)
{
    cl_int error = check_request(request);
    if (error)
        return error;
    if (!is_right_kind)
        return CL_INVALID_MEM_OBJECT;
    return context_of(memory) == context_of(request->queue) ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

cl_int check_buffer_request(const Request *request, cl_mem buffer)
{
    return check_memory_request(request, buffer, is_buffer(buffer));
}

cl_int check_image_request(const Request *request, cl_mem image)
{
    return check_memory_request(request, image, is_image(image));
}

cl_int check_host_access(cl_mem memory, cl_map_flags access)
{
    cl_mem_flags forbidding = (access & CL_MAP_READ ? CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY : 0) |
                              (access & ~CL_MAP_READ ? CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY : 0);
    return memory->flags & forbidding ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_int perform_transfer(void *details)
{
    run_transfer(*(const Transfer *)details);
    return CL_COMPLETE;
}

cl_int submit_transfer(const Request *request, cl_command_type type, Transfer transfer, cl_mem one, cl_mem other)
{
    cl_mem memories[] = {one, other};
    Work work = {type, perform_transfer, &transfer, sizeof transfer, memories, .memory_count = LENGTH_OF(memories)};
    return submit(request, &work);
}
