/* Decides whether a job is worth more threads than the caller's. */
#include "pool.h"

#ifdef _OPENMP

#include <omp.h>

enum {
    OCL2C_TINY_OPERATIONS = 1 << 17, /* less work than this is done before a second thread would repay its start */
    OCL2C_TINY_NANOSECONDS = 8000,   /* the same, for kernels of unknown cost */
    OCL2C_CLAIM_NANOSECONDS = 2000,  /* what OCL2C_CLAIM_OPERATIONS is to kernels of known cost */
    OCL2C_SHORT_CLAIMS = 512,        /* a launch of fewer ends well within one time slice */
    OCL2C_REMEMBERED_VERSIONS = 16,
};

/* How fast a version of unknown cost ran the last two times that this thread launched it. */
typedef struct ocl2c_pace {
    const ocl2c_version *version;
    size_t item_picoseconds, earlier_picoseconds;
} ocl2c_pace;

static ocl2c_pace *ocl2c_pace_of(const ocl2c_version *version)
{
    static _Thread_local ocl2c_pace paces[OCL2C_REMEMBERED_VERSIONS];
    return &paces[(uintptr_t)version / sizeof(ocl2c_version) % OCL2C_REMEMBERED_VERSIONS];
}

/* How many claims the job's work is worth, by its cost or its last pace; SIZE_MAX if nothing is known. */
static size_t ocl2c_estimate_claims(const ocl2c_job *job)
{
    size_t operations = 0;
    if (__builtin_mul_overflow(job->version->cost, job->item_count, &operations))
        return SIZE_MAX;
    if (operations)
        return operations / OCL2C_CLAIM_OPERATIONS;
    const ocl2c_pace *pace = ocl2c_pace_of(job->version);
    size_t picoseconds = 0;
    if (pace->version != job->version || __builtin_mul_overflow(pace->item_picoseconds, job->item_count, &picoseconds))
        return SIZE_MAX;
    return picoseconds / 1000 / OCL2C_CLAIM_NANOSECONDS;
}

/* One slow launch says little on a busy machine: it may have lost its core. */
static bool ocl2c_is_short(const ocl2c_job *job)
{
    if (job->worthwhile_claims < OCL2C_SHORT_CLAIMS)
        return true;
    const ocl2c_pace *pace = ocl2c_pace_of(job->version);
    double nanoseconds = (double)pace->earlier_picoseconds / 1000 * (double)job->item_count;
    return pace->version == job->version && nanoseconds < OCL2C_SHORT_CLAIMS * OCL2C_CLAIM_NANOSECONDS;
}

OCL2C_API int ocl2c_most_threads(int requested)
{
    return requested ? requested : (int)ocl2c_smaller((size_t)omp_get_max_threads(), OCL2C_MAX_THREADS);
}

OCL2C_API void ocl2c_choose_threads(ocl2c_job *job, int requested)
{
    job->worthwhile_claims = ocl2c_estimate_claims(job);
    bool is_tiny = job->version->cost && job->worthwhile_claims < OCL2C_TINY_OPERATIONS / OCL2C_CLAIM_OPERATIONS;
    bool stays_alone = is_tiny || (ocl2c_is_crowded() && !requested && ocl2c_is_short(job));
    if (stays_alone || omp_get_active_level() >= omp_get_max_active_levels())
        job->threads = 1;
    else
        job->threads = ocl2c_most_threads(requested);
}

/* Runs a launch that should be tiny on the calling thread, but shares it if it isn't. Returns the time per group. */
static double ocl2c_try_alone(ocl2c_job *job, ocl2c_worker *caller)
{
    int64_t start = ocl2c_now();
    for (size_t done = 0;;) {
        size_t end = ocl2c_smaller(4 * done + 1, job->group_count);
        ocl2c_run_groups(job, caller, done, end);
        done = end;
        double elapsed = (double)(ocl2c_now() - start);
        if (done == job->group_count || ocl2c_has_failed(job))
            return elapsed / (double)done;
        if (elapsed > 2 * OCL2C_TINY_NANOSECONDS)
            return ocl2c_share_groups(job, caller, done);
    }
}

static double ocl2c_run_alone(ocl2c_job *job, ocl2c_worker *caller)
{
    int64_t start = ocl2c_now();
    ocl2c_run_groups(job, caller, 0, job->group_count);
    return (double)(ocl2c_now() - start) / (double)job->group_count;
}

/* Timing a part of every launch first would idle the other threads, so the last launch stands in for that part. */
static void ocl2c_run_at_unknown_cost(ocl2c_job *job, ocl2c_worker *caller, bool is_alone)
{
    bool seems_tiny = job->worthwhile_claims < OCL2C_TINY_NANOSECONDS / OCL2C_CLAIM_NANOSECONDS;
    double group_nanoseconds = is_alone     ? ocl2c_run_alone(job, caller)
                               : seems_tiny ? ocl2c_try_alone(job, caller)
                                            : ocl2c_share_groups(job, caller, 0);
    size_t picoseconds = (size_t)(group_nanoseconds * 1000 * (double)job->group_count / (double)job->item_count) + 1;
    ocl2c_pace *pace = ocl2c_pace_of(job->version);
    *pace =
        (ocl2c_pace){job->version, picoseconds, pace->version == job->version ? pace->item_picoseconds : picoseconds};
}

OCL2C_API void ocl2c_run_job(ocl2c_job *job, ocl2c_worker *caller)
{
    bool is_alone = job->threads == 1 || job->group_count == 1;
    if (!job->version->cost)
        ocl2c_run_at_unknown_cost(job, caller, is_alone);
    else if (is_alone)
        ocl2c_run_groups(job, caller, 0, job->group_count);
    else
        ocl2c_share_groups(job, caller, 0);
}

#else

OCL2C_API int ocl2c_most_threads(int requested)
{
    (void)requested;
    return 1;
}

OCL2C_API void ocl2c_choose_threads(ocl2c_job *job, int requested)
{
    (void)requested;
    job->threads = 1;
}

OCL2C_API void ocl2c_run_job(ocl2c_job *job, ocl2c_worker *caller)
{
    ocl2c_run_groups(job, caller, 0, job->group_count);
}

#endif
