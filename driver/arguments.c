/* Sets and describes the arguments of kernels. They are kept as the runtime takes them, so a launch copies nothing. */
#include "kernel.h"
#include "memory_object.h"
#include "query.h"
#include "sampler.h"
#include "svm.h"

#include <string.h>

size_t value_bytes(const ReflectedParameter *parameter)
{
    switch (parameter->kind) {
    case OCL2C_PARAMETER_VALUE: return parameter->bytes;
    case OCL2C_PARAMETER_IMAGE: return sizeof(ocl2c_image);
    case OCL2C_PARAMETER_SAMPLER: return sizeof(ocl2c_sampler);
    default: return 0;
    }
}

size_t local_memory_bytes(cl_kernel kernel)
{
    size_t bytes = kernel->reflected->local_bytes;
    for (size_t i = 0; i < kernel->reflected->parameter_count; i++)
        if (kernel->reflected->parameters[i].kind == OCL2C_PARAMETER_LOCAL &&
            __builtin_add_overflow(bytes, kernel->arguments[i].bytes, &bytes))
            return SIZE_MAX;
    return bytes;
}

static cl_int bind(cl_kernel kernel, cl_uint index, ocl2c_argument argument, cl_mem memory)
{
    Slot *slot = &kernel->slots[index];
    kernel->unset_count -= !slot->is_set;
    slot->is_set = true;
    slot->memory = memory;
    kernel->arguments[index] = argument;
    return CL_SUCCESS;
}

static cl_int bind_copy(cl_kernel kernel, cl_uint index, const void *value, size_t bytes, cl_mem memory)
{
    return bind(kernel, index, (ocl2c_argument){memcpy(kernel->slots[index].value, value, bytes), bytes}, memory);
}

static cl_int bind_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    if (!buffer)
        return bind(kernel, index, (ocl2c_argument){0}, NULL);
    if (!is_buffer(buffer) || context_of(buffer) != context_of(kernel))
        return CL_INVALID_MEM_OBJECT;
    return bind(kernel, index, (ocl2c_argument){buffer->data, buffer->bytes}, buffer);
}

static cl_int bind_image(cl_kernel kernel, cl_uint index, cl_mem image)
{
    static const cl_mem_object_type types[] = {
        [REFLECTED_IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
        [REFLECTED_IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        [REFLECTED_IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        [REFLECTED_IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
        [REFLECTED_IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        [REFLECTED_IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
    };
    const ReflectedParameter *parameter = &kernel->reflected->parameters[index];
    if (!is_image(image) || context_of(image) != context_of(kernel) || image->type != types[parameter->image])
        return CL_INVALID_MEM_OBJECT;
    if (((parameter->qualifiers & REFLECTED_READABLE) && (image->flags & CL_MEM_WRITE_ONLY)) ||
        ((parameter->qualifiers & REFLECTED_WRITABLE) && (image->flags & CL_MEM_READ_ONLY)))
        return CL_INVALID_ARG_VALUE;
    return bind_copy(kernel, index, &image->view, sizeof image->view, image);
}

static cl_int bind_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    if (!is_a(sampler, KIND_SAMPLER) || context_of(sampler) != context_of(kernel))
        return CL_INVALID_SAMPLER;
    return bind_copy(kernel, index, &(ocl2c_sampler){sampler_bits(sampler)}, sizeof(ocl2c_sampler), NULL);
}

static cl_int bind_handle(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ocl2c_parameter_kind kind = kernel->reflected->parameters[index].kind;
    void *handle = NULL;
    if (!value && kind == OCL2C_PARAMETER_IMAGE)
        return CL_INVALID_ARG_VALUE;
    if (size != sizeof handle)
        return CL_INVALID_ARG_SIZE;
    if (value)
        memcpy(&handle, value, sizeof handle);
    if (kind == OCL2C_PARAMETER_BUFFER)
        return bind_buffer(kernel, index, handle);
    return kind == OCL2C_PARAMETER_IMAGE ? bind_image(kernel, index, handle) : bind_sampler(kernel, index, handle);
}

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    return index < kernel->reflected->parameter_count ? CL_SUCCESS : CL_INVALID_ARG_INDEX;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    cl_int error = check_index(kernel, arg_index);
    if (error)
        return error;
    const ReflectedParameter *parameter = &kernel->reflected->parameters[arg_index];
    switch (parameter->kind) {
    case OCL2C_PARAMETER_VALUE:
        if (!arg_value)
            return CL_INVALID_ARG_VALUE;
        return arg_size == parameter->bytes ? bind_copy(kernel, arg_index, arg_value, arg_size, NULL)
                                            : CL_INVALID_ARG_SIZE;
    case OCL2C_PARAMETER_LOCAL:
        if (arg_value)
            return CL_INVALID_ARG_VALUE;
        return arg_size ? bind(kernel, arg_index, (ocl2c_argument){NULL, arg_size}, NULL) : CL_INVALID_ARG_SIZE;
    default: return bind_handle(kernel, arg_index, arg_size, arg_value);
    }
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int error = check_index(kernel, arg_index);
    if (error)
        return error;
    if (kernel->reflected->parameters[arg_index].kind != OCL2C_PARAMETER_BUFFER)
        return CL_INVALID_ARG_VALUE;
    ocl2c_argument argument = {(void *)arg_value, arg_value ? svm_allocation_bytes(arg_value) : 0};
    return bind(kernel, arg_index, argument, NULL);
}

/* Kernels can reach all memory without being told of it. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value)
{
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    bool is_valid = false;
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        is_valid = (param_value || !param_value_size) && param_value_size % sizeof(void *) == 0;
    else if (param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        is_valid = param_value && param_value_size == sizeof(cl_bool);
    return is_valid ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_kernel_arg_access_qualifier access_qualifier(unsigned qualifiers)
{
    if (qualifiers & REFLECTED_READABLE)
        return qualifiers & REFLECTED_WRITABLE ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return qualifiers & REFLECTED_WRITABLE ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_NONE;
}

static cl_kernel_arg_type_qualifier type_qualifier(unsigned qualifiers)
{
    return (qualifiers & REFLECTED_CONST ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (qualifiers & REFLECTED_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (qualifiers & REFLECTED_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret)
{
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [REFLECTED_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [REFLECTED_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [REFLECTED_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [REFLECTED_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    cl_int error = check_index(kernel, arg_indx);
    if (error)
        return error;
    const ReflectedParameter *parameter = &kernel->reflected->parameters[arg_indx];
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_address_qualifier, spaces[parameter->space]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_access_qualifier, access_qualifier(parameter->qualifiers));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_type_qualifier, type_qualifier(parameter->qualifiers));
    case CL_KERNEL_ARG_TYPE_NAME: return answer_text(query, parameter->type);
    case CL_KERNEL_ARG_NAME: return answer_text(query, parameter->name);
    default: return CL_INVALID_VALUE;
    }
}
