/* Three ways to wait for a word to change: spinning, dozing, and sleeping until another thread rings. */
#include "pool.h"

#ifdef _OPENMP

#include <sched.h>

enum {
    OCL2C_SPINS_PER_CLOCK_READ = 16,
    OCL2C_DOZE_NANOSECONDS = 2000000,
};

OCL2C_API void ocl2c_create_bell(ocl2c_bell *bell)
{
    atomic_init(&bell->has_sleeper, false);
    pthread_mutex_init(&bell->mutex, NULL);
    pthread_cond_init(&bell->condition, NULL);
}

OCL2C_API void ocl2c_destroy_bell(ocl2c_bell *bell)
{
    pthread_mutex_destroy(&bell->mutex);
    pthread_cond_destroy(&bell->condition);
}

/* Call it after changing the word. It costs one load if nobody sleeps. */
OCL2C_API void ocl2c_ring(ocl2c_bell *bell)
{
    if (!atomic_load(&bell->has_sleeper) || !atomic_exchange(&bell->has_sleeper, false))
        return;
    /* Once the mutex has been free, the sleeper either waits on the condition or will see the flag. */
    pthread_mutex_lock(&bell->mutex);
    pthread_mutex_unlock(&bell->mutex);
    pthread_cond_signal(&bell->condition);
}

/* May return early, on a ring that was meant for an earlier sleep. Zero seconds set no limit. */
OCL2C_API void ocl2c_sleep_while(const atomic_uint *word, unsigned value, ocl2c_bell *bell, int most_seconds)
{
    struct timespec alarm_time;
    clock_gettime(CLOCK_REALTIME, &alarm_time);
    alarm_time.tv_sec += most_seconds;
    int cancel_state; /* other threads work on the sleeper's stack */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&bell->mutex);
    atomic_store(&bell->has_sleeper, true);
    for (int error = 0; !error && atomic_load(word) == value && atomic_load(&bell->has_sleeper);)
        error = most_seconds ? pthread_cond_timedwait(&bell->condition, &bell->mutex, &alarm_time)
                             : pthread_cond_wait(&bell->condition, &bell->mutex);
    atomic_store(&bell->has_sleeper, false);
    pthread_mutex_unlock(&bell->mutex);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

static void ocl2c_relax_core(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Returns whether the word changed before the deadline. From `yield_from` on, any other thread may have the core. */
OCL2C_API bool ocl2c_spin_while(const atomic_uint *word, unsigned value, int64_t yield_from, int64_t deadline)
{
    for (;;) {
        for (int i = 0; i < OCL2C_SPINS_PER_CLOCK_READ; i++) {
            if (atomic_load(word) != value)
                return true;
            ocl2c_relax_core();
        }
        int64_t now = ocl2c_now();
        if (now >= deadline)
            return false;
        if (now >= yield_from)
            sched_yield();
    }
}

/* The same, but it sleeps between looks, so it costs neither a core nor a ring. */
OCL2C_API bool ocl2c_doze_while(const atomic_uint *word, unsigned value, int64_t deadline)
{
    while (atomic_load(word) == value) {
        int64_t left = deadline - ocl2c_now();
        if (left <= 0)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = left < OCL2C_DOZE_NANOSECONDS ? left : OCL2C_DOZE_NANOSECONDS}, NULL);
    }
    return true;
}

#endif
