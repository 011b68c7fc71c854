/* ocl2c_launch, driven by kernels written in C. */
#include "probes.h"
#include "suite.h"

#include <check.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static void assert_refused(ocl2c_status status, ocl2c_status expected, const char *words)
{
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(ocl2c_last_error(), words), "'%s' lacks '%s'", ocl2c_last_error(), words);
}

START_TEST(random_ranges_run_each_item_once)
{
    unsigned seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        ocl2c_version version = {.run_group = count_visits, .cost = (size_t)(rand_r(&seed) % 3) * 500};
        ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_NON_UNIFORM | (trial & OCL2C_KERNEL_SEES_GROUPS));
        kernel.flags |= trial % 4 == 3 ? OCL2C_KERNEL_WAITS : 0;
        ocl2c_range range = ocl2c_range_1d(1);
        range.dimensions = 1 + rand_r(&seed) % 3;
        range.threads = rand_r(&seed) % 5;
        for (unsigned d = 0; d < 3; d++) {
            version.gang[d] = 1 << rand_r(&seed) % 5;
            version.tile[d] = trial % 7 < 3 ? version.gang[d] * (1 + rand_r(&seed) % 3) : 0;
            range.global[d] = d < range.dimensions ? 1 + rand_r(&seed) % (d ? 20 : 300) : 1;
            range.local[d] = trial % 5 < 2 ? 1 + rand_r(&seed) % 9 : 0;
            range.offset[d] = rand_r(&seed) % 100;
        }
        ck_assert_msg(visits_each_item_once(&kernel, range), "trial %d: %s", trial, ocl2c_last_error());
    }
}

static void copy_first_group(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    if (!group->id[0] && !group->id[1] && !group->id[2])
        *(ocl2c_group *)arguments[0].data = *group;
}

static const ocl2c_version copying = {.run_group = copy_first_group};

static ocl2c_group first_group(const ocl2c_kernel *kernel, ocl2c_range range)
{
    ocl2c_group group = {0};
    ck_assert_int_eq(launch_on(kernel, range, &group), OCL2C_SUCCESS);
    return group;
}

START_TEST(a_missing_local_size_is_chosen)
{
    ocl2c_kernel kernel = kernel_of(&copying, OCL2C_KERNEL_SEES_GROUPS);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_1d(4096)).size[0], 256);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_1d(1000)).size[0], 200);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_1d(1009)).size[0], 1);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_2d(32, 64)).size[1], 8);
    memcpy(kernel.required_size, (size_t[]){4, 1, 1}, sizeof kernel.required_size);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_1d(4096)).size[0], 4);
}

START_TEST(a_kernel_that_waits_gets_groups_in_the_order_of_its_ids)
{
    ocl2c_kernel kernel = kernel_of(&copying, OCL2C_KERNEL_SEES_GROUPS);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_2d(7 * 41, 6)).size[1], 6);
    kernel.flags |= OCL2C_KERNEL_WAITS;
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_2d(7 * 41, 6)).size[1], 1);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_3d(2, 257, 4)).size[2], 1);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_3d(8, 4, 16)).size[2], 8);
}

START_TEST(boxes_are_whole_rows_tiles_or_gangs)
{
    ocl2c_version version = {.run_group = copy_first_group, .gang = {16, 4, 1}};
    ocl2c_kernel kernel = kernel_of(&version, 0);
    ocl2c_range range = ocl2c_range_2d(1000, 1000);
    range.threads = 2;
    ocl2c_group rows = first_group(&kernel, range);
    ck_assert(rows.size[0] == 1000 && rows.size[1] % 4 == 0);

    memcpy(version.tile, (size_t[]){64, 32, 1}, sizeof version.tile);
    ocl2c_group tile = first_group(&kernel, range);
    ck_assert(tile.size[0] == 64 && tile.size[1] == 32);

    range.global[0] = range.global[1] = 50;
    ocl2c_group shrunk = first_group(&kernel, range);
    ck_assert((shrunk.size[0] % 16 == 0 || shrunk.size[0] == 50) && shrunk.size[1] % 4 == 0);
}

START_TEST(a_range_may_pass_32_bits)
{
    ocl2c_kernel kernel = kernel_of(&copying, 0);
    ocl2c_group group = first_group(&kernel, ocl2c_range_1d((size_t)5 << 32));
    ck_assert_uint_ge(group.count[0] * group.size[0], (size_t)5 << 32);
    ck_assert_uint_le(group.size[0], INT32_MAX);
}

