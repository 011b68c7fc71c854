/* How a caller and its pool meet.
 *
 * The caller opens a door, works, closes the door, and waits only for the threads that came in. There is no barrier, so
 * a thread that has no core misses the task instead of delaying it.
 */
#include "pool.h"

#ifdef _OPENMP

/* A door is one word: a count of tasks, the threads that the last of them asked for, and whether it is still open. */
enum {
    OCL2C_DOOR_LOCKED = 0, /* for good */
    OCL2C_DOOR_OPEN = 1,
    OCL2C_DOOR_THREAD = 2,
    OCL2C_DOOR_TASK = 4 * OCL2C_MAX_THREADS,
};

enum {
    OCL2C_EAGER_NANOSECONDS = 20000, /* an idle thread keeps its core this long, and then yields it to any taker */
    OCL2C_IDLE_SECONDS = 1,
    OCL2C_RINGS_PER_THREAD = 4,
};

static int ocl2c_door_threads(unsigned door)
{
    return (int)(door % OCL2C_DOOR_TASK / OCL2C_DOOR_THREAD);
}

/* Threads wake each other along a tree, so that the caller makes few system calls however large the pool. */
static void ocl2c_ring_children(ocl2c_pool *pool, int thread, int threads)
{
    int first = thread * OCL2C_RINGS_PER_THREAD + 1;
    for (int child = first; child < first + OCL2C_RINGS_PER_THREAD && child < threads; child++)
        ocl2c_ring(&pool->seats[child].bell);
}

/* Returns whether the task wants another turn. */
static bool ocl2c_take_turn(ocl2c_pool *pool, int thread, unsigned door, ocl2c_backoff *backoff, int64_t now)
{
    ocl2c_before_turn(backoff, now);
    ocl2c_turn turn = {.start = now > backoff->sampled_at ? now : backoff->sampled_at};
    bool wants_more = false;
    /* Either the caller sees this thread inside, or this thread sees the door closed. */
    atomic_store(&pool->seats[thread].is_inside, true);
    if (atomic_load(&pool->door) == door) {
        turn.threads = pool->task->threads;
        turn.is_chained = pool->task->is_chained;
        wants_more = pool->task->run(pool->task, thread);
        turn.awaited_since = atomic_load(&pool->awaited_since);
    }
    atomic_store(&pool->seats[thread].is_inside, false);
    turn.end = ocl2c_now();
    ocl2c_ring(&pool->seats[0].bell);
    if (turn.threads)
        ocl2c_after_turn(backoff, &turn);
    return wants_more;
}

static void ocl2c_join_task(ocl2c_pool *pool, int thread, unsigned door, ocl2c_backoff *backoff)
{
    ocl2c_ring_children(pool, thread, ocl2c_door_threads(door));
    for (bool wants_more = true; wants_more;) {
        int64_t now = ocl2c_now();
        if (now < backoff->rest_end) {
            if (ocl2c_doze_while(&pool->door, door, ocl2c_time_to_join(backoff, now)))
                return;
            now = ocl2c_now();
        }
        wants_more = ocl2c_take_turn(pool, thread, door, backoff, now);
    }
}

/* Joins tasks until the door is locked. */
OCL2C_API void ocl2c_serve(ocl2c_pool *pool, int thread)
{
    ocl2c_backoff backoff = {0};
    int64_t wanted_at = 0;
    for (unsigned door; (door = atomic_load(&pool->door)) != OCL2C_DOOR_LOCKED;) {
        if (thread < ocl2c_door_threads(door)) {
            if (door & OCL2C_DOOR_OPEN)
                ocl2c_join_task(pool, thread, door, &backoff);
            wanted_at = ocl2c_now();
        }
        int64_t bedtime = wanted_at + pool->awake_nanoseconds;
        if (!ocl2c_spin_while(&pool->door, door, wanted_at + OCL2C_EAGER_NANOSECONDS, bedtime))
            ocl2c_sleep_while(&pool->door, door, &pool->seats[thread].bell, 0);
    }
}

