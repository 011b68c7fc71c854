/* Creates programs, and answers questions about them. */
#include "program.h"

#include "device.h"
#include "query.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void finalize_program(void *handle)
{
    cl_program program = handle;
    host_free_program(program->built);
    host_free_program(program->binary);
    free(program->source);
    free(program->options);
    free(program->log);
}

cl_program new_program(cl_context context)
{
    cl_program program = new_object(KIND_PROGRAM, sizeof *program, context, finalize_program);
    if (program)
        program->status = CL_BUILD_NONE;
    return program;
}

/* Programs often count a string's closing zero in its length. */
static size_t length_of_piece(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index]) : strlen(strings[index]);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (!count || !strings)
        return refuse(CL_INVALID_VALUE, errcode_ret);
    size_t bytes = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return refuse(CL_INVALID_VALUE, errcode_ret);
        bytes += length_of_piece(strings, lengths, i);
    }
    cl_program program = new_program(context);
    if (!program || !(program->source = malloc(bytes + 1))) {
        release(program);
        return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    }
    char *end = program->source;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of_piece(strings, lengths, i));
    *end = '\0';
    program->source_bytes = bytes;
    return deliver(program, errcode_ret);
}

static cl_int read_binary(const unsigned char *bytes, size_t size, HostProgram **code)
{
    if (!bytes || !size)
        return CL_INVALID_VALUE;
    HostResult result = host_read_binary(&settings()->host, (HostBytes){(const char *)bytes, size}, code);
    HostStatus status = result.status;
    host_free_result(&result);
    return status == HOST_SUCCESS         ? CL_SUCCESS
           : status == HOST_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY
                                          : CL_INVALID_BINARY;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    cl_int error = device_list && lengths && binaries ? check_devices(num_devices, device_list) : CL_INVALID_VALUE;
    if (error)
        return refuse(error, errcode_ret);
    cl_program program = new_program(context);
    if (!program)
        return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    /* A list that names the device twice has a verdict on each binary, and the last is used. */
    for (cl_uint i = 0; i < num_devices; i++) {
        host_free_program(program->binary);
        program->binary = NULL;
        cl_int verdict = read_binary(binaries[i], lengths[i], &program->binary);
        if (binary_status)
            binary_status[i] = verdict;
        error = error ? error : verdict;
    }
    if (!error)
        return deliver(program, errcode_ret);
    release(program);
    return refuse(error, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return retain_handle(program, KIND_PROGRAM, CL_INVALID_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return release_handle(program, KIND_PROGRAM, CL_INVALID_PROGRAM);
}

static HostProgram *executable_of(cl_program program)
{
    return program->built && host_form(program->built) == HOST_EXECUTABLE ? program->built : NULL;
}

HostProgram *pin_executable(cl_program program)
{
    lock_driver();
    HostProgram *code = executable_of(program);
    program->pins += code != NULL;
    unlock_driver();
    return code;
}

HostProgram *pin_linkable(cl_program program)
{
    lock_driver();
    HostProgram *code = latest_code(program);
    if (code && host_form(code) == HOST_EXECUTABLE)
        code = NULL;
    program->pins += code != NULL;
    unlock_driver();
    return code;
}

void unpin_program(cl_program program)
{
    lock_driver();
    program->pins--;
    unlock_driver();
}

void extend_log(cl_program program, const char *message)
{
    lock_driver();
    const char *old = program->log ? program->log : "";
    char *longer = NULL;
    if (message && !strstr(old, message) && asprintf(&longer, "%s%s", old, message) >= 0) {
        free(program->log);
        program->log = longer;
    }
    unlock_driver();
}

static cl_int answer_kernel_names(Query query, const Reflection *reflection)
{
    size_t size = !reflection->kernel_count;
    for (size_t i = 0; i < reflection->kernel_count; i++)
        size += strlen(reflection->kernels[i].name) + 1;
    cl_int error = reserve_answer(query, size);
    if (error || !query.value)
        return error;
    char *end = query.value;
    *end = '\0';
    for (size_t i = 0; i < reflection->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), reflection->kernels[i].name);
    return CL_SUCCESS;
}

/* The caller passes an array of one pointer, to where it wants the binary. */
static cl_int answer_binary(Query query, HostBytes binary)
{
    cl_int error = reserve_answer(query, sizeof(unsigned char *));
    unsigned char *target = !error && query.value ? *(unsigned char **)query.value : NULL;
    if (target && binary.size)
        memcpy(target, binary.data, binary.size);
    return error;
}

/* Call it under the lock. */
static cl_int answer_about_code(cl_program program, cl_program_info name, Query query)
{
    HostBytes binary = latest_code(program) ? host_binary(latest_code(program)) : (HostBytes){0};
    if (name == CL_PROGRAM_BINARY_SIZES)
        return ANSWER(query, size_t, binary.size);
    if (name == CL_PROGRAM_BINARIES)
        return answer_binary(query, binary);
    if (!executable_of(program))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const Reflection *reflection = host_reflection(program->built);
    switch (name) {
    case CL_PROGRAM_NUM_KERNELS: return ANSWER(query, size_t, reflection->kernel_count);
    case CL_PROGRAM_KERNEL_NAMES: return answer_kernel_names(query, reflection);
    default: return ANSWER(query, cl_bool, CL_FALSE); /* only C++ has constructors and destructors */
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(program));
    case CL_PROGRAM_CONTEXT: return ANSWER(query, cl_context, context_of(program));
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_PROGRAM_DEVICES: return ANSWER(query, cl_device_id, &the_device);
    case CL_PROGRAM_SOURCE: return answer_text(query, program->source);
    case CL_PROGRAM_IL: return answer_bytes(query, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: break;
    default: return CL_INVALID_VALUE;
    }
    lock_driver();
    cl_int error = answer_about_code(program, param_name, query);
    unlock_driver();
    return error;
}

static cl_program_binary_type binary_type(const HostProgram *code)
{
    static const cl_program_binary_type types[] = {
        [HOST_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [HOST_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [HOST_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    return code ? types[host_form(code)] : CL_PROGRAM_BINARY_TYPE_NONE;
}

/* Call it under the lock. */
static cl_int answer_about_build(cl_program program, cl_program_build_info name, Query query)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return ANSWER(query, cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer_text(query, program->options);
    case CL_PROGRAM_BUILD_LOG: return answer_text(query, program->log);
    case CL_PROGRAM_BINARY_TYPE: return ANSWER(query, cl_program_binary_type, binary_type(latest_code(program)));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return ANSWER(query, size_t, executable_of(program) ? host_reflection(program->built)->variable_bytes : 0);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (device != &the_device)
        return CL_INVALID_DEVICE;
    lock_driver();
    cl_int error =
        answer_about_build(program, param_name, (Query){param_value_size, param_value, param_value_size_ret});
    unlock_driver();
    return error;
}