START_TEST(an_empty_range_runs_nothing)
{
    ocl2c_kernel kernel = kernel_of(&copying, 0);
    ck_assert_uint_eq(first_group(&kernel, ocl2c_range_3d((size_t)1 << 40, (size_t)1 << 40, 0)).dimensions, 0);
}

static const struct {
    ocl2c_range range;
    ocl2c_status status;
    const char *words;
} bad_ranges[] = {
    {{.dimensions = 0}, OCL2C_INVALID_RANGE, "probe(): the range has 0 dimensions"},
    {{.dimensions = 4}, OCL2C_INVALID_RANGE, "4 dimensions"},
    {{1, {8}, .threads = -1}, OCL2C_INVALID_RANGE, "-1 threads"},
    {{1, {8}, .offset = {SIZE_MAX - 3}}, OCL2C_INVALID_RANGE, "negative"},
    {{2, .global = {(size_t)1 << 32, (size_t)1 << 32}}, OCL2C_INVALID_RANGE, "more than"},
    {{1, .global = {SIZE_MAX}}, OCL2C_INVALID_RANGE, "negative"},
    {{1, {8}, .offset = {((size_t)1 << 60) - 7}}, OCL2C_INVALID_RANGE, "2^60"},
    {{1, {10}, .local = {4}}, OCL2C_INVALID_LOCAL_SIZE, "up to 12"},
    {{2, {8, 8}, .local = {4, 0}}, OCL2C_INVALID_LOCAL_SIZE, "0 in dimension 1"},
    {{2, {128, 128}, .local = {128, 128}}, OCL2C_INVALID_LOCAL_SIZE, "at most 8192"},
    {{2, {8, 8}, .local = {(size_t)1 << 32, (size_t)1 << 32}}, OCL2C_INVALID_LOCAL_SIZE, "at most 8192"},
};

START_TEST(a_bad_range_is_refused)
{
    ocl2c_kernel kernel = kernel_of(&copying, 0);
    assert_refused(launch_on(&kernel, bad_ranges[_i].range, NULL), bad_ranges[_i].status, bad_ranges[_i].words);
}

START_TEST(the_required_size_is_enforced)
{
    ocl2c_kernel kernel = kernel_of(&copying, OCL2C_KERNEL_SEES_GROUPS);
    memcpy(kernel.required_size, (size_t[]){4, 2, 1}, sizeof kernel.required_size);
    ocl2c_range range = {2, {8, 8}, .local = {2, 4}};
    assert_refused(launch_on(&kernel, range, NULL), OCL2C_INVALID_LOCAL_SIZE, "reqd_work_group_size(4, 2, 1)");
    assert_refused(launch_on(&kernel, ocl2c_range_2d(8, 7), NULL), OCL2C_INVALID_LOCAL_SIZE, "does not divide");
}

static void mark_fast(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    (void)group;
    *(int *)arguments[0].data = 1;
}

static void mark_general(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    (void)group;
    *(int *)arguments[0].data = 0;
}

/* The output is the first 16 bytes of an array, and the input starts at its element `input`. */
static bool runs_fast_version(ocl2c_range range, size_t input, size_t input_bytes)
{
    static const ocl2c_version versions[] = {
        {.run_group = mark_fast, .assumptions = OCL2C_ASSUMES_SMALL_IDS | OCL2C_ASSUMES_DISJOINT},
        {.run_group = mark_general},
    };
    int memory[8] = {0};
    ocl2c_kernel kernel = {"probe", 0, {0, 0, 0}, 2, two_buffers, 2, versions, NULL};
    ocl2c_argument arguments[] = {{memory, 16}, {memory + input, input_bytes}};
    ck_assert_int_eq(ocl2c_launch(&kernel, &range, arguments), OCL2C_SUCCESS);
    return memory[0];
}

START_TEST(a_version_runs_only_if_its_assumptions_hold)
{
    ocl2c_range one = ocl2c_range_1d(1);
    ck_assert(runs_fast_version(one, 4, 16));
    ck_assert(!runs_fast_version(one, 3, 16));
    ck_assert(runs_fast_version(one, 3, 0));
    ck_assert(!runs_fast_version(one, 4, OCL2C_UNKNOWN_BYTES));
    ck_assert(runs_fast_version((ocl2c_range){1, {1}, .disjoint = 1}, 4, OCL2C_UNKNOWN_BYTES));
    ck_assert(runs_fast_version((ocl2c_range){1, {1}, .offset = {INT32_MAX - 1}}, 4, 16));
    ck_assert(!runs_fast_version((ocl2c_range){1, {1}, .offset = {INT32_MAX}}, 4, 16));
}

