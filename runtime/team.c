/* The threads of a pool: an OpenMP team that the launching thread is no member of.
 *
 * A host thread opens the team, which thus follows OpenMP's settings for places and stacks, and stays in that one
 * parallel region until the pool ends. The launching thread's own team is never touched.
 */
#include "pool.h"

#ifdef _OPENMP

#include <omp.h>
#include <signal.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

static void *ocl2c_host_team(void *argument)
{
    ocl2c_pool *pool = argument;
    omp_set_dynamic(false); /* the team outlasts the load of this moment */
#pragma omp parallel num_threads(pool->size)
    {
        if (omp_get_thread_num() == 0) /* its place is the caller's */
            ocl2c_watch_door(pool);
        else
            ocl2c_serve(pool, omp_get_thread_num());
    }
    /* Only on demand: libomp pauses the program's own teams too. */
    if (atomic_load(&pool->joins_team))
        omp_pause_resource_all(omp_pause_soft);
    atomic_store(&pool->is_deserted, true);
    return NULL;
}

/* glibc loads it when the first of libgomp's threads ends, and a fork in that instant would break the child's loader.
 */
static void ocl2c_load_unwinder(void)
{
#ifdef __GLIBC__
    void *frame = NULL;
    backtrace(&frame, 1);
#endif
}

/* The team inherits a mask that leaves the program's signals to the program's threads. */
OCL2C_API bool ocl2c_start_team(ocl2c_pool *pool)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE};
    ocl2c_load_unwinder();
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    bool is_started = pthread_create(&pool->host, NULL, ocl2c_host_team, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return is_started;
}

#endif
