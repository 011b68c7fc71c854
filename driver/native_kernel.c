/* Runs a function of the program as a command. */
#include "memory_object.h"

#include <stdlib.h>
#include <string.h>

typedef struct NativeCall {
    void(CL_CALLBACK *function)(void *);
    size_t bytes;
    _Alignas(max_align_t) unsigned char arguments[];
} NativeCall;

static cl_int perform_call(void *details)
{
    NativeCall *call = details;
    call->function(call->bytes ? call->arguments : NULL);
    return CL_COMPLETE;
}

/* Puts the address of the buffer's data where the caller's block has its handle. */
static cl_int patch_buffer(NativeCall *call, cl_context context, cl_mem buffer, size_t offset)
{
    if (buffer && (!is_buffer(buffer) || context_of(buffer) != context))
        return CL_INVALID_MEM_OBJECT;
    void *data = buffer ? buffer->data : NULL;
    if (offset > call->bytes || call->bytes - offset < sizeof data)
        return CL_INVALID_VALUE;
    memcpy(call->arguments + offset, &data, sizeof data);
    return CL_SUCCESS;
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void(CL_CALLBACK *user_func)(void *), void *args,
                             size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list, const void **args_mem_loc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_request(&request);
    if (error)
        return error;
    if (!user_func || !args != !cb_args || (!args && num_mem_objects) || !num_mem_objects != !mem_list ||
        !num_mem_objects != !args_mem_loc)
        return CL_INVALID_VALUE;
    NativeCall *call = cb_args < PTRDIFF_MAX / 2 ? malloc(sizeof *call + cb_args) : NULL;
    if (!call)
        return CL_OUT_OF_HOST_MEMORY;
    *call = (NativeCall){user_func, cb_args};
    if (args)
        memcpy(call->arguments, args, cb_args);
    for (cl_uint i = 0; i < num_mem_objects && !error; i++)
        error =
            patch_buffer(call, context_of(command_queue), mem_list[i], (uintptr_t)args_mem_loc[i] - (uintptr_t)args);
    Work work = {CL_COMMAND_NATIVE_KERNEL, perform_call, call,
                 sizeof *call + cb_args,   mem_list,     .memory_count = num_mem_objects};
    if (!error)
        error = submit(&request, &work);
    free(call);
    return error;
}
