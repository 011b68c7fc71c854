#include "context.h"

#include "device.h"
#include "query.h"
#include "storage.h"

#include <string.h>

typedef void(CL_CALLBACK *ErrorCallback)(const char *, const void *, size_t, void *);

struct _cl_context {
    Object object;
    cl_context_properties properties[5]; /* two pairs at most, and a zero */
    size_t property_count;
    ErrorCallback notify;
    void *user_data;
    Destructor *destructors;
};

static atomic_size_t living_contexts;

static void finalize_context(void *handle)
{
    cl_context context = handle;
    run_destructors(context->destructors, context);
    if (atomic_fetch_sub(&living_contexts, 1) == 1)
        return_spare_storage();
}

/* Counts the closing zero too. */
static cl_int check_properties(const cl_context_properties *properties, size_t *count)
{
    bool has_platform = false, has_sync = false;
    for (*count = 1; *properties; properties += 2, *count += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM && !has_platform) {
            if (properties[1] != (cl_context_properties)&the_platform)
                return CL_INVALID_PLATFORM;
            has_platform = true;
        } else if (properties[0] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (properties[1] == CL_TRUE || properties[1] == CL_FALSE)) {
            has_sync = true;
        } else {
            return CL_INVALID_PROPERTY;
        }
    }
    return CL_SUCCESS;
}

/* `device_error` is the verdict on the caller's choice of devices. */
static cl_context create_context(const cl_context_properties *properties, cl_int device_error, ErrorCallback notify,
                                 void *user_data, cl_int *errcode_ret)
{
    size_t count = 0;
    cl_int error = properties ? check_properties(properties, &count) : CL_SUCCESS;
    if (!error)
        error = !notify && user_data ? CL_INVALID_VALUE : device_error;
    if (error)
        return refuse(error, errcode_ret);
    cl_context context = new_object(KIND_CONTEXT, sizeof *context, NULL, finalize_context);
    if (!context)
        return refuse(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    atomic_fetch_add(&living_contexts, 1);
    if (properties)
        memcpy(context->properties, properties, count * sizeof *properties);
    context->property_count = count;
    context->notify = notify;
    context->user_data = user_data;
    return deliver(context, errcode_ret);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           ErrorCallback pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_int device_error = devices ? check_devices(num_devices, devices) : CL_INVALID_VALUE;
    return create_context(properties, device_error, pfn_notify, user_data, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   ErrorCallback pfn_notify, void *user_data, cl_int *errcode_ret)
{
    return create_context(properties, match_device_type(device_type), pfn_notify, user_data, errcode_ret);
}

cl_int clRetainContext(cl_context context)
{
    return retain_handle(context, KIND_CONTEXT, CL_INVALID_CONTEXT);
}

cl_int clReleaseContext(cl_context context)
{
    return release_handle(context, KIND_CONTEXT, CL_INVALID_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(context));
    case CL_CONTEXT_NUM_DEVICES: return ANSWER(query, cl_uint, 1);
    case CL_CONTEXT_DEVICES: return ANSWER(query, cl_device_id, &the_device);
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, context->properties, context->property_count * sizeof *context->properties);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!pfn_notify)
        return CL_INVALID_VALUE;
    return push_destructor(&context->destructors, (Destructor){.of_context = pfn_notify, .user_data = user_data});
}

void notify_context(cl_context context, const char *message)
{
    if (context->notify && message)
        context->notify(message, NULL, 0, context->user_data);
}
