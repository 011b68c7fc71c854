/* Launches kernels. Whatever can be refused is refused at the enqueue.
 *
 * Missing code is built on a thread of its own, so that the program can go on, and its kernels build side by side.
 */
#include "context.h"
#include "kernel.h"
#include "machine.h"
#include "scheduler.h"
#include "settings.h"

#include <string.h>

static const size_t highest_id = (size_t)1 << 60; /* the runtime's limit */

typedef struct Launch {
    cl_kernel kernel;
    HostCode code;
    ocl2c_range range;
    bool has_builder;
    pthread_t builder;
    HostResult built;
    struct Launch *next_building;
} Launch;

static Launch *building; /* under the lock */

static bool is_empty(const ocl2c_range *range)
{
    return !range->global[0] || !range->global[1] || !range->global[2];
}

static cl_int take_global_size(ocl2c_range *range, const size_t *offset, const size_t *size)
{
    size_t items = 1;
    bool overflows = false;
    for (unsigned d = 0; d < range->dimensions; d++) {
        range->global[d] = size ? size[d] : 0;
        range->offset[d] = offset ? offset[d] : 0;
        if (range->global[d] > highest_id)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (range->offset[d] > highest_id - range->global[d])
            return CL_INVALID_GLOBAL_OFFSET;
        overflows |= __builtin_mul_overflow(items, range->global[d], &items);
    }
    return !is_empty(range) && (overflows || items > PTRDIFF_MAX) ? CL_INVALID_GLOBAL_WORK_SIZE : CL_SUCCESS;
}

/* With no size given, a required one is used. */
static cl_int take_local_size(ocl2c_range *range, cl_kernel kernel, const size_t *given)
{
    const size_t *required = kernel->reflected->required_size;
    if (!given && !required[0])
        return CL_SUCCESS;
    size_t size[3] = {1, 1, 1};
    memcpy(size, given ? given : required, range->dimensions * sizeof *size);
    if (!size[0] || !size[1] || !size[2] || (required[0] && memcmp(size, required, sizeof size) != 0))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (size[0] > OCL2C_MAX_GROUP_ITEMS || size[1] > OCL2C_MAX_GROUP_ITEMS || size[2] > OCL2C_MAX_GROUP_ITEMS)
        return CL_INVALID_WORK_ITEM_SIZE;
    if (size[0] * size[1] * size[2] > OCL2C_MAX_GROUP_ITEMS)
        return CL_INVALID_WORK_GROUP_SIZE;
    bool must_divide = !host_reflection(kernel->code)->allows_non_uniform_groups;
    for (unsigned d = 0; d < range->dimensions; d++) {
        if (must_divide && range->global[d] % size[d])
            return CL_INVALID_WORK_GROUP_SIZE;
        range->local[d] = size[d];
    }
    return CL_SUCCESS;
}

static cl_int report_missing_code(cl_kernel kernel, const HostResult *result)
{
    extend_log(kernel->program, result->log);
    print_if_invited(result->log);
    notify_context(context_of(kernel), result->log);
    return result->status == HOST_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_PROGRAM_EXECUTABLE;
}

static HostResult build_code(Launch *launch)
{
    cl_kernel kernel = launch->kernel;
    return host_find_kernel(kernel->code, kernel->index, &launch->range, kernel->arguments, &launch->code);
}

static void stop_building(const Launch *launch)
{
    lock_driver();
    Launch **link = &building;
    while (*link != launch)
        link = &(*link)->next_building;
    *link = launch->next_building;
    unlock_driver();
}

static void *run_builder(void *details)
{
    Launch *launch = details;
    launch->built = build_code(launch);
    stop_building(launch);
    return NULL;
}

/* A launch that gets none builds its code when its turn comes, if that is still missing. */
static void start_builder(Launch *launch)
{
    size_t room = 2 * (size_t)machine()->cores;
    lock_driver();
    for (const Launch *other = building; other && room; other = other->next_building)
        room = other->kernel->reflected == launch->kernel->reflected ? 0 : room - 1;
    if (room) {
        launch->next_building = building;
        building = launch;
    }
    unlock_driver();
    launch->has_builder = room && start_thread(&launch->builder, run_builder, launch);
    if (room && !launch->has_builder)
        stop_building(launch);
}

