/* Creates kernels, and answers questions about them. */
#include "kernel.h"

#include "device.h"
#include "query.h"

#include <string.h>

static void finalize_kernel(void *handle)
{
    cl_kernel kernel = handle;
    unpin_program(kernel->program);
    release(kernel->program);
}

/* Whatever a type's alignment is, it divides the type's size. */
static size_t alignment_for(size_t bytes)
{
    return bytes ? bytes & -bytes : 1;
}

static size_t kernel_bytes(const ReflectedKernel *reflected)
{
    size_t bytes = sizeof(struct _cl_kernel) + reflected->parameter_count * (sizeof(ocl2c_argument) + sizeof(Slot));
    for (size_t i = 0; i < reflected->parameter_count; i++)
        bytes += value_bytes(&reflected->parameters[i]) + alignment_for(value_bytes(&reflected->parameters[i]));
    return bytes;
}

static void lay_out_arguments(cl_kernel kernel)
{
    size_t count = kernel->reflected->parameter_count;
    kernel->arguments = (ocl2c_argument *)(kernel + 1);
    kernel->slots = (Slot *)(kernel->arguments + count);
    unsigned char *end = (unsigned char *)(kernel->slots + count);
    for (size_t i = 0; i < count; i++) {
        size_t bytes = value_bytes(&kernel->reflected->parameters[i]);
        end += -(uintptr_t)end % alignment_for(bytes);
        kernel->slots[i].value = end;
        end += bytes;
    }
    kernel->unset_count = count;
}

/* The caller has pinned the program. */
static cl_kernel new_kernel(cl_program program, HostProgram *code, size_t index)
{
    const ReflectedKernel *reflected = &host_reflection(code)->kernels[index];
    cl_kernel kernel = new_object(KIND_KERNEL, kernel_bytes(reflected), context_of(program), finalize_kernel);
    if (!kernel)
        return NULL;
    kernel->program = retain(program);
    kernel->code = pin_executable(program);
    kernel->index = index;
    kernel->reflected = reflected;
    lay_out_arguments(kernel);
    return kernel;
}

cl_kernel copy_kernel(cl_kernel kernel)
{
    cl_kernel copy = new_kernel(kernel->program, kernel->code, kernel->index);
    if (!copy)
        return NULL;
    for (size_t i = 0; i < kernel->reflected->parameter_count; i++) {
        const Slot *slot = &kernel->slots[i];
        copy->slots[i].is_set = slot->is_set;
        copy->slots[i].memory = slot->memory;
        copy->arguments[i] = kernel->arguments[i];
        if (kernel->arguments[i].data == slot->value)
            copy->arguments[i].data = memcpy(copy->slots[i].value, slot->value, kernel->arguments[i].bytes);
    }
    copy->unset_count = kernel->unset_count;
    return copy;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    if (!is_a(source_kernel, KIND_KERNEL))
        return refuse(CL_INVALID_KERNEL, errcode_ret);
    return deliver(copy_kernel(source_kernel), errcode_ret);
}

static cl_kernel create_named_kernel(cl_program program, HostProgram *code, const char *name, cl_int *errcode_ret)
{
    if (!name)
        return refuse(CL_INVALID_VALUE, errcode_ret);
    const Reflection *reflection = host_reflection(code);
    for (size_t i = 0; i < reflection->kernel_count; i++)
        if (strcmp(reflection->kernels[i].name, name) == 0)
            return deliver(new_kernel(program, code, i), errcode_ret);
    return refuse(CL_INVALID_KERNEL_NAME, errcode_ret);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return refuse(CL_INVALID_PROGRAM, errcode_ret);
    HostProgram *code = pin_executable(program);
    if (!code)
        return refuse(CL_INVALID_PROGRAM_EXECUTABLE, errcode_ret);
    cl_kernel kernel = create_named_kernel(program, code, kernel_name, errcode_ret);
    unpin_program(program);
    return kernel;
}