START_TEST(a_version_may_assume_small_buffers)
{
    static const ocl2c_version versions[] = {
        {.run_group = mark_fast, .assumptions = OCL2C_ASSUMES_SMALL_BUFFERS},
        {.run_group = mark_general},
    };
    static const struct {
        size_t bytes;
        int promise, is_fast;
    } cases[] = {{INT32_MAX, 0, 1}, {INT32_MAX + 1L, 0, 0}, {OCL2C_UNKNOWN_BYTES, 0, 0}, {OCL2C_UNKNOWN_BYTES, 1, 1}};
    ocl2c_kernel kernel = kernel_of(versions, 0);
    kernel.version_count = 2;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int is_fast = -1;
        ocl2c_range range = {1, {1}, .small_buffers = cases[i].promise};
        ck_assert_int_eq(ocl2c_launch(&kernel, &range, &(ocl2c_argument){&is_fast, cases[i].bytes}), OCL2C_SUCCESS);
        ck_assert_int_eq(is_fast, cases[i].is_fast);
    }
}

START_TEST(a_version_may_assume_few_groups)
{
    static const ocl2c_version versions[] = {
        {.run_group = mark_fast, .assumptions = OCL2C_ASSUMES_FEW_GROUPS},
        {.run_group = mark_general},
    };
    ocl2c_kernel kernel = kernel_of(versions, OCL2C_KERNEL_SEES_GROUPS);
    kernel.version_count = 2;
    for (size_t extra = 0; extra < 2; extra++) {
        int is_fast = -1;
        ocl2c_range range = {1, {(1 << 21) + extra}, {1}, .threads = 1};
        ck_assert_int_eq(launch_on(&kernel, range, &is_fast), OCL2C_SUCCESS);
        ck_assert_int_eq(is_fast, !extra);
    }
}

static void fill_scratch(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    unsigned char *second = arguments[1].data;
    if (arguments[0].data != group->local_memory + 128 || second != group->local_memory + 256 ||
        (uintptr_t)second % OCL2C_SCRATCH_ALIGNMENT || group->private_memory < second + arguments[1].bytes ||
        group->private_bytes != 24 + 8 * 128)
        group->report(group, "the scratch memory is laid out wrongly");
    unsigned char *start = group->local_memory - OCL2C_SCRATCH_MARGIN;
    memset(start, 0xFF, (size_t)(group->private_memory + group->private_bytes + OCL2C_SCRATCH_MARGIN - start));
}

static ocl2c_status launch_with_scratch(size_t local_bytes, size_t item_bytes)
{
    static const ocl2c_parameter locals[] = {
        {.name = "first", .type = "int", .kind = OCL2C_PARAMETER_LOCAL},
        {.name = "second", .type = "int", .kind = OCL2C_PARAMETER_LOCAL},
    };
    ocl2c_version version = {fill_scratch, .local_bytes = 12, .gang_bytes = 24, .item_bytes = item_bytes};
    ocl2c_kernel kernel = {"probe", OCL2C_KERNEL_SEES_GROUPS, {0, 0, 0}, 2, locals, 1, &version, NULL};
    ocl2c_range range = {1, {6500}, {65}, .threads = 2};
    return ocl2c_launch(&kernel, &range, (ocl2c_argument[]){{NULL, 100}, {NULL, local_bytes}});
}

START_TEST(scratch_memory_grows_up_to_its_limits)
{
    ck_assert_int_eq(launch_with_scratch(4, 8), OCL2C_SUCCESS);
    ck_assert_int_eq(launch_with_scratch(100000, 8), OCL2C_SUCCESS);
    assert_refused(launch_with_scratch(0, 8), OCL2C_INVALID_ARGUMENT, "'second'");
    assert_refused(launch_with_scratch(64 << 20, 8), OCL2C_OUT_OF_MEMORY, "local memory");
    assert_refused(launch_with_scratch(SIZE_MAX - 7, 8), OCL2C_OUT_OF_MEMORY, "local memory");
    assert_refused(launch_with_scratch(4, 16 << 20), OCL2C_OUT_OF_MEMORY, "private memory");
    assert_refused(launch_with_scratch(4, SIZE_MAX / 64), OCL2C_OUT_OF_MEMORY, "private memory");
}

