/* Kernels, their arguments and their ranges. */
#include "fixture.h"

static cl_int launch_over(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                          const size_t *local)
{
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

START_TEST(bad_ranges_are_refused_even_behind_a_waiting_command)
{
    cl_mem buffer = make_ints(8, 1);
    cl_kernel kernel = make_appender(buffer, 2);
    cl_event gate = make_user_event();
    SUCCEEDS(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    FAILS(launch_over(kernel, 0, NULL, XYZ(8), NULL), CL_INVALID_WORK_DIMENSION);
    FAILS(launch_over(kernel, 4, NULL, XYZ(8), NULL), CL_INVALID_WORK_DIMENSION);
    FAILS(launch_over(kernel, 1, NULL, XYZ(SIZE_MAX), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    FAILS(launch_over(kernel, 2, NULL, XYZ(1UL << 32, 1UL << 32), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    FAILS(launch_over(kernel, 1, XYZ(SIZE_MAX), XYZ(8), NULL), CL_INVALID_GLOBAL_OFFSET);
    FAILS(launch_over(kernel, 1, NULL, XYZ(8), XYZ(3)), CL_INVALID_WORK_GROUP_SIZE);
    FAILS(launch_over(kernel, 1, NULL, XYZ(8), XYZ(0)), CL_INVALID_WORK_GROUP_SIZE);
    FAILS(launch_over(kernel, 2, NULL, XYZ(128, 128), XYZ(128, 128)), CL_INVALID_WORK_GROUP_SIZE);
    FAILS(launch_over(kernel, 1, NULL, XYZ(1 << 14), XYZ(1 << 14)), CL_INVALID_WORK_ITEM_SIZE);
    SUCCEEDS(launch_over(kernel, 2, NULL, XYZ(8, 0), NULL));
    SUCCEEDS(launch_over(kernel, 1, NULL, NULL, NULL));
    SUCCEEDS(launch_over(kernel, 1, XYZ(4), XYZ(4), XYZ(2)));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(read_int(buffer, 3), 1);
    ck_assert_int_eq(read_int(buffer, 7), 12);
}

START_TEST(groups_may_be_uneven_only_where_the_language_allows)
{
    const char *source = "kernel void k(global int *x) { x[get_global_id(0)] = get_local_size(0); }";
    cl_mem buffer = make_ints(8, 0);
    cl_kernel uneven = make_kernel(source, "-cl-std=CL3.0");
    cl_kernel even = make_kernel(source, "-cl-std=CL3.0 -cl-uniform-work-group-size");
    set_memory(uneven, 0, buffer);
    set_memory(even, 0, buffer);
    FAILS(launch_over(even, 1, NULL, XYZ(8), XYZ(3)), CL_INVALID_WORK_GROUP_SIZE);
    SUCCEEDS(launch_over(uneven, 1, NULL, XYZ(8), XYZ(3)));
    ck_assert_int_eq(read_int(buffer, 5), 3);
    ck_assert_int_eq(read_int(buffer, 7), 2);
}

START_TEST(a_required_group_size_is_used_and_enforced)
{
    cl_mem buffer = make_ints(1, 0);
    cl_kernel kernel = make_kernel("kernel __attribute__((reqd_work_group_size(2, 3, 1))) void k(global int *x)\n"
                                   "{ atomic_max(x, 10 * get_local_size(0) + get_local_size(1)); }",
                                   NULL);
    set_memory(kernel, 0, buffer);
    FAILS(launch_over(kernel, 2, NULL, XYZ(6, 6), XYZ(3, 2)), CL_INVALID_WORK_GROUP_SIZE);
    FAILS(launch_over(kernel, 2, NULL, XYZ(6, 4), NULL), CL_INVALID_WORK_GROUP_SIZE);
    FAILS(launch_over(kernel, 1, NULL, XYZ(6), XYZ(2)), CL_INVALID_WORK_GROUP_SIZE);
    SUCCEEDS(launch_over(kernel, 2, NULL, XYZ(6, 6), NULL));
    ck_assert_int_eq(read_int(buffer, 0), 23);
    ck_assert_str_eq(TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "reqd_work_group_size(2,3,1)");
}

static const char every_kind[] = "typedef struct { char small; long big; } Pair;\n"
                                 "kernel void k(global int *restrict out, char c, long16 wide, Pair pair,\n"
                                 "              local volatile int *shared, constant uint *absent)\n"
                                 "{\n"
                                 "    local int own[4];\n"
                                 "    own[get_local_id(0)] = shared[get_local_id(0)] = 1;\n"
                                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "    out[get_global_id(0)] = c + wide.sf + pair.big + own[3] + shared[3] + !absent;\n"
                                 "}";

START_TEST(arguments_of_every_kind_are_checked_passed_and_cloned)
{
    cl_mem buffer = make_ints(4, 0);
    cl_kernel kernel = make_kernel(every_kind, NULL);
    FAILS(clSetKernelArg(kernel, 6, 1, "x"), CL_INVALID_ARG_INDEX);
    FAILS(clSetKernelArg(kernel, 0, 4, &buffer), CL_INVALID_ARG_SIZE);
    FAILS(clSetKernelArg(kernel, 0, sizeof queue, &queue), CL_INVALID_MEM_OBJECT);
    FAILS(clSetKernelArg(kernel, 1, 2, "x"), CL_INVALID_ARG_SIZE);
    FAILS(clSetKernelArg(kernel, 1, 1, NULL), CL_INVALID_ARG_VALUE);
    FAILS(clSetKernelArg(kernel, 4, 1, "x"), CL_INVALID_ARG_VALUE);
    FAILS(clSetKernelArg(kernel, 4, 0, NULL), CL_INVALID_ARG_SIZE);
    set_memory(kernel, 0, buffer);
    SUCCEEDS(clSetKernelArg(kernel, 1, 1, &(char){10}));
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof(cl_long16), (cl_long[16]){[15] = 200}));
    SUCCEEDS(clSetKernelArg(kernel, 3, 16, (cl_long[2]){0, 3000}));
    SUCCEEDS(clSetKernelArg(kernel, 4, 100, NULL));
    FAILS(launch(kernel, 4), CL_INVALID_KERNEL_ARGS);
    SUCCEEDS(clSetKernelArg(kernel, 5, sizeof(cl_mem), NULL));
    ck_assert_uint_eq(INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 116);

    cl_kernel clone = keep_kernel(clCloneKernel(kernel, NULL));
    SUCCEEDS(clSetKernelArg(kernel, 1, 1, &(char){20}));
    SUCCEEDS(launch_over(clone, 1, NULL, XYZ(4), XYZ(4)));
    ck_assert_int_eq(read_int(buffer, 0), 3213);
}

START_TEST(arguments_are_described_without_being_asked_for)
{
    cl_kernel kernel = make_kernel(every_kind, NULL);
    ck_assert_str_eq(TEXT(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_NAME), "pair");
    ck_assert_str_eq(TEXT(clGetKernelArgInfo, kernel, 5, CL_KERNEL_ARG_TYPE_NAME), "uint*");
    ck_assert_uint_eq(INFO(cl_uint, clGetKernelArgInfo, kernel, 4, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                      CL_KERNEL_ARG_ADDRESS_LOCAL);
    const cl_bitfield qualifiers[] = {CL_KERNEL_ARG_TYPE_RESTRICT, 0, 0, 0, CL_KERNEL_ARG_TYPE_VOLATILE,
                                      CL_KERNEL_ARG_TYPE_CONST};
    for (cl_uint i = 0; i < LENGTH_OF(qualifiers); i++)
        ck_assert_uint_eq(INFO(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
                          qualifiers[i]);
}

START_TEST(sub_group_queries_agree_with_the_kernel)
{
    cl_mem buffer = make_ints(2, 0);
    cl_kernel kernel =
        make_kernel("kernel void k(global int *x) { x[0] = get_max_sub_group_size(); x[1] = get_num_sub_groups(); }",
                    "-cl-std=CL3.0");
    set_memory(kernel, 0, buffer);
    const size_t local[] = {4, 3};
    SUCCEEDS(launch_over(kernel, 2, NULL, local, local));
    const cl_kernel_sub_group_info names[] = {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                              CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE};
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        ck_assert_uint_eq(INFO(size_t, clGetKernelSubGroupInfo, kernel, device, names[i], sizeof local, local),
                          read_int(buffer, i));
}

START_TEST(a_launch_that_fails_is_reported_once_even_if_it_waited)
{
    cl_kernel kernel = make_kernel("kernel void k(local int *x) { *x = 1; }", NULL);
    SUCCEEDS(clSetKernelArg(kernel, 0, (size_t)1 << 40, NULL));
    SUCCEEDS(launch(kernel, 1)); /* it waits for its code */
    FAILS(clFinish(queue), CL_OUT_OF_RESOURCES);
    FAILS(launch(kernel, 1), CL_OUT_OF_RESOURCES);
    expect_within(last_notice, "local memory");
    SUCCEEDS(clFinish(queue));

    cl_event gate = make_user_event();
    SUCCEEDS(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    FAILS(clFinish(queue), CL_OUT_OF_RESOURCES);
    SUCCEEDS(clFinish(queue));
}

typedef struct Doubling {
    int factor;
    int *numbers;
} Doubling;

static void multiply(void *arguments)
{
    const Doubling *doubling = arguments;
    doubling->numbers[1] *= doubling->factor;
}

START_TEST(a_native_kernel_gets_addresses_for_its_buffers)
{
    cl_mem buffer = make_ints(2, 21);
    Doubling doubling = {2, NULL};
    const void *where = &doubling.numbers;
    SUCCEEDS(clEnqueueNativeKernel(queue, multiply, &doubling, sizeof doubling, 1, &buffer, &where, NO_EVENTS));
    ck_assert_int_eq(read_int(buffer, 1), 42);
    where = &doubling + 1;
    FAILS(clEnqueueNativeKernel(queue, multiply, &doubling, sizeof doubling, 1, &buffer, &where, NO_EVENTS),
          CL_INVALID_VALUE);
}

int main(void)
{
    return RUN_TESTS("launches", open_driver, bad_ranges_are_refused_even_behind_a_waiting_command,
                     groups_may_be_uneven_only_where_the_language_allows, a_required_group_size_is_used_and_enforced,
                     arguments_of_every_kind_are_checked_passed_and_cloned,
                     arguments_are_described_without_being_asked_for, sub_group_queries_agree_with_the_kernel,
                     a_launch_that_fails_is_reported_once_even_if_it_waited,
                     a_native_kernel_gets_addresses_for_its_buffers);
}
