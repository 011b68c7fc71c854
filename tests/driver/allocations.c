/* What the driver allocates, and what it does when it cannot. This program stands between it and glibc's malloc. */
#include "fixture.h"

#include <dirent.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static _Thread_local long allocations, refused_allocation = -1;

static bool is_refused(void)
{
    return allocations++ == refused_allocation;
}

void *malloc(size_t size)
{
    return is_refused() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return is_refused() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return is_refused() ? NULL : __libc_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return is_refused() ? NULL : memalign(alignment, size);
}

typedef struct Usage {
    size_t heap_bytes, mappings, files;
} Usage;

static Usage measure_usage(void)
{
    Usage usage = {0};
    DIR *files = opendir("/proc/self/fd");
    while (readdir(files))
        usage.files++;
    closedir(files);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(maps)) != EOF;)
        usage.mappings += c == '\n';
    fclose(maps);
    struct mallinfo2 heap = mallinfo2();
    usage.heap_bytes = heap.uordblks + heap.hblkhd;
    return usage;
}

/* The slack is for malloc's caches, and is less than any leak that each round could have. */
static void expect_flat(cl_int (*round)(void), long count)
{
    cl_int error = CL_SUCCESS;
    for (int i = 0; i < 20; i++)
        error |= round();
    Usage before = measure_usage();
    for (long i = 0; i < count; i++)
        error |= round();
    Usage after = measure_usage();
    SUCCEEDS(error);
    ck_assert_uint_lt(after.heap_bytes, before.heap_bytes + 16 * (size_t)count);
    ck_assert_uint_le(after.mappings, before.mappings + 4);
    ck_assert_uint_eq(after.files, before.files);
}

static cl_mem buffer;
static cl_kernel kernel;

static void prepare(void)
{
    open_driver();
    buffer = make_ints(64, 0);
    kernel = make_appender(buffer, 0);
    for (int i = 0; i < 2; i++) /* the first waits for its code, and runs on the driver's thread */
        SUCCEEDS(launch(kernel, 64) | clFinish(queue));
}

START_TEST(a_million_launches_without_events_allocate_nothing)
{
    int value = 0;
    cl_int error = CL_SUCCESS;
    long before = allocations;
    for (int i = 0; i < 1000000; i++)
        error |= clSetKernelArg(kernel, 1, sizeof value, &value) | launch(kernel, 64) | clFinish(queue) |
                 clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS);
    long made = allocations - before;
    SUCCEEDS(error);
    ck_assert_int_eq(made, 0);
}

static cl_int launch_behind_an_event(void)
{
    cl_event gate = clCreateUserEvent(context, NULL), done = NULL;
    cl_int error = clEnqueueTask(queue, kernel, 1, &gate, &done);
    error |= clSetUserEventStatus(gate, CL_COMPLETE);
    error |= clWaitForEvents(1, &done);
    return error | clReleaseEvent(gate) | clReleaseEvent(done);
}

START_TEST(launches_that_wait_leave_nothing)
{
    expect_flat(launch_behind_an_event, 5000);
}

static void ignore_event(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
}

/* Stops at the first error, and releases all that it made. */
static cl_int use_a_new_program(void)
{
    const char *source = "kernel void k(global int *x) { *x = 42; }";
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    error = error ? error : clBuildProgram(program, 0, NULL, "-DUNUSED", NULL, NULL);
    cl_kernel own = error ? NULL : clCreateKernel(program, "k", &error);
    cl_mem result = error ? NULL : clCreateBuffer(context, 0, sizeof(int), NULL, &error);
    cl_event gate = error ? NULL : clCreateUserEvent(context, &error), done = NULL;
    error = error ? error : clSetKernelArg(own, 0, sizeof result, &result);
    error = error ? error : clEnqueueTask(queue, own, 1, &gate, &done);
    error = error ? error : clSetEventCallback(done, CL_COMPLETE, ignore_event, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    int *mapped = error ? NULL : clEnqueueMapBuffer(queue, result, CL_TRUE, CL_MAP_READ, 0, 4, 1, &done, NULL, &error);
    if (mapped)
        error = *mapped == 42 ? clEnqueueUnmapMemObject(queue, result, mapped, NO_EVENTS) : 1;
    clFinish(queue);
    clReleaseEvent(done);
    clReleaseEvent(gate);
    clReleaseMemObject(result);
    clReleaseKernel(own);
    clReleaseProgram(program);
    return error;
}

START_TEST(builds_of_one_source_leave_nothing)
{
    expect_flat(use_a_new_program, 1000);
}

START_TEST(any_allocation_may_fail)
{
    SUCCEEDS(use_a_new_program());
    size_t files = measure_usage().files;
    int failures = 0;
    for (long turn = 0, made = 1; turn < made; turn++) {
        allocations = 0;
        refused_allocation = turn;
        cl_int error = use_a_new_program();
        refused_allocation = -1;
        made = allocations > turn ? turn + 2 : 0;
        failures += error != CL_SUCCESS;
        ck_assert_msg(error <= 0, "a wrong result after allocation %ld failed", turn);
    }
    ck_assert_int_gt(failures, 10);
    SUCCEEDS(use_a_new_program());
    ck_assert_uint_eq(measure_usage().files, files);
    ck_assert_uint_eq(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
}

int main(void)
{
    return RUN_TESTS("allocations", prepare, a_million_launches_without_events_allocate_nothing,
                     launches_that_wait_leave_nothing, builds_of_one_source_leave_nothing, any_allocation_may_fail);
}