static cl_int create_all_kernels(cl_program program, HostProgram *code, cl_uint room, cl_kernel *kernels)
{
    size_t count = host_reflection(code)->kernel_count;
    if (room < count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; i < count; i++) {
        if ((kernels[i] = new_kernel(program, code, i)))
            continue;
        while (i--)
            release(kernels[i]);
        return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels, cl_uint *num_kernels_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    HostProgram *code = pin_executable(program);
    if (!code)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    cl_int error = kernels ? create_all_kernels(program, code, num_kernels, kernels) : CL_SUCCESS;
    if (!error && num_kernels_ret)
        *num_kernels_ret = (cl_uint)host_reflection(code)->kernel_count;
    unpin_program(program);
    return error;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return retain_handle(kernel, KIND_KERNEL, CL_INVALID_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return release_handle(kernel, KIND_KERNEL, CL_INVALID_KERNEL);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME: return answer_text(query, kernel->reflected->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(query, cl_uint, (cl_uint)kernel->reflected->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(kernel));
    case CL_KERNEL_CONTEXT: return ANSWER(query, cl_context, context_of(kernel));
    case CL_KERNEL_PROGRAM: return ANSWER(query, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return answer_text(query, kernel->reflected->attributes);
    default: return CL_INVALID_VALUE;
    }
}

static size_t largest_group(cl_kernel kernel)
{
    const size_t *required = kernel->reflected->required_size;
    return required[0] ? required[0] * required[1] * required[2] : OCL2C_MAX_GROUP_ITEMS;
}

static cl_int check_kernel_and_device(cl_kernel kernel, cl_device_id device)
{
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    return !device || device == &the_device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    cl_int error = check_kernel_and_device(kernel, device);
    if (error)
        return error;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(query, size_t, largest_group(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer_bytes(query, kernel->reflected->required_size, sizeof kernel->reflected->required_size);
    case CL_KERNEL_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, local_memory_bytes(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(query, size_t, preferred_group_multiple());
    case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(query, cl_ulong, 0); /* a lower bound; there is no code yet */
    default: return CL_INVALID_VALUE;
    }
}

static bool is_size_list(size_t bytes)
{
    return bytes && bytes <= 3 * sizeof(size_t) && bytes % sizeof(size_t) == 0;
}

static cl_int answer_about_local_size(Query query, size_t lanes, bool wants_count, const size_t *local_size,
                                      size_t bytes)
{
    if (!local_size || !is_size_list(bytes))
        return CL_INVALID_VALUE;
    size_t items = 1;
    for (size_t d = 0; d < bytes / sizeof(size_t); d++)
        items *= local_size[d];
    return ANSWER(query, size_t, wants_count ? (items + lanes - 1) / lanes : lanes);
}

/* The answer has as many dimensions as the caller has room for, and is zeros if no group has that many sub-groups. */
static cl_int answer_local_size(Query query, cl_kernel kernel, const size_t *count, size_t count_bytes)
{
    size_t bytes = query.value ? query.room : 3 * sizeof(size_t);
    if (!count || count_bytes != sizeof *count || !is_size_list(bytes))
        return CL_INVALID_VALUE;
    const size_t *required = kernel->reflected->required_size;
    const size_t lanes = kernel->reflected->sub_group_size, row[3] = {*count * lanes, 1, 1}, none[3] = {0};
    const size_t *size = required[0] ? required : row;
    size_t items = 1;
    for (size_t d = 0; d < bytes / sizeof(size_t); d++)
        items *= size[d];
    bool is_possible = (items + lanes - 1) / lanes == *count && items &&
                       (required[0] ? items == largest_group(kernel) : items <= largest_group(kernel));
    return answer_bytes(query, is_possible ? size : none, bytes);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                               size_t input_value_size, const void *input_value, size_t param_value_size,
                               void *param_value, size_t *param_value_size_ret)
{
    cl_int error = check_kernel_and_device(kernel, device);
    if (error)
        return error;
    Query query = {param_value_size, param_value, param_value_size_ret};
    size_t lanes = kernel->reflected->sub_group_size;
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return answer_about_local_size(query, lanes, false, input_value, input_value_size);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return answer_about_local_size(query, lanes, true, input_value, input_value_size);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answer_local_size(query, kernel, input_value, input_value_size);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return ANSWER(query, size_t, (largest_group(kernel) + lanes - 1) / lanes);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return ANSWER(query, size_t, 0);
    default: return CL_INVALID_VALUE;
    }
}
