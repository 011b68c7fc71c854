/* When commands run, and what their events say. */
#include "fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int trail;

static void append_digit(void *digit)
{
    trail = 10 * trail + *(int *)digit;
}

/* `after` may be NULL. */
static cl_event enqueue_digit(cl_command_queue into, int digit, cl_event after)
{
    cl_event event = NULL;
    SUCCEEDS(clEnqueueNativeKernel(into, append_digit, &digit, sizeof digit, 0, NULL, NULL, after != NULL,
                                   after ? &after : NULL, &event));
    return keep_event(event);
}

START_TEST(a_command_with_nothing_in_its_way_is_done_when_its_call_returns)
{
    cl_event first = enqueue_digit(queue, 1, NULL);
    ck_assert_int_eq(status_of(enqueue_digit(make_queue(0), 2, first)), CL_COMPLETE);
    ck_assert_int_eq(trail, 12);
}

START_TEST(a_waiting_command_holds_back_an_in_order_queue_but_not_its_caller)
{
    cl_event gate = make_user_event();
    enqueue_digit(queue, 1, gate);
    cl_event second = enqueue_digit(queue, 2, NULL);
    cl_event elsewhere = enqueue_digit(make_queue(0), 3, second);
    ck_assert_int_eq(status_of(second), CL_QUEUED);
    ck_assert_int_eq(trail, 0);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    FAILS(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    FAILS(clSetUserEventStatus(second, CL_COMPLETE), CL_INVALID_EVENT);
    SUCCEEDS(clWaitForEvents(1, &elsewhere));
    ck_assert_int_eq(trail, 123);
}

START_TEST(out_of_order_commands_pass_markers_but_not_barriers)
{
    cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event first_gate = make_user_event(), second_gate = make_user_event(), marker = NULL;
    enqueue_digit(loose, 3, first_gate);
    SUCCEEDS(clEnqueueMarker(loose, &marker));
    enqueue_digit(loose, 1, NULL);
    SUCCEEDS(clEnqueueBarrierWithWaitList(loose, 1, &second_gate, NULL));
    cl_event between = enqueue_digit(loose, 2, NULL);
    SUCCEEDS(clEnqueueBarrier(loose));
    cl_event last = enqueue_digit(loose, 4, NULL);
    ck_assert_int_eq(trail, 1);

    SUCCEEDS(clSetUserEventStatus(second_gate, CL_COMPLETE));
    SUCCEEDS(clWaitForEvents(1, &between));
    ck_assert_int_eq(status_of(keep_event(marker)), CL_QUEUED);
    ck_assert_int_eq(status_of(last), CL_QUEUED);
    SUCCEEDS(clSetUserEventStatus(first_gate, CL_COMPLETE));
    SUCCEEDS(clFinish(loose));
    ck_assert_int_eq(trail, 1234);
    ck_assert_int_eq(status_of(marker), CL_COMPLETE);
}

START_TEST(a_failed_event_fails_all_that_wait_for_it_and_no_others)
{
    const cl_int failure = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    cl_mem buffer = make_ints(1, 5);
    cl_event gate = make_user_event();
    cl_event indirect = enqueue_digit(queue, 2, enqueue_digit(queue, 1, gate));
    enqueue_digit(queue, 3, NULL);
    SUCCEEDS(clSetUserEventStatus(gate, -99));
    FAILS(clWaitForEvents(1, &indirect), failure);
    SUCCEEDS(clFinish(queue));
    ck_assert_int_eq(status_of(gate), -99);
    ck_assert_int_eq(status_of(enqueue_digit(queue, 4, gate)), failure);
    int value = 0;
    FAILS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 1, &indirect, NULL), failure);
    ck_assert_int_eq(value, 0);
    ck_assert_int_eq(trail, 3);
}

static void set_flag(cl_mem memory, void *flag)
{
    (void)memory;
    *(atomic_bool *)flag = true;
}

START_TEST(a_waiting_launch_keeps_its_arguments_and_objects)
{
    atomic_bool is_gone = false;
    int value = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof value, &value, NULL);
    SUCCEEDS(clSetMemObjectDestructorCallback(buffer, set_flag, &is_gone));
    cl_kernel kernel = clCloneKernel(make_appender(buffer, 1), NULL);
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = make_user_event(), done = NULL;
    SUCCEEDS(clEnqueueTask(own, kernel, 1, &gate, NULL));
    set_int(kernel, 1, 2);
    SUCCEEDS(clEnqueueTask(own, kernel, 0, NULL, &done));
    set_int(kernel, 1, 3);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseCommandQueue(own));
    ck_assert(!is_gone);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clWaitForEvents(1, &done));
    keep_event(done);
    ck_assert_int_eq(value, 12);
    ck_assert(is_gone);
}

