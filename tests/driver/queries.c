/* The platform, the device, contexts, and what is absent. */
#include "fixture.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

START_TEST(no_slot_of_the_dispatch_table_is_empty)
{
    open_driver();
    void *const *table = *(void *const **)platform;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *table; i++)
        ck_assert_msg(table[i], "slot %zu is empty", i);
}

START_TEST(a_query_gives_its_size_and_never_writes_past_the_room)
{
    open_driver();
    char text[8] = "unset";
    size_t size = 0;
    SUCCEEDS(clGetDeviceInfo(device, CL_DEVICE_PROFILE, 0, NULL, &size));
    ck_assert_uint_eq(size, sizeof "FULL_PROFILE");
    FAILS(clGetDeviceInfo(device, CL_DEVICE_PROFILE, sizeof text, text, NULL), CL_INVALID_VALUE);
    FAILS(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL), CL_INVALID_VALUE);
    FAILS(clGetDeviceInfo(device, CL_PLATFORM_NAME, sizeof text, text, NULL), CL_INVALID_VALUE);
    ck_assert_str_eq(text, "unset");
}

START_TEST(a_handle_of_another_kind_is_refused)
{
    open_driver();
    FAILS(clRetainContext((cl_context)queue), CL_INVALID_CONTEXT);
    FAILS(clFinish((cl_command_queue)context), CL_INVALID_COMMAND_QUEUE);
    FAILS(clReleaseMemObject((cl_mem)queue), CL_INVALID_MEM_OBJECT);
    FAILS(clReleaseKernel((cl_kernel)device), CL_INVALID_KERNEL);
    FAILS(clRetainDevice((cl_device_id)platform), CL_INVALID_DEVICE);
    FAILS(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&context, NULL), CL_INVALID_EVENT_WAIT_LIST);
}

START_TEST(the_device_is_a_cpu)
{
    open_driver();
    cl_uint count = 1;
    ck_assert_uint_eq(INFO(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);
    FAILS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    ck_assert_uint_eq(count, 0);
    FAILS(clGetDeviceIDs(platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
}

START_TEST(as_a_gpu_it_answers_both_requests_and_promises_no_lockstep)
{
    setenv("OCL2C_OPTIONS", "-DSIZE=3 --as-gpu", true);
    open_driver();
    cl_device_id found = NULL;
    SUCCEEDS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &found, NULL));
    SUCCEEDS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &found, NULL));
    ck_assert_uint_eq(INFO(cl_device_type, clGetDeviceInfo, found, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    cl_kernel kernel = make_kernel("kernel __attribute__((reqd_work_group_size(SIZE, 1, 1))) void k(void) {}", NULL);
    ck_assert_uint_eq(INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE), 3);
    ck_assert_uint_eq(
        INFO(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 1);
}

START_TEST(compute_units_follow_the_affinity_mask)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    open_driver();
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
}

static char *append_demands(char *end, cl_device_info list)
{
    cl_name_version rows[64];
    size_t bytes = 0;
    SUCCEEDS(clGetDeviceInfo(device, list, sizeof rows, rows, &bytes));
    ck_assert_uint_gt(bytes, 0);
    for (size_t i = 0; i < bytes / sizeof *rows; i++)
        end += sprintf(end, "#ifndef %1$s\n#error %1$s\n#endif\n", rows[i].name);
    return end;
}

START_TEST(the_language_has_every_feature_that_the_device_lists)
{
    open_driver();
    static char source[1 << 15];
    char *end = append_demands(append_demands(source, CL_DEVICE_OPENCL_C_FEATURES), CL_DEVICE_EXTENSIONS_WITH_VERSION);
    ck_assert_ptr_nonnull(strstr(source, "cl_khr_fp16"));
    strcpy(end, "#if __OPENCL_VERSION__ != 300\n#error\n#endif\nkernel void k(void) {}");
    make_kernel(source, "-cl-std=CL3.0");
    make_kernel(strstr(source, "#ifndef cl_khr"), NULL);
}

START_TEST(what_is_absent_is_reported_and_refused)
{
    open_driver();
    ck_assert(!INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT));
    REFUSES(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
    ck_assert_str_eq(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION), "");
    REFUSES(clCreateProgramWithIL(context, "spir", 4, &error), CL_INVALID_OPERATION);
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_ON_DEVICE_QUEUES), 0);
    cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                       0};
    REFUSES(clCreateCommandQueueWithProperties(context, device, on_device, &error), CL_INVALID_QUEUE_PROPERTIES);
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES), 0);
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    FAILS(clCreateSubDevices(device, equally, 0, NULL, NULL), CL_INVALID_VALUE);
    REFUSES(clCreateFromGLBuffer(context, 0, 1, &error), CL_INVALID_CONTEXT);
    ck_assert_str_eq(TEXT(clGetDeviceInfo, device, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), "v0000-01-01-00");
}

START_TEST(context_properties_are_checked_and_kept)
{
    open_driver();
    cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0, 0, 0}, kept[3];
    cl_context other = clCreateContextFromType(given, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    SUCCEEDS(clGetContextInfo(other, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
    ck_assert_mem_eq(kept, given, sizeof kept);
    SUCCEEDS(clReleaseContext(other));
    memcpy(&given[2], given, 2 * sizeof *given);
    REFUSES(clCreateContext(given, 1, &device, NULL, NULL, &error), CL_INVALID_PROPERTY);
    REFUSES(clCreateContext(NULL, 1, &device, NULL, given, &error), CL_INVALID_VALUE);
}

static int endings;

static void note_ending(cl_context ended, void *digit)
{
    ck_assert_ptr_nonnull(ended);
    endings = 10 * endings + *(int *)digit;
}

START_TEST(a_context_ends_with_its_last_object_and_calls_back_in_reverse)
{
    open_driver();
    int digits[] = {1, 2};
    SUCCEEDS(clSetContextDestructorCallback(context, note_ending, &digits[0]));
    SUCCEEDS(clSetContextDestructorCallback(context, note_ending, &digits[1]));
    cl_mem survivor = clCreateBuffer(context, 0, 4, NULL, NULL);
    close_driver();
    ck_assert_int_eq(endings, 0);
    SUCCEEDS(clReleaseMemObject(survivor));
    ck_assert_int_eq(endings, 21);
}

int main(void)
{
    return RUN_TESTS("queries", NULL, no_slot_of_the_dispatch_table_is_empty,
                     a_query_gives_its_size_and_never_writes_past_the_room, a_handle_of_another_kind_is_refused,
                     the_device_is_a_cpu, as_a_gpu_it_answers_both_requests_and_promises_no_lockstep,
                     compute_units_follow_the_affinity_mask, the_language_has_every_feature_that_the_device_lists,
                     what_is_absent_is_reported_and_refused, context_properties_are_checked_and_kept,
                     a_context_ends_with_its_last_object_and_calls_back_in_reverse);
}