static HostResult join_builder(Launch *launch)
{
    pthread_join(launch->builder, NULL);
    launch->has_builder = false;
    return launch->built;
}

static cl_int await_code(void *details)
{
    Launch *launch = details;
    cl_kernel kernel = launch->kernel;
    HostResult result = launch->has_builder ? join_builder(launch) : build_code(launch);
    cl_int error = CL_SUCCESS;
    if (result.status == HOST_SUCCESS)
        print_if_invited(result.log);
    else
        error = report_missing_code(kernel, &result);
    print_cache_warning(result.cache_warning);
    host_free_result(&result);
    return error;
}

static cl_int perform_launch(void *details)
{
    const Launch *launch = details;
    ocl2c_status status = host_launch(launch->code, &launch->range, launch->kernel->arguments);
    if (status == OCL2C_SUCCESS ||
        (status == OCL2C_CHECK_FAILED && record_faults(launch->kernel->reflected->name, ocl2c_last_error())))
        return CL_COMPLETE;
    if (status == OCL2C_CHECK_FAILED)
        print_message(ocl2c_last_error());
    else
        print_if_invited(ocl2c_last_error());
    notify_context(context_of(launch->kernel), ocl2c_last_error());
    return status == OCL2C_INVALID_ARGUMENT ? CL_INVALID_KERNEL_ARGS : CL_OUT_OF_RESOURCES;
}

static bool capture_launch(void *details)
{
    Launch *launch = details;
    launch->kernel = copy_kernel(launch->kernel);
    for (size_t i = 0; launch->kernel && i < launch->kernel->reflected->parameter_count; i++)
        retain(launch->kernel->slots[i].memory);
    if (launch->kernel && !launch->code.kernel)
        start_builder(launch);
    return launch->kernel;
}

static void drop_launch(void *details)
{
    Launch *launch = details;
    cl_kernel kernel = launch->kernel;
    if (launch->has_builder) { /* an event that it waited for has failed */
        HostResult unwanted = join_builder(launch);
        host_free_result(&unwanted);
    }
    for (size_t i = 0; i < kernel->reflected->parameter_count; i++)
        release(kernel->slots[i].memory);
    release(kernel);
}

static cl_int check_kernel_request(const Request *request, cl_kernel kernel)
{
    cl_int error = check_request(request);
    if (error)
        return error;
    if (!is_a(kernel, KIND_KERNEL))
        return CL_INVALID_KERNEL;
    if (context_of(kernel) != context_of(request->queue))
        return CL_INVALID_CONTEXT;
    return kernel->unset_count ? CL_INVALID_KERNEL_ARGS : CL_SUCCESS;
}

static cl_int enqueue_launch(Request request, cl_command_type type, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global_size, const size_t *local_size)
{
    cl_int error = check_kernel_request(&request, kernel);
    if (error)
        return error;
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    Launch launch = {kernel, .range = {dimensions, .global = {1, 1, 1}}};
    if ((error = take_global_size(&launch.range, offset, global_size)))
        return error;
    if (is_empty(&launch.range))
        return submit(&request, &(Work){.type = type});
    if ((error = take_local_size(&launch.range, kernel, local_size)))
        return error;
    Work work = {type, perform_launch, &launch, sizeof launch, .capture = capture_launch, .drop = drop_launch};
    if (!host_find_ready_kernel(kernel->code, kernel->index, &launch.range, kernel->arguments, &launch.code))
        work.prepare = await_code;
    return submit(&request, &work);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return enqueue_launch(request, CL_COMMAND_NDRANGE_KERNEL, kernel, work_dim, global_work_offset, global_work_size,
                          local_work_size);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list,
                     const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    const size_t one = 1;
    return enqueue_launch(request, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one);
}
