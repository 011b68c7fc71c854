/* Launches on several threads. A test that would fail hangs rather than depend on a clock. */
#include "probes.h"
#include "suite.h"

#include <check.h>
#include <dirent.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COSTLY = 1 << 20, MOST_THREADS = 24 };

static bool runs_on_three_threads(void)
{
    static const ocl2c_version version = {.run_group = count_visits, .cost = 1000};
    ocl2c_kernel kernel = kernel_of(&version, 0);
    ocl2c_range range = ocl2c_range_2d(101, 37);
    range.threads = 3;
    return visits_each_item_once(&kernel, range);
}

typedef struct Meeting {
    atomic_size_t arrived;
    pthread_t threads[MOST_THREADS];
    sigset_t masks[MOST_THREADS];
    pthread_t caller;
    useconds_t delay; /* of every other thread, afterwards */
} Meeting;

static void meet(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    Meeting *meeting = arguments[0].data;
    meeting->threads[group->id[0]] = pthread_self();
    pthread_sigmask(SIG_BLOCK, NULL, &meeting->masks[group->id[0]]);
    meeting->arrived++;
    while (meeting->arrived < group->count[0])
        usleep(100);
    if (meeting->delay && !pthread_equal(meeting->caller, pthread_self()))
        usleep(meeting->delay);
}

/* Ends only if each of `count` groups gets a thread of its own. */
static bool threads_meet(Meeting *meeting, size_t count, int threads)
{
    static const ocl2c_version version = {.run_group = meet, .cost = COSTLY};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS);
    return launch_on(&kernel, (ocl2c_range){1, {count}, {1}, .threads = threads}, meeting) == OCL2C_SUCCESS;
}

static bool gets_threads(int count)
{
    return threads_meet(&(Meeting){0}, (size_t)count, count);
}

static Meeting meeting_of(int count)
{
    Meeting meeting = {0};
    ck_assert(threads_meet(&meeting, (size_t)count, count));
    return meeting;
}

START_TEST(a_launch_gets_the_threads_that_it_asks_for)
{
    static const int counts[] = {2, 5, 3, MOST_THREADS, 2, MOST_THREADS};
    for (size_t i = 0; i < COUNT(counts); i++)
        ck_assert(gets_threads(counts[i]));
    omp_set_num_threads(7);
    ck_assert(threads_meet(&(Meeting){0}, 7, 0));
}

static void note_thread(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    ((pthread_t *)arguments[0].data)[group->id[0]] = pthread_self();
    usleep(100);
}

START_TEST(a_launch_gets_no_more_threads_than_it_asks_for)
{
    ck_assert(gets_threads(8));
    pthread_t threads[200];
    ocl2c_version version = {.run_group = note_thread, .cost = COSTLY};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS);
    ck_assert_int_eq(launch_on(&kernel, (ocl2c_range){1, {COUNT(threads)}, {1}, .threads = 2}, threads), OCL2C_SUCCESS);
    pthread_t other = pthread_self();
    for (size_t i = 0; i < COUNT(threads); i++) {
        other = pthread_equal(other, pthread_self()) ? threads[i] : other;
        ck_assert(pthread_equal(threads[i], pthread_self()) || pthread_equal(threads[i], other));
    }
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

static atomic_int held_threads;
static atomic_bool is_released;

static void hold(int number)
{
    (void)number;
    held_threads++;
    while (!is_released)
        usleep(1000);
}

/* Parks the caller's pool in a signal handler, as if they had no core. */
static void hold_up_threads(int count)
{
    Meeting meeting = meeting_of(count);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = hold}, NULL);
    usleep(20000); /* lets them fall asleep, rather than be caught with a mutex */
    for (int i = 0; i < count; i++)
        if (!pthread_equal(meeting.threads[i], pthread_self()))
            pthread_kill(meeting.threads[i], SIGTRAP);
    while (held_threads < count - 1)
        usleep(100);
}

START_TEST(a_launch_does_not_wait_for_threads_that_are_held_up)
{
    hold_up_threads(3);
    for (int i = 0; i < 10; i++)
        ck_assert(runs_on_three_threads());
    is_released = true;
    ck_assert(gets_threads(3));
}

START_TEST(a_thread_that_has_stalled_still_joins_a_long_launch)
{
    ck_assert(threads_meet(&(Meeting){.caller = pthread_self(), .delay = 50000}, 2, 2));
    ck_assert(gets_threads(2));
}

typedef struct Chain {
    atomic_size_t finished;
    size_t faulty;
} Chain;

static void follow_the_previous_group(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    Chain *chain = arguments[0].data;
    size_t number = group->id[1] * group->count[0] + group->id[0];
    while (chain->finished < number)
        sched_yield();
    if (number == chain->faulty)
        group->report(group, "a fault");
    chain->finished++;
}

static ocl2c_status run_chain(Chain *chain, unsigned flags, int threads)
{
    ocl2c_version version = {.run_group = follow_the_previous_group};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS | flags);
    ocl2c_range range = {2, {50, 20}, {1, 1}, .threads = threads};
    return ocl2c_launch(&kernel, &range, &(ocl2c_argument){chain, sizeof *chain});
}