static void report_pitches(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    const ocl2c_image *image = arguments[0].data;
    group->report(group, "pitches %zu %zu", image->row_pitch, image->slice_pitch);
}

static char pixels[1];
static const struct {
    ocl2c_image image;
    const char *words;
} images[] = {
    {{pixels, 0, 0, 5, 3, 1, OCL2C_RG, OCL2C_HALF_FLOAT}, "pitches 20 60"},
    {{pixels, 32, 0, 5, 3, 1, OCL2C_RGBA, OCL2C_UNORM_INT8}, "pitches 32 96"},
    {{NULL, 0, 0, 5, 3, 1, OCL2C_R, OCL2C_FLOAT}, "'picture' (image2d_t) has no pixels"},
    {{pixels, 0, 0, 5, 3, 0, OCL2C_R, OCL2C_FLOAT}, "below 1"},
    {{pixels, 0, 0, 5, 3, 2, OCL2C_R, OCL2C_FLOAT}, "depth of 1"},
    {{pixels, 0, 0, 5, 3, 1, 4, OCL2C_FLOAT}, "channel order"},
    {{pixels, 0, 0, 5, 3, 1, OCL2C_R, 4}, "channel type"},
    {{pixels, 5, 0, 5, 3, 1, OCL2C_R, OCL2C_FLOAT}, "row pitch"},
    {{pixels, 0, 59, 5, 3, 1, OCL2C_R, OCL2C_FLOAT}, "slice pitch"},
    {{pixels, (size_t)-20, 0, 5, 3, 1, OCL2C_R, OCL2C_FLOAT}, "negative"},
};

START_TEST(an_image_gets_its_pitches_or_is_refused)
{
    static const ocl2c_parameter parameter = {.name = "picture", .type = "image2d_t", .kind = OCL2C_PARAMETER_IMAGE};
    ocl2c_kernel kernel = kernel_of(&(ocl2c_version){.run_group = report_pitches}, 0);
    kernel.parameters = &parameter;
    ocl2c_image image = images[_i].image;
    assert_refused(launch_on(&kernel, ocl2c_range_1d(1), &image), _i < 2 ? OCL2C_CHECK_FAILED : OCL2C_INVALID_ARGUMENT,
                   images[_i].words);
}

static void fail_from_group_five(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    ++*(atomic_int *)arguments[0].data;
    if (group->id[0] >= 5) {
        group->report(group, "group %zu failed", group->id[0]);
        group->report(group, "a later message");
    }
}

START_TEST(the_first_report_ends_the_launch)
{
    ocl2c_version version = {.run_group = fail_from_group_five};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS);
    atomic_int started = 0;
    ocl2c_range range = {1, {1000}, {1}, .threads = 1};
    assert_refused(launch_on(&kernel, range, &started), OCL2C_CHECK_FAILED, "group 5 failed");
    ck_assert_int_eq(started, 6);
    range.threads = 4;
    assert_refused(launch_on(&kernel, range, &started), OCL2C_CHECK_FAILED, "failed");
    ck_assert_int_le(started, 6 + 5 + 4);
    kernel.flags |= OCL2C_KERNEL_CHECKED;
    assert_refused(launch_on(&kernel, range, &started), OCL2C_INVALID_ARGUMENT, "needs its size");
}

int main(void)
{
    TCase *tests = tcase_create("launch");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, random_ranges_run_each_item_once);
    tcase_add_test(tests, a_missing_local_size_is_chosen);
    tcase_add_test(tests, a_kernel_that_waits_gets_groups_in_the_order_of_its_ids);
    tcase_add_test(tests, boxes_are_whole_rows_tiles_or_gangs);
    tcase_add_test(tests, a_range_may_pass_32_bits);
    tcase_add_test(tests, an_empty_range_runs_nothing);
    tcase_add_loop_test(tests, a_bad_range_is_refused, 0, COUNT(bad_ranges));
    tcase_add_test(tests, the_required_size_is_enforced);
    tcase_add_test(tests, a_version_runs_only_if_its_assumptions_hold);
    tcase_add_test(tests, a_version_may_assume_small_buffers);
    tcase_add_test(tests, a_version_may_assume_few_groups);
    tcase_add_test(tests, scratch_memory_grows_up_to_its_limits);
    tcase_add_loop_test(tests, an_image_gets_its_pitches_or_is_refused, 0, COUNT(images));
    tcase_add_test(tests, the_first_report_ends_the_launch);

    return run_suite("runtime", tests);
}
