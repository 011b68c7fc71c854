"""Work-items that wait for each other make progress, on any number of threads."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

# How each takes and releases `lock`.
LOCKS = {
    "by_or": ("while (atomic_or(lock, 1)) {}", "atomic_and(lock, 0);"),
    "by_exchange": ("while (atomic_xchg(lock, 1)) {}", "atomic_xchg(lock, 0);"),
    "by_swap": ("while (atomic_cmpxchg(lock, 0, 1)) {}", "*lock = 0;"),
    "by_max": ("while (atomic_max(lock, 1)) {}", "atomic_min(lock, 0);"),
    "by_increment": ("while (atomic_inc(lock) > 0) {}", "atomic_xchg(lock, 0);"),
    "by_semaphore": ("while (atomic_inc(lock) >= 1) { atomic_dec(lock); while (*lock) {} }", "atomic_dec(lock);"),
    "by_ticket": (
        "int ticket = atomic_inc(lock); while (atomic_add(lock + 1, 0) != ticket) {}",
        "atomic_inc(lock + 1);",
    ),
    "by_flag": ("for (bool held = false; !held;) if (!atomic_or(lock, 1)) held = true;", "atomic_and(lock, 0);"),
    "by_goto": ("again: if (atomic_or(lock, 1)) goto again;", "atomic_and(lock, 0);"),
    "by_many_tries": ("for (long t = 0; t < LONG_MAX; t++) if (!atomic_or(lock, 1)) break;", "atomic_and(lock, 0);"),
    "by_c11": (
        "while (atomic_flag_test_and_set((volatile global atomic_flag *)lock)) {}",
        "atomic_flag_clear((volatile global atomic_flag *)lock);",
    ),
}

# How each waits until done[before] is set.
FLAGS = {
    "on_volatile": "while (!((volatile global int *)done)[before]) {}",
    "on_atomic": "while (!atomic_add(done + before, 0)) {}",
    "on_c11": "while (!atomic_load((volatile global atomic_int *)done + before)) {}",
    "on_fence": "int spins = 0; while (!done[before] && ++spins) mem_fence(CLK_GLOBAL_MEM_FENCE);",
    "on_plain_load": "while (!done[before]) {}",
}

SOURCE = (
    """
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
uint mixed(uint x) { for (int r = 0; r < 200; r++) x = (x ^ x >> 7) * 40503u + 1; return x; }
kernel void number_under_lock(volatile global int *lock, global int *counter, global int *out) {
    while (atomic_xchg(lock, 1)) {}
    int mine = *counter;
    *counter = mine + 1;
    atomic_xchg(lock, 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = mine;
}
kernel void leave_under_lock(volatile global int *lock, global int *counter, int rounds) {
    for (int r = 0;; r++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        while (atomic_xchg(lock, 1)) {}
        if (r == rounds) {
            atomic_xchg(lock, 0);
            break;
        }
        *counter += 1;
        atomic_xchg(lock, 0);
    }
}
kernel void return_under_lock(volatile global int *lock, global int *counter, int rounds) {
    while (atomic_xchg(lock, 1)) {}
    int more = rounds * 2;
    if (rounds < 0) {
        atomic_xchg(lock, 0);
        return;
    }
    if (rounds > 1) {
        *counter += rounds;
        atomic_xchg(lock, 0);
        barrier(CLK_GLOBAL_MEM_FENCE);
    } else {
        atomic_xchg(lock, 0);
    }
    atomic_add(lock + 1, more);
}
kernel void lock_in_branch(volatile global int *lock, global int *counter, int rounds) {
    if (rounds > 1) {
        if (rounds == 9)
            return;
        while (atomic_xchg(lock, 1)) {}
    }
    *counter += rounds;
    atomic_xchg(lock, 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
}
kernel void carry_past_lock(volatile global int *lock, global int *counter, global const int *in, global int *out) {
    if (get_global_id(0) >= 60)
        return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    int shared = in[0];
    while (atomic_xchg(lock, 1)) {}
    *counter += 1;
    atomic_xchg(lock, 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = shared;
}
kernel void chain_groups(global int *totals, volatile global int *done) {
    local int before;
    int g = get_group_id(0);
    if (get_local_id(0) == 0) {
        while (g && !done[g - 1]) {}
        FENCE;
        before = g ? totals[g * get_local_size(0) - 1] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[get_global_id(0)] = before + get_local_id(0) + 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    FENCE;
    if (get_local_id(0) == 0)
        done[g] = 1;
}
/* Lanes would suit the second dimension, and the loop would suit strips. */
kernel void chain_columns(global const int *in, global int *out, volatile global int *done, int rounds) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    int i = y * width + x, sum = 0;
    while (i && !done[i - 1]) {}
    for (int k = 0; k < rounds; k++)
        sum += in[(k * width + x) * height + y];
    out[x * height + y] = sum;
    done[i] = 1;
}
"""
    + "".join(
        f"""kernel void {name}(volatile global int *lock, global uint *sum) {{
            uint x = mixed(get_global_id(0));
            {take} FENCE; *sum += x; FENCE; {release}
        }}"""
        for name, (take, release) in LOCKS.items()
    )
    + "".join(
        f"""kernel void {name}(global int *done, global uint *sums) {{
            int i = get_global_id(0), before = i - 1;
            uint x = mixed(i);
            if (i) {{ {wait} x += sums[before]; }}
            sums[i] = x;
            FENCE;
            atomic_xchg(done + i, 1);
        }}"""
        for name, wait in FLAGS.items()
    )
)

on_threads = pytest.mark.parametrize("threads", [1, 2])


def mixed(count):
    x = np.arange(count, dtype=np.uint32)
    for _ in range(200):
        x = (x ^ x >> 7) * np.uint32(40503) + np.uint32(1)
    return x


@on_threads
@pytest.mark.parametrize("name", LOCKS)
def test_a_lock_lets_one_in_at_a_time(program, name, threads):
    total = np.zeros(1, np.uint32)
    program[name]((111,), (37,), np.zeros(2, np.int32), total, threads=threads)
    same(total, mixed(111).sum(dtype=np.uint32))


@on_threads
@pytest.mark.parametrize("name", FLAGS)
def test_a_work_item_gets_the_flag_of_the_one_before(program, name, threads):
    sums = np.zeros(1000, np.uint32)
    program[name]((1000,), None, np.zeros(1000, np.int32), sums, threads=threads)
    same(sums, mixed(1000).cumsum(dtype=np.uint32))


@on_threads
def test_what_is_read_under_a_lock_differs_between_work_items(program, threads):
    out = np.zeros(128, np.int32)
    program.number_under_lock((128,), (32,), np.zeros(1, np.int32), np.zeros(1, np.int32), out, threads=threads)
    same(np.sort(out), np.arange(128))


@pytest.mark.parametrize("name", ["leave_under_lock", "return_under_lock", "lock_in_branch"])
def test_a_uniform_jump_does_not_part_a_lock_from_its_release(program, name):
    counter = np.zeros(1, np.int32)
    program[name]((64,), (32,), np.zeros(2, np.int32), counter, 3, threads=1)
    same(counter, 3 * 64)


def test_a_uniform_value_crosses_a_region_that_waits_and_parks(program):
    counter, out = np.zeros(1, np.int32), np.zeros(64, np.int32)
    program.carry_past_lock((64,), (32,), np.zeros(1, np.int32), counter, np.int32([7]), out)
    same(counter, 60)
    same(out, [7] * 60 + [0] * 4)


@on_threads
def test_a_group_gets_the_flag_of_the_one_before(program, threads):
    totals = np.zeros(64 * 50, np.int32)
    program.chain_groups((64 * 50,), (64,), totals, np.zeros(50, np.int32), threads=threads)
    same(totals, np.arange(64 * 50) + 1)


@on_threads
@pytest.mark.parametrize("width", [20, 514])
def test_work_items_run_in_the_order_of_their_ids(program, width, threads):
    data, out = np.arange(70 * width * 12, dtype=np.int32).reshape(70, -1), np.zeros(width * 12, np.int32)
    program.chain_columns((width, 12), None, data, out, np.zeros(width * 12, np.int32), 70, threads=threads)
    same(out, data.sum(axis=0))
