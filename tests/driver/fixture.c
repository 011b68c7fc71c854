#include "fixture.h"

#include "../unit/suite.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum KeptKind { KEPT_MEMORY, KEPT_PROGRAM, KEPT_KERNEL, KEPT_EVENT, KEPT_QUEUE } KeptKind;

static struct {
    KeptKind kind;
    void *handle;
} kept[1024];
static atomic_size_t kept_count;

_Thread_local char answered_text[1 << 14];
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
char last_notice[4096];

static void *keep(KeptKind kind, void *handle)
{
    ck_assert_ptr_nonnull(handle);
    size_t index = kept_count++;
    ck_assert_uint_lt(index, LENGTH_OF(kept));
    kept[index].kind = kind;
    return kept[index].handle = handle;
}

static cl_int release_kept(KeptKind kind, void *handle)
{
    switch (kind) {
    case KEPT_MEMORY: return clReleaseMemObject(handle);
    case KEPT_PROGRAM: return clReleaseProgram(handle);
    case KEPT_KERNEL: return clReleaseKernel(handle);
    case KEPT_EVENT: return clReleaseEvent(handle);
    default: return clReleaseCommandQueue(handle);
    }
}

static void note(const char *message, const void *details, size_t details_bytes, void *notice)
{
    (void)details, (void)details_bytes;
    snprintf(notice, sizeof last_notice, "%s", message);
}

void open_driver(void)
{
    SUCCEEDS(clGetPlatformIDs(1, &platform, NULL));
    ck_assert_str_eq(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "ocl2c");
    SUCCEEDS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, note, last_notice, NULL);
    queue = make_queue(0);
}

void close_driver(void)
{
    while (kept_count) {
        size_t index = --kept_count;
        SUCCEEDS(release_kept(kept[index].kind, kept[index].handle));
        kept[index].handle = NULL;
    }
    if (context)
        SUCCEEDS(clReleaseContext(context));
    context = NULL;
    queue = NULL;
}

cl_mem keep_memory(cl_mem memory)
{
    return keep(KEPT_MEMORY, memory);
}

cl_program keep_program(cl_program program)
{
    return keep(KEPT_PROGRAM, program);
}

cl_kernel keep_kernel(cl_kernel kernel)
{
    return keep(KEPT_KERNEL, kernel);
}

cl_event keep_event(cl_event event)
{
    return keep(KEPT_EVENT, event);
}

cl_command_queue make_queue(cl_command_queue_properties properties)
{
    return keep(KEPT_QUEUE, clCreateCommandQueue(context, device, properties, NULL));
}

cl_event make_user_event(void)
{
    return keep_event(clCreateUserEvent(context, NULL));
}

cl_mem make_ints(size_t count, int value)
{
    cl_mem buffer = keep_memory(clCreateBuffer(context, 0, count * sizeof value, NULL, NULL));
    SUCCEEDS(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, count * sizeof value, NO_EVENTS));
    SUCCEEDS(clFinish(queue));
    return buffer;
}

cl_program make_program(const char *source)
{
    return keep_program(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
}

cl_kernel only_kernel(cl_program program)
{
    cl_kernel kernel = NULL;
    SUCCEEDS(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    return keep_kernel(kernel);
}

cl_kernel make_kernel(const char *source, const char *options)
{
    cl_program program = make_program(source);
    cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    ck_assert_msg(error == CL_SUCCESS, "error %d: %s", error, log_of(program));
    return only_kernel(program);
}

cl_kernel make_appender(cl_mem buffer, int amount)
{
    cl_kernel kernel = make_kernel("kernel void append(global int *x, int amount)\n"
                                   "{ x[get_global_id(0)] = 10 * x[get_global_id(0)] + amount; }",
                                   NULL);
    set_memory(kernel, 0, buffer);
    set_int(kernel, 1, amount);
    return kernel;
}

void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    SUCCEEDS(clSetKernelArg(kernel, index, sizeof memory, &memory));
}

void set_int(cl_kernel kernel, cl_uint index, int value)
{
    SUCCEEDS(clSetKernelArg(kernel, index, sizeof value, &value));
}

cl_int launch(cl_kernel kernel, size_t items)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, NO_EVENTS);
}

int read_int(cl_mem buffer, size_t index)
{
    int value = 0;
    SUCCEEDS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, NO_EVENTS));
    return value;
}

cl_int status_of(cl_event event)
{
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

const char *log_of(cl_program program)
{
    return TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

void expect_within(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "'%s' is not in '%.1000s'", part, text);
}

int run_tests(const char *name, void (*setup)(void), const TTest *const *tests, size_t count)
{
    setenv("OCL_ICD_VENDORS", DRIVER_PATH, true);
    setenv("OCL2C_CACHE_DIR", CACHE_PATH, true);
    unsetenv("OCL2C_OPTIONS");
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, 300);
    tcase_add_checked_fixture(all, setup, close_driver);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    return run_suite(name, all);
}
