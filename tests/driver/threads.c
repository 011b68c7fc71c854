/* Many threads on the same objects. driver.races runs these under ThreadSanitizer. */
#include "fixture.h"

#include <pthread.h>
#include <stdatomic.h>

/* Check's own assertions take a lock, which would hide races. */
#define MUST(call) \
    do { \
        cl_int outcome = call; \
        if (outcome != CL_SUCCESS) \
            ck_abort_msg(#call " gave %d", outcome); \
    } while (0)

enum { THREADS = 4, ROUNDS = 500 };

static const char counter_source[] = "kernel void count(global int *x, int n) { *x += n; }\n"
                                     "kernel void other(void) {}";
static cl_program program;
static cl_mem total;

static void run_threads(void *(*body)(void *))
{
    pthread_t threads[THREADS];
    for (intptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void prepare(void)
{
    open_driver();
    total = make_ints(1, 0);
    program = make_program(counter_source);
    SUCCEEDS(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

static cl_kernel new_counter(cl_program from, cl_mem buffer)
{
    cl_kernel kernel = clCreateKernel(from, "count", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    MUST(clSetKernelArg(kernel, 1, sizeof(int), &(int){1}));
    return kernel;
}

/* Nothing but the queue's order protects the sum. */
static void *count_on_the_shared_queue(void *unused)
{
    cl_kernel kernel = new_counter(program, total);
    for (int round = 1, seen = 0; round <= ROUNDS; round++) {
        MUST(clEnqueueTask(queue, kernel, NO_EVENTS));
        if (round % 50 == 0)
            MUST(clFinish(queue));
        if (round % 7 == 0) {
            MUST(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, sizeof seen, &seen, NO_EVENTS));
            MUST(seen < round);
        }
    }
    MUST(clReleaseKernel(kernel));
    return unused;
}

START_TEST(an_in_order_queue_runs_one_command_at_a_time)
{
    run_threads(count_on_the_shared_queue);
    ck_assert_int_eq(read_int(total, 0), THREADS * ROUNDS);
}

static _Atomic(cl_event) latest;
static int chained_steps; /* which only the chain of events protects */
static atomic_int callbacks;
static cl_event all_called_back;

static void take_step(void *unused)
{
    (void)unused;
    chained_steps++;
}

static void pass_on(cl_event event, cl_int status, void *next)
{
    MUST(status);
    MUST(clSetUserEventStatus(next, CL_COMPLETE));
    MUST(clReleaseEvent(next));
    MUST(clReleaseEvent(event));
    if (atomic_fetch_add_explicit(&callbacks, 1, memory_order_relaxed) + 1 == THREADS * ROUNDS)
        MUST(clSetUserEventStatus(all_called_back, CL_COMPLETE));
}

static void *extend_the_chain(void *index)
{
    cl_command_queue own = clCreateCommandQueue(context, device, (uintptr_t)index, NULL); /* every mix of properties */
    for (int round = 0; round < ROUNDS; round++) {
        cl_event next = clCreateUserEvent(context, NULL), step = NULL;
        MUST(clRetainEvent(next));
        cl_event previous = atomic_exchange(&latest, next);
        MUST(clEnqueueNativeKernel(own, take_step, NULL, 0, 0, NULL, NULL, 1, &previous, &step));
        MUST(clReleaseEvent(previous));
        MUST(clSetEventCallback(step, CL_COMPLETE, pass_on, next));
        if (round % 16 == 0)
            MUST(clEnqueueBarrier(own));
    }
    MUST(clReleaseCommandQueue(own));
    return NULL;
}

START_TEST(a_chain_of_events_and_callbacks_crosses_queues_and_threads)
{
    all_called_back = make_user_event();
    latest = clCreateUserEvent(context, NULL);
    SUCCEEDS(clSetUserEventStatus(latest, CL_COMPLETE));
    run_threads(extend_the_chain);
    SUCCEEDS(clWaitForEvents(2, (cl_event[]){keep_event(latest), all_called_back}));
    ck_assert_int_eq(chained_steps, THREADS * ROUNDS);
}

static void *use_memory(void *unused)
{
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        size_t bytes = (size_t)64 << round % 14;
        cl_mem buffer = clCreateBuffer(context, 0, bytes, NULL, NULL);
        int *shared = clSVMAlloc(context, 0, bytes, 0);
        MUST(clEnqueueWriteBuffer(own, buffer, CL_FALSE, 0, sizeof round, &round, NO_EVENTS));
        MUST(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof round, shared, NO_EVENTS));
        MUST(*shared - round);
        void *mapped = clEnqueueMapBuffer(own, total, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, NULL);
        MUST(clEnqueueUnmapMemObject(own, total, mapped, NO_EVENTS));
        MUST(clReleaseMemObject(buffer));
        clSVMFree(context, shared);
    }
    MUST(clReleaseCommandQueue(own));
    return unused;
}

START_TEST(memory_is_made_mapped_and_dropped_at_once)
{
    run_threads(use_memory);
    ck_assert_uint_eq(INFO(cl_uint, clGetMemObjectInfo, total, CL_MEM_MAP_COUNT), 0);
    ck_assert_uint_eq(INFO(cl_uint, clGetMemObjectInfo, total, CL_MEM_REFERENCE_COUNT), 1);
}

static atomic_int launches;

/* A build and a kernel of one program exclude each other, so either may be refused. */
static void *build_and_count(void *unused)
{
    for (int round = 0; round < 10; round++) {
        cl_int error = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        MUST(error == CL_INVALID_OPERATION ? CL_SUCCESS : error);
        MUST(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof answered_text, answered_text, NULL));
        cl_kernel pin = clCreateKernel(program, "other", &error);
        MUST(error == CL_INVALID_PROGRAM_EXECUTABLE ? CL_SUCCESS : error);
        if (!pin)
            continue;
        cl_kernel kernel = new_counter(program, total);
        MUST(clEnqueueTask(queue, kernel, NO_EVENTS));
        atomic_fetch_add_explicit(&launches, 1, memory_order_relaxed);
        MUST(clReleaseKernel(kernel));
        MUST(clReleaseKernel(pin));
    }
    return unused;
}

START_TEST(one_program_is_rebuilt_while_others_use_it)
{
    run_threads(build_and_count);
    ck_assert_int_gt(launches, 0);
    ck_assert_int_eq(read_int(total, 0), launches);
}

static void *build_own_program(void *unused)
{
    const char *source = counter_source;
    for (int round = 0; round < 5; round++) {
        cl_program own = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        MUST(clBuildProgram(own, 0, NULL, NULL, NULL, NULL));
        cl_kernel kernel = new_counter(own, total);
        MUST(clReleaseProgram(own));
        MUST(clEnqueueTask(queue, kernel, NO_EVENTS));
        MUST(clReleaseKernel(kernel));
    }
    return unused;
}

START_TEST(threads_build_one_source_at_once)
{
    run_threads(build_own_program);
    ck_assert_int_eq(read_int(total, 0), 5 * THREADS);
}

int main(void)
{
    return RUN_TESTS("threads", prepare, an_in_order_queue_runs_one_command_at_a_time,
                     a_chain_of_events_and_callbacks_crosses_queues_and_threads,
                     memory_is_made_mapped_and_dropped_at_once, one_program_is_rebuilt_while_others_use_it,
                     threads_build_one_source_at_once);
}
