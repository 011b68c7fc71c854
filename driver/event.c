#include "machine.h"
#include "query.h"
#include "scheduler.h"

#include <stdlib.h>

/* Only a user event that never ended still has callbacks. */
static void finalize_event(void *handle)
{
    cl_event event = handle;
    while (event->callbacks) {
        EventCallback *callback = event->callbacks;
        event->callbacks = callback->next;
        free(callback);
    }
    release(event->queue);
}

cl_event new_event(cl_context context, cl_command_queue queue, cl_command_type type)
{
    cl_event event = new_object(KIND_EVENT, sizeof *event, context, finalize_event);
    if (!event)
        return NULL;
    event->queue = retain(queue);
    event->type = type;
    atomic_init(&event->status, queue ? CL_QUEUED : CL_SUBMITTED);
    event->is_profiled = queue && (queue->properties & CL_QUEUE_PROFILING_ENABLE);
    if (event->is_profiled)
        event->queued_at = nanoseconds_now();
    return event;
}

/* The event's list has the newest first, and the result the oldest. */
EventCallback *advance_event(cl_event event, cl_int status)
{
    EventCallback *due = NULL;
    for (EventCallback **link = &event->callbacks; *link;) {
        EventCallback *callback = *link;
        if (callback->status < status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = due;
        due = callback;
    }
    atomic_store_explicit(&event->status, status, memory_order_release);
    return due;
}

void run_event_callbacks(cl_event event, EventCallback *due, cl_int status)
{
    while (due) {
        EventCallback callback = *due;
        free(due);
        callback.notify(event, status < 0 ? status : callback.status, callback.user_data);
        due = callback.next;
    }
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    if (!pfn_notify || command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    EventCallback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    lock_driver();
    *callback = (EventCallback){event->callbacks, command_exec_callback_type, pfn_notify, user_data};
    event->callbacks = callback;
    cl_int status = event->status;
    EventCallback *due = advance_event(event, status);
    unlock_driver();
    run_event_callbacks(event, due, status);
    return CL_SUCCESS;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    cl_event event = new_event(context, NULL, CL_COMMAND_USER);
    if (event)
        begin_user_event();
    return deliver(event, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    if (!is_a(event, KIND_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (execution_status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    return end_user_event(event, execution_status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_events; i++) {
        if (!is_a(event_list[i], KIND_EVENT))
            return CL_INVALID_EVENT;
        if (context_of(event_list[i]) != context_of(event_list[0]))
            return CL_INVALID_CONTEXT;
    }
    bool have_completed = true;
    for (cl_uint i = 0; i < num_events; i++)
        have_completed &= await_event(event_list[i]);
    return have_completed ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

cl_int clRetainEvent(cl_event event)
{
    return retain_handle(event, KIND_EVENT, CL_INVALID_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    return release_handle(event, KIND_EVENT, CL_INVALID_EVENT);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE: return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ANSWER(query, cl_context, context_of(event));
    case CL_EVENT_COMMAND_TYPE: return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return ANSWER(query, cl_int, event->status);
    case CL_EVENT_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(event));
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    if (!is_a(event, KIND_EVENT))
        return CL_INVALID_EVENT;
    if (!event->is_profiled || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_PROFILING_COMMAND_QUEUED: return ANSWER(query, cl_ulong, event->queued_at);
    case CL_PROFILING_COMMAND_SUBMIT:
    case CL_PROFILING_COMMAND_START: return ANSWER(query, cl_ulong, event->started_at);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return ANSWER(query, cl_ulong, event->ended_at);
    default: return CL_INVALID_VALUE;
    }
}
