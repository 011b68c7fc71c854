/* Tells whether the calling thread has to share its core with other work.
 *
 * Then no core is free for a helper either, and merely waking one makes the scheduler move threads about.
 */
#include "pool.h"

#ifdef _OPENMP

#include <sys/resource.h>

enum { OCL2C_CROWDING_NANOSECONDS = 25000000 }; /* a few time slices */

/* Time off the core counts only if it was mostly taken from the thread, rather than slept. */
OCL2C_API bool ocl2c_was_crowded(const ocl2c_core_use *before, const ocl2c_core_use *after)
{
    return after->preemptions - before->preemptions > after->sleeps - before->sleeps &&
           4 * (after->cpu_time - before->cpu_time) < 3 * (after->time - before->time);
}

static ocl2c_core_use ocl2c_read_core_use(int64_t now)
{
    struct rusage usage = {0};
#ifdef __linux__
    getrusage(1, &usage); /* RUSAGE_THREAD, which only _GNU_SOURCE names */
#endif
    return (ocl2c_core_use){now, ocl2c_read_clock(CLOCK_THREAD_CPUTIME_ID), usage.ru_nivcsw, usage.ru_nvcsw};
}

OCL2C_API bool ocl2c_is_crowded(void)
{
    static _Thread_local ocl2c_core_use last;
    static _Thread_local bool is_crowded;
    int64_t now = ocl2c_now();
    if (now - last.time >= OCL2C_CROWDING_NANOSECONDS) {
        ocl2c_core_use use = ocl2c_read_core_use(now);
        is_crowded = last.time && ocl2c_was_crowded(&last, &use);
        last = use;
    }
    return is_crowded;
}

#endif
