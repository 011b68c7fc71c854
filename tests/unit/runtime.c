/* ocl2c_launch, driven by kernels written in C. */
#include <ocl2c/kernel.h>

#include "suite.h"

#include <check.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const ocl2c_parameter two_buffers[] = {
    {"output", "int", OCL2C_PARAMETER_BUFFER, 'i', 4, 4, 1, 1},
    {"input", "int", OCL2C_PARAMETER_BUFFER, 'i', 4, 4, 1, 0},
};

static ocl2c_kernel kernel_of(const ocl2c_version *version, unsigned flags)
{
    return (ocl2c_kernel){"probe", flags, {0, 0, 0}, 1, two_buffers, 1, version};
}

static ocl2c_status launch_on(const ocl2c_kernel *kernel, ocl2c_range range, void *data)
{
    return ocl2c_launch(kernel, &range, &(ocl2c_argument){data, OCL2C_UNKNOWN_BYTES});
}

static void assert_refused(ocl2c_status status, ocl2c_status expected, const char *words)
{
    ck_assert_int_eq(status, expected);
    ck_assert_msg(strstr(ocl2c_last_error(), words), "'%s' lacks '%s'", ocl2c_last_error(), words);
}

static void count_visits(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    atomic_int *visits = arguments[0].data;
    size_t start[3];
    for (int d = 0; d < 3; d++) {
        start[d] = group->first[d] - group->global_offset[d];
        if (start[d] != group->id[d] * group->enqueued_size[d] || group->id[d] >= group->count[d] || !group->size[d])
            group->report(group, "the group's fields disagree");
    }
    for (size_t z = start[2]; z < start[2] + group->size[2]; z++)
        for (size_t y = start[1]; y < start[1] + group->size[1]; y++)
            for (size_t x = start[0]; x < start[0] + group->size[0]; x++)
                visits[(z * group->global_size[1] + y) * group->global_size[0] + x]++;
}

static bool visits_each_item_once(const ocl2c_kernel *kernel, ocl2c_range range)
{
    size_t count = range.global[0] * range.global[1] * range.global[2];
    atomic_int *visits = calloc(count, sizeof *visits);
    bool is_right = launch_on(kernel, range, visits) == OCL2C_SUCCESS;
    for (size_t i = 0; i < count; i++)
        is_right &= visits[i] == 1;
    free(visits);
    return is_right;
}

static bool runs_on_three_threads(void)
{
    static const ocl2c_version version = {.run_group = count_visits, .cost = 1000};
    ocl2c_kernel kernel = kernel_of(&version, 0);
    ocl2c_range range = ocl2c_range_2d(101, 37);
    range.threads = 3;
    return visits_each_item_once(&kernel, range);
}

START_TEST(random_ranges_run_each_item_once)
{
    unsigned seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        ocl2c_version version = {.run_group = count_visits, .cost = (size_t)(rand_r(&seed) % 3) * 500};
        ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_NON_UNIFORM | (trial & OCL2C_KERNEL_SEES_GROUPS));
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
    ocl2c_kernel kernel = {"probe", 0, {0, 0, 0}, 2, two_buffers, 2, versions};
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
    ocl2c_kernel kernel = {"probe", OCL2C_KERNEL_SEES_GROUPS, {0, 0, 0}, 2, locals, 1, &version};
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

static void demand_the_caller(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    if (!pthread_equal(*(pthread_t *)arguments[0].data, pthread_self()))
        group->report(group, "another thread ran a group");
    usleep(100);
}

START_TEST(a_tiny_launch_stays_on_the_calling_thread)
{
    ocl2c_version version = {.run_group = demand_the_caller, .cost = 10};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS);
    pthread_t caller = pthread_self();
    ck_assert_int_eq(launch_on(&kernel, (ocl2c_range){1, {64}, {1}, .threads = 4}, &caller), OCL2C_SUCCESS);
}

#ifdef _OPENMP
/* Group 0 ends only once another thread has run the last group of the first share. */
static void wait_for_a_thief(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    atomic_bool *is_stolen = arguments[0].data;
    if (group->id[0] == group->count[0] / 2 - 1)
        *is_stolen = true;
    while (group->id[0] == 0 && !*is_stolen)
        usleep(100);
}

START_TEST(an_idle_thread_takes_from_a_busy_one)
{
    ocl2c_version version = {.run_group = wait_for_a_thief};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS);
    atomic_bool is_stolen = false;
    ck_assert_int_eq(launch_on(&kernel, (ocl2c_range){1, {64}, {1}, .threads = 2}, &is_stolen), OCL2C_SUCCESS);
}

START_TEST(a_parallel_region_may_launch)
{
    int failures = 0;
#pragma omp parallel num_threads(3) reduction(+ : failures)
    failures += !runs_on_three_threads();
    ck_assert_int_eq(failures, 0);
}
#endif

static void *launch_repeatedly(void *failures)
{
    for (int i = 0; i < 20; i++)
        *(atomic_int *)failures += !runs_on_three_threads();
    return NULL;
}

START_TEST(several_threads_may_launch_at_once)
{
    pthread_t threads[4];
    atomic_int failures = 0;
    for (size_t i = 0; i < COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_repeatedly, &failures), 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(failures, 0);
}

START_TEST(both_sides_of_a_fork_may_launch)
{
    ck_assert(runs_on_three_threads());
    pid_t child = fork();
    if (child == 0)
        _exit(!runs_on_three_threads());
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert(runs_on_three_threads());
}

int main(void)
{
    TCase *tests = tcase_create("launch");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, random_ranges_run_each_item_once);
    tcase_add_test(tests, a_missing_local_size_is_chosen);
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
    tcase_add_test(tests, a_tiny_launch_stays_on_the_calling_thread);
#ifdef _OPENMP
    tcase_add_test(tests, an_idle_thread_takes_from_a_busy_one);
    tcase_add_test(tests, a_parallel_region_may_launch);
#endif
    tcase_add_test(tests, several_threads_may_launch_at_once);
    tcase_add_test(tests, both_sides_of_a_fork_may_launch);

    return run_suite("runtime", tests);
}