static sem_t called_back;

static void append_status(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    ck_assert_int_le(status_of(event), status);
    append_digit(&(int){status < 0 ? 9 : status + 5});
    sem_post(&called_back);
}

START_TEST(callbacks_come_once_for_each_status_whenever_they_were_set)
{
    sem_init(&called_back, 0, 0);
    cl_event gate = make_user_event(), doomed = make_user_event();
    cl_event event = enqueue_digit(queue, 1, gate);
    for (cl_int status = CL_SUBMITTED; status >= CL_COMPLETE; status--)
        SUCCEEDS(clSetEventCallback(event, status, append_status, NULL));
    FAILS(clSetEventCallback(event, CL_QUEUED, append_status, NULL), CL_INVALID_VALUE);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < 3; i++)
        sem_wait(&called_back);
    SUCCEEDS(clSetEventCallback(event, CL_RUNNING, append_status, NULL));
    SUCCEEDS(clSetEventCallback(doomed, CL_COMPLETE, append_status, NULL));
    SUCCEEDS(clSetUserEventStatus(doomed, -1));
    ck_assert_int_eq(trail, 761569);
}

static void enqueue_and_wait(cl_event event, cl_int status, void *done)
{
    (void)event, (void)status;
    enqueue_digit(queue, 3, NULL);
    SUCCEEDS(clFinish(queue));
    SUCCEEDS(clSetUserEventStatus(done, CL_COMPLETE));
}

START_TEST(a_callback_may_enqueue_and_wait)
{
    cl_event gate = make_user_event(), done = make_user_event();
    SUCCEEDS(clSetEventCallback(enqueue_digit(queue, 1, gate), CL_COMPLETE, enqueue_and_wait, done));
    enqueue_digit(queue, 2, NULL);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clWaitForEvents(1, &done));
    ck_assert_int_eq(trail, 123);
}

static void note_mask(void *arguments)
{
    pthread_sigmask(SIG_BLOCK, NULL, *(sigset_t **)arguments);
}

START_TEST(the_drivers_thread_takes_no_signals)
{
    sigset_t mask, *where = &mask;
    cl_event gate = make_user_event();
    SUCCEEDS(clEnqueueNativeKernel(queue, note_mask, &where, sizeof where, 0, NULL, NULL, 1, &gate, NULL));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clFinish(queue));
    ck_assert(sigismember(&mask, SIGINT) && sigismember(&mask, SIGCHLD) && !sigismember(&mask, SIGSEGV));
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    ck_assert(!sigismember(&mask, SIGINT));
}

START_TEST(profiled_times_are_in_order_on_the_hosts_clock)
{
    cl_ulong time = 0, end = 0;
    SUCCEEDS(clGetHostTimer(device, &time));
    cl_event gate = make_user_event();
    cl_event event = enqueue_digit(make_queue(CL_QUEUE_PROFILING_ENABLE), 1, gate);
    FAILS(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &end, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clWaitForEvents(1, &event));
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
        cl_ulong next = INFO(cl_ulong, clGetEventProfilingInfo, event, name);
        ck_assert_uint_ge(next, time);
        time = next;
    }
    SUCCEEDS(clGetHostTimer(device, &end));
    ck_assert_uint_ge(end, time);
    FAILS(clGetEventProfilingInfo(enqueue_digit(queue, 1, NULL), CL_PROFILING_COMMAND_END, 8, &end, NULL),
          CL_PROFILING_INFO_NOT_AVAILABLE);
}

START_TEST(bad_wait_lists_are_refused)
{
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_event events[] = {make_user_event(), keep_event(clCreateUserEvent(other, NULL))};
    SUCCEEDS(clReleaseContext(other));
    FAILS(clEnqueueBarrierWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    FAILS(clEnqueueBarrierWithWaitList(queue, 0, events, NULL), CL_INVALID_EVENT_WAIT_LIST);
    FAILS(clEnqueueBarrierWithWaitList(queue, 2, events, NULL), CL_INVALID_CONTEXT);
    FAILS(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
    SUCCEEDS(clFinish(queue));
}

int main(void)
{
    return RUN_TESTS(
        "ordering", open_driver, a_command_with_nothing_in_its_way_is_done_when_its_call_returns,
        a_waiting_command_holds_back_an_in_order_queue_but_not_its_caller,
        out_of_order_commands_pass_markers_but_not_barriers, a_failed_event_fails_all_that_wait_for_it_and_no_others,
        a_waiting_launch_keeps_its_arguments_and_objects, callbacks_come_once_for_each_status_whenever_they_were_set,
        a_callback_may_enqueue_and_wait, the_drivers_thread_takes_no_signals,
        profiled_times_are_in_order_on_the_hosts_clock, bad_wait_lists_are_refused);
}
