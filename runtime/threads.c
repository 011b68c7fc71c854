/* Runs a job's groups, on OpenMP's threads where that pays.
 *
 * Groups are numbered with dimension 0 fastest. Each thread works through its own share of the numbers, so that it
 * meets the same memory in every launch, and then helps with the other threads' shares.
 */
#include "runtime.h"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif

static void ocl2c_move_group(ocl2c_group *group, int d, size_t id)
{
    size_t start = id * group->enqueued_size[d];
    group->id[d] = id;
    group->first[d] = group->global_offset[d] + start;
    group->size[d] = ocl2c_smaller(group->enqueued_size[d], group->global_size[d] - start);
}

static void ocl2c_advance_group(ocl2c_group *group)
{
    for (int d = 0; d < 3; d++) {
        if (group->id[d] + 1 < group->count[d]) {
            ocl2c_move_group(group, d, group->id[d] + 1);
            return;
        }
        ocl2c_move_group(group, d, 0);
    }
}

/* Sets the thread's flush-to-zero bits as they are in `wanted`, and returns its old control register. */
static uint64_t ocl2c_set_flushing(uint64_t wanted)
{
#if defined(__x86_64__)
    const uint64_t bits = 0x8040; /* flush to zero, denormals are zero */
    uint64_t old = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr((unsigned)((old & ~bits) | (wanted & bits)));
    return old;
#elif defined(__aarch64__)
    const uint64_t bits = 1 << 24;
    uint64_t old = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(old));
    __asm__ volatile("msr fpcr, %0" : : "r"((old & ~bits) | (wanted & bits)));
    return old;
#else
    return wanted; /* the option is a hint */
#endif
}

static void ocl2c_run_groups(ocl2c_job *job, ocl2c_worker *worker, size_t begin, size_t end)
{
    ocl2c_group *group = &worker->group;
    size_t row = begin / group->count[0];
    ocl2c_move_group(group, 0, begin % group->count[0]);
    ocl2c_move_group(group, 1, row % group->count[1]);
    ocl2c_move_group(group, 2, row / group->count[1]);

    bool flushes = job->kernel->flags & OCL2C_KERNEL_FLUSHES;
    uint64_t callers_mode = flushes ? ocl2c_set_flushing(UINT64_MAX) : 0;
    void (*run_group)(const ocl2c_group *, const ocl2c_argument *) = job->version->run_group;
    for (size_t left = end - begin; left && !atomic_load_explicit(&job->failed, memory_order_relaxed); left--) {
        run_group(group, worker->arguments);
        ocl2c_advance_group(group);
    }
    if (flushes)
        ocl2c_set_flushing(callers_mode);
}

#ifdef _OPENMP

enum {
    OCL2C_TINY_OPERATIONS = 1 << 17, /* less work than this is done before a second thread would repay its start */
    OCL2C_TINY_NANOSECONDS = 8000,   /* the same, for kernels of unknown cost */
    OCL2C_CLAIM_OPERATIONS = 1 << 14,
    OCL2C_CLAIMS_PER_SHARE = 32,
    OCL2C_REMEMBERED_VERSIONS = 16,
};

typedef struct ocl2c_share {
    _Alignas(64) atomic_size_t next;
    size_t end;
} ocl2c_share;

typedef struct ocl2c_team {
    ocl2c_job *job;
    ocl2c_share *shares;
    size_t least_claim, most_claim;
} ocl2c_team;

/* How fast a version of unknown cost ran the last time that this thread launched it. */
typedef struct ocl2c_pace {
    const ocl2c_version *version;
    double item_nanoseconds;
} ocl2c_pace;

static double ocl2c_nanoseconds(void)
{
    return omp_get_wtime() * 1e9;
}

/* libgomp would wait for ever in a child process for threads that only its parent has. It starts new ones on demand. */
static void ocl2c_release_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void ocl2c_watch_for_fork(void)
{
    pthread_atfork(ocl2c_release_threads, NULL, NULL);
}

/* One thread or all of them: libgomp ends the threads that a smaller team leaves out. */
OCL2C_API int ocl2c_choose_threads(const ocl2c_job *job, int requested)
{
    size_t operations = 0;
    bool overflows = __builtin_mul_overflow(job->version->cost, job->item_count, &operations);
    if (operations && !overflows && operations < OCL2C_TINY_OPERATIONS)
        return 1;
    if (omp_get_active_level() >= omp_get_max_active_levels())
        return 1;
    return requested ? requested : (int)ocl2c_smaller((size_t)omp_get_max_threads(), OCL2C_MAX_THREADS);
}

