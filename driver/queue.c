/* Command queues, and the commands that only order others. */
#include "device.h"
#include "query.h"
#include "scheduler.h"

#include <string.h>

static cl_int check_property_bits(cl_command_queue_properties bits)
{
    if (!(bits & ~(cl_command_queue_properties)HOST_QUEUE_PROPERTIES))
        return CL_SUCCESS;
    const cl_command_queue_properties device_queue = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    bool is_device_queue = (bits & ~(CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE)) == device_queue;
    return is_device_queue ? CL_INVALID_QUEUE_PROPERTIES : CL_INVALID_VALUE;
}

/* `property_error` is the verdict on the properties. */
static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                                     cl_int property_error, cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (device != &the_device)
        return refuse(CL_INVALID_DEVICE, errcode_ret);
    if (property_error)
        return refuse(property_error, errcode_ret);
    cl_command_queue queue = new_object(KIND_QUEUE, sizeof *queue, context, NULL);
    if (queue)
        atomic_init(&queue->properties, bits);
    return deliver(queue, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *errcode_ret)
{
    return create_queue(context, device, properties, check_property_bits(properties), errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *errcode_ret)
{
    size_t end = 0;
    cl_command_queue_properties bits = 0;
    for (; properties && properties[end]; end += 2)
        if (properties[end] == CL_QUEUE_PROPERTIES)
            bits = properties[end + 1];
    cl_int error = check_property_bits(bits);
    if (!error && end && (end > 2 || properties[0] != CL_QUEUE_PROPERTIES))
        error = CL_INVALID_VALUE;
    cl_command_queue queue = create_queue(context, device, bits, error, errcode_ret);
    if (queue && properties) {
        queue->property_count = end + 1;
        memcpy(queue->property_list, properties, queue->property_count * sizeof *properties);
    }
    return queue;
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties)
{
    if (!is_a(command_queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int error = check_property_bits(properties);
    if (error)
        return error;
    cl_command_queue_properties old = enable ? atomic_fetch_or(&command_queue->properties, properties)
                                             : atomic_fetch_and(&command_queue->properties, ~properties);
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

cl_int clRetainCommandQueue(cl_command_queue command_queue)
{
    return retain_handle(command_queue, KIND_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    return release_handle(command_queue, KIND_QUEUE, CL_INVALID_COMMAND_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    if (!is_a(command_queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_QUEUE_CONTEXT: return ANSWER(query, cl_context, context_of(command_queue));
    case CL_QUEUE_DEVICE: return ANSWER(query, cl_device_id, &the_device);
    case CL_QUEUE_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(command_queue));
    case CL_QUEUE_PROPERTIES: return ANSWER(query, cl_command_queue_properties, command_queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer_bytes(query, command_queue->property_list,
                            command_queue->property_count * sizeof(cl_queue_properties));
    case CL_QUEUE_DEVICE_DEFAULT: return ANSWER(query, cl_command_queue, NULL);
    case CL_QUEUE_SIZE: return CL_INVALID_COMMAND_QUEUE; /* only a device queue has one */
    default: return CL_INVALID_VALUE;
    }
}

/* No command ever waits to be flushed. */
cl_int clFlush(cl_command_queue command_queue)
{
    return is_a(command_queue, KIND_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue command_queue)
{
    return is_a(command_queue, KIND_QUEUE) ? finish_queue(command_queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int enqueue_fence(Request request, cl_command_type type)
{
    cl_int error = check_request(&request);
    Work work = {.type = type, .follows_all = !request.wait_count, .precedes_all = type == CL_COMMAND_BARRIER};
    return error ? error : submit(&request, &work);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return enqueue_fence(request, CL_COMMAND_MARKER);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return enqueue_fence(request, CL_COMMAND_BARRIER);
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    if (is_a(command_queue, KIND_QUEUE) && !event)
        return CL_INVALID_VALUE;
    return clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    return clEnqueueBarrierWithWaitList(command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events, const cl_event *event_list)
{
    if (is_a(command_queue, KIND_QUEUE) && (!num_events || !event_list))
        return CL_INVALID_VALUE;
    cl_int error = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, NULL);
    return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}