START_TEST(a_group_may_wait_for_an_earlier_one)
{
    if (_i & 1)
        hold_up_threads(6);
    for (int threads = 1; threads <= 6; threads++) {
        Chain chain = {.faulty = SIZE_MAX};
        ck_assert_int_eq(run_chain(&chain, _i & 2 ? OCL2C_KERNEL_WAITS : 0, threads), OCL2C_SUCCESS);
        ck_assert_uint_eq(chain.finished, 1000);
    }
    is_released = true;
}

START_TEST(a_fault_leaves_no_group_waiting)
{
    for (size_t faulty = 0; faulty < 900; faulty += 47) {
        Chain chain = {.faulty = faulty};
        ck_assert_int_eq(run_chain(&chain, OCL2C_KERNEL_WAITS | OCL2C_KERNEL_CHECKED, 3), OCL2C_CHECK_FAILED);
        ck_assert_uint_le(chain.finished, faulty + 3);
    }
}

static void meet_in_first_groups(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    atomic_int *started = arguments[0].data;
    if (++*started <= 3 && group->id[0] >= 3)
        group->report(group, "group %zu started among the first three", group->id[0]);
    while (*started < 3)
        usleep(100);
}

START_TEST(groups_that_wait_start_in_order)
{
    ocl2c_version version = {.run_group = meet_in_first_groups};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS | OCL2C_KERNEL_WAITS);
    atomic_int started = 0;
    ck_assert_int_eq(launch_on(&kernel, (ocl2c_range){1, {3000}, {1}, .threads = 3}, &started), OCL2C_SUCCESS);
    ck_assert_int_eq(started, 3000);
}

START_TEST(only_the_programs_threads_take_its_signals)
{
    Meeting meeting = meeting_of(3);
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(sigismember(&meeting.masks[i], SIGINT), !pthread_equal(meeting.threads[i], pthread_self()));
        ck_assert(!sigismember(&meeting.masks[i], SIGSEGV));
    }
}

static bool child_gets_threads(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(!gets_threads(3));
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static int own_number;
#pragma omp threadprivate(own_number)

START_TEST(a_fork_keeps_the_parents_team_and_both_sides_may_launch)
{
#pragma omp parallel num_threads(3)
    own_number = 1 + omp_get_thread_num();
    ck_assert(gets_threads(4));
    ck_assert(child_gets_threads());
    ck_assert(gets_threads(4));
    int total = 0;
#pragma omp parallel num_threads(3) reduction(+ : total)
    total += own_number;
    ck_assert_int_eq(total, 1 + 2 + 3);
}

/* Allocates nothing after its first launch: ASan's allocator may stay locked in a child. */
static void *launch_until_released(void *successes)
{
    while (!is_released && gets_threads(3))
        ++*(atomic_int *)successes;
    return NULL;
}

START_TEST(a_thread_may_fork_while_another_launches)
{
    pthread_t thread;
    atomic_int successes = 0;
    ck_assert(gets_threads(2));
    ck_assert_int_eq(pthread_create(&thread, NULL, launch_until_released, &successes), 0);
    while (!successes)
        usleep(100);
    for (int i = 0; i < 20; i++)
        ck_assert(child_gets_threads());
    successes = 0;
    while (!successes)
        usleep(100);
    is_released = true;
    pthread_join(thread, NULL);
}

static int thread_count(void)
{
    DIR *folder = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

START_TEST(an_idle_pool_ends_and_the_next_launch_starts_another)
{
    int before = thread_count();
    ck_assert(gets_threads(3));
    int with_pool = thread_count();
    while (thread_count() >= with_pool && with_pool >= before + 3) /* libomp keeps all but the host */
        usleep(10000);
    ck_assert(gets_threads(3));
}

int main(void)
{
    TCase *tests = tcase_create("threads");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_launch_gets_the_threads_that_it_asks_for);
    tcase_add_test(tests, a_launch_gets_no_more_threads_than_it_asks_for);
    tcase_add_test(tests, a_tiny_launch_stays_on_the_calling_thread);
    tcase_add_test(tests, an_idle_thread_takes_from_a_busy_one);
    tcase_add_test(tests, a_parallel_region_may_launch);
    tcase_add_test(tests, several_threads_may_launch_at_once);
    tcase_add_test(tests, a_launch_does_not_wait_for_threads_that_are_held_up);
    tcase_add_test(tests, a_thread_that_has_stalled_still_joins_a_long_launch);
    tcase_add_loop_test(tests, a_group_may_wait_for_an_earlier_one, 0, 4);
    tcase_add_test(tests, a_fault_leaves_no_group_waiting);
    tcase_add_test(tests, groups_that_wait_start_in_order);
    tcase_add_test(tests, only_the_programs_threads_take_its_signals);
    tcase_add_test(tests, a_fork_keeps_the_parents_team_and_both_sides_may_launch);
    tcase_add_test(tests, a_thread_may_fork_while_another_launches);
    tcase_add_test(tests, an_idle_pool_ends_and_the_next_launch_starts_another);

    return run_suite("threads", tests);
}