/* Returns how many groups it ran. Claims shrink towards the end of a share, so that the threads finish together. */
static size_t ocl2c_drain_share(const ocl2c_team *team, ocl2c_share *share, ocl2c_worker *worker)
{
    size_t done = 0;
    size_t begin = atomic_load_explicit(&share->next, memory_order_relaxed);
    while (begin < share->end) {
        size_t left = share->end - begin;
        size_t end = begin + ocl2c_smaller(left, team->least_claim + ocl2c_smaller(left / 4, team->most_claim));
        if (!atomic_compare_exchange_weak(&share->next, &begin, end))
            continue;
        ocl2c_run_groups(team->job, worker, begin, end);
        done += end - begin;
        begin = end;
    }
    return done;
}

static size_t ocl2c_drain_shares(const ocl2c_team *team, int own, ocl2c_worker *worker)
{
    size_t done = 0;
    for (int i = own; i < team->job->threads; i++)
        done += ocl2c_drain_share(team, &team->shares[i], worker);
    for (int i = 0; i < own; i++)
        done += ocl2c_drain_share(team, &team->shares[i], worker);
    return done;
}

/* Runs the groups from `begin` on, and returns the nanoseconds that the calling thread took for each of its own. */
static double ocl2c_run_team(ocl2c_job *job, ocl2c_worker *caller, size_t begin)
{
    ocl2c_share shares[job->threads];
    size_t each = (job->group_count - begin) / (size_t)job->threads;
    size_t extra = (job->group_count - begin) % (size_t)job->threads;
    for (size_t i = 0; i < (size_t)job->threads; i++) {
        atomic_init(&shares[i].next, begin);
        begin += each + (i < extra);
        shares[i].end = begin;
    }
    ocl2c_team team = {job, shares, 1, each / OCL2C_CLAIMS_PER_SHARE};
    if (job->version->cost)
        team.least_claim += OCL2C_CLAIM_OPERATIONS / job->version->cost / ocl2c_volume(job->group.enqueued_size);

    double group_nanoseconds = 0;
#pragma omp parallel num_threads(job->threads)
    {
        ocl2c_worker helper;
        if (omp_get_thread_num() == 0) {
            double start = ocl2c_nanoseconds();
            size_t done = ocl2c_drain_shares(&team, 0, caller);
            group_nanoseconds = (ocl2c_nanoseconds() - start) / (double)(done ? done : 1);
        } else if (ocl2c_prepare_worker(job, &helper)) {
            ocl2c_drain_shares(&team, omp_get_thread_num(), &helper);
        }
    }
    return group_nanoseconds;
}

/* Runs a launch that should be tiny on the calling thread, but calls the team if it isn't. Returns as the team does. */
static double ocl2c_try_alone(ocl2c_job *job, ocl2c_worker *caller)
{
    double start = ocl2c_nanoseconds();
    for (size_t done = 0;;) {
        size_t end = ocl2c_smaller(4 * done + 1, job->group_count);
        ocl2c_run_groups(job, caller, done, end);
        done = end;
        double elapsed = ocl2c_nanoseconds() - start;
        if (done == job->group_count)
            return elapsed / (double)done;
        if (elapsed > 2 * OCL2C_TINY_NANOSECONDS)
            return ocl2c_run_team(job, caller, done);
    }
}

/* Timing a part of every launch first would idle the other threads, so the last launch stands in for that part. */
static void ocl2c_run_at_unknown_cost(ocl2c_job *job, ocl2c_worker *caller)
{
    static _Thread_local ocl2c_pace paces[OCL2C_REMEMBERED_VERSIONS];
    ocl2c_pace *pace = &paces[(uintptr_t)job->version / sizeof(ocl2c_version) % OCL2C_REMEMBERED_VERSIONS];
    double items = (double)job->item_count;
    bool seems_tiny = pace->version == job->version && pace->item_nanoseconds * items < OCL2C_TINY_NANOSECONDS;
    double group_nanoseconds = seems_tiny ? ocl2c_try_alone(job, caller) : ocl2c_run_team(job, caller, 0);
    *pace = (ocl2c_pace){job->version, group_nanoseconds * (double)job->group_count / items};
}

OCL2C_API void ocl2c_run_job(ocl2c_job *job, ocl2c_worker *caller)
{
    if (job->threads == 1 || job->group_count == 1)
        ocl2c_run_groups(job, caller, 0, job->group_count);
    else if (job->version->cost)
        ocl2c_run_team(job, caller, 0);
    else
        ocl2c_run_at_unknown_cost(job, caller);
}

#else

OCL2C_API int ocl2c_choose_threads(const ocl2c_job *job, int requested)
{
    (void)job;
    (void)requested;
    return 1;
}

OCL2C_API void ocl2c_run_job(ocl2c_job *job, ocl2c_worker *caller)
{
    ocl2c_run_groups(job, caller, 0, job->group_count);
}

#endif