/* Sends the pool's threads home, unless they have a task. Returns whether the door is now locked. */
OCL2C_API bool ocl2c_lock_idle_door(ocl2c_pool *pool)
{
    ocl2c_pool_use use = OCL2C_POOL_IDLE;
    if (!atomic_compare_exchange_strong(&pool->use, &use, OCL2C_POOL_ENDED))
        return use == OCL2C_POOL_ENDED;
    atomic_store(&pool->door, OCL2C_DOOR_LOCKED);
    for (int i = 1; i < pool->size; i++)
        ocl2c_ring(&pool->seats[i].bell);
    ocl2c_ring(&pool->host_bell);
    return true;
}

/* Sleeps until the door is locked, and locks one that is not used. While a second team exists, libgomp lets the
 * program's own threads spin less, which slows its short parallel loops. */
OCL2C_API void ocl2c_watch_door(ocl2c_pool *pool)
{
    for (unsigned door; (door = atomic_load(&pool->door)) != OCL2C_DOOR_LOCKED;) {
        ocl2c_sleep_while(&pool->door, door, &pool->host_bell, OCL2C_IDLE_SECONDS);
        if (atomic_load(&pool->door) == door)
            ocl2c_lock_idle_door(pool);
    }
}

/* The caller never yields: on a busy machine, it would not get its core back for milliseconds. */
static void ocl2c_await_threads(ocl2c_pool *pool, int threads)
{
    int64_t since = 0;
    for (int i = 1; i < threads; i++) {
        const atomic_uint *is_inside = &pool->seats[i].is_inside;
        if (!atomic_load(is_inside))
            continue;
        since = since ? since : ocl2c_now();
        if (ocl2c_spin_while(is_inside, true, INT64_MAX, since + OCL2C_STALL_NANOSECONDS))
            continue;
        atomic_store(&pool->awaited_since, since);
        while (atomic_load(is_inside))
            ocl2c_sleep_while(is_inside, true, &pool->seats[0].bell, 0);
        atomic_store(&pool->awaited_since, 0);
    }
}

/* Runs the task with whichever threads join it, or returns false if the door is locked. */
OCL2C_API bool ocl2c_offer_task(ocl2c_pool *pool, ocl2c_task *task)
{
    ocl2c_pool_use use = OCL2C_POOL_IDLE;
    if (!atomic_compare_exchange_strong(&pool->use, &use, OCL2C_POOL_AT_WORK))
        return false;
    unsigned count = atomic_load(&pool->door) / OCL2C_DOOR_TASK + 1;
    unsigned closed = count * OCL2C_DOOR_TASK + (unsigned)task->threads * OCL2C_DOOR_THREAD;
    pool->task = task;
    atomic_store(&pool->door, closed | OCL2C_DOOR_OPEN);
    ocl2c_ring_children(pool, 0, task->threads);
    task->run(task, 0);
    atomic_store(&pool->door, closed);
    ocl2c_await_threads(pool, task->threads);
    atomic_store_explicit(&pool->use, OCL2C_POOL_IDLE, memory_order_release);
    return true;
}

OCL2C_API void ocl2c_create_door(ocl2c_pool *pool)
{
    atomic_init(&pool->door, OCL2C_DOOR_TASK);
    ocl2c_create_bell(&pool->host_bell);
    for (int i = 0; i < pool->size; i++) {
        atomic_init(&pool->seats[i].is_inside, false);
        ocl2c_create_bell(&pool->seats[i].bell);
    }
}

OCL2C_API void ocl2c_destroy_door(ocl2c_pool *pool)
{
    for (int i = 0; i < pool->size; i++)
        ocl2c_destroy_bell(&pool->seats[i].bell);
    ocl2c_destroy_bell(&pool->host_bell);
}

#endif
