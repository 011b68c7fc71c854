"""Optimisations that assume something of buffers or indices step aside where it does not hold."""

import mmap

import numpy as np
import ocl2c
import pytest
from numpy.testing import assert_array_equal as same

SOURCE = """
kernel void raise(global const uchar *from, global uchar *to) { to[get_global_id(0)] = from[get_global_id(0)] + 1; }
kernel void raise_constant(constant uchar *in, global uchar *to) { to[get_global_id(0)] = in[get_global_id(0)] + 1; }
kernel void leap(global int *marks, ulong far, int near, int rounds, int period) {
    int i = (int)get_global_id(0) % period;
    for (int round = 1; round <= rounds; round++) {
        if (i >= 0 && i < 999)
            marks[i] = round;
        i += far;
        i += near;
    }
}
kernel void shuffle_tile(global int *values, ulong origin) {
    local int tile[64];
    size_t i = get_global_id(0);
    tile[i - origin] = values[i - origin];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i - origin] = *(tile + (i ^ 3) - origin);
}
kernel void chain(global int *a, global int *b, global int *c, global int *d) {
    size_t i = get_global_id(0);
    a[i] += 1;
    b[i] *= 3;
    c[i] -= 5;
    d[i] *= 7;
}
kernel void window(global const uchar *ring, global uint *sums, uint start, uint width) {
    uint i = get_global_id(0), sum = 0;
    for (uint j = 0; j < width; j++)
        sum += ring[start + i + j];
    sums[i] = sum;
}
kernel void scale(global const float *settings, global float *out, int n) {
    if (get_global_id(0) < n)
        out[get_global_id(0)] *= sqrt(settings[0]);
}
"""


@pytest.fixture(scope="module")
def program():
    return ocl2c.build(SOURCE, options="--disable=scalar-choice")


@pytest.mark.parametrize("kernel", ["raise", "raise_constant"])
@pytest.mark.parametrize("in_place", [False, True])
def test_rows_of_every_length_are_raised_once(program, kernel, in_place):
    for length in range(1, 200):
        source = np.arange(200, dtype=np.uint8)
        target = source if in_place else source.copy()
        program[kernel]((length,), None, source, target)
        same(target, np.arange(200) + (np.arange(200) < length))


def test_loads_see_earlier_stores_through_another_argument(program):
    start = np.arange(100, dtype=np.int32)
    one, apart = start.copy(), np.tile(start, (4, 1))
    program.chain((100,), None, one, one, one, one)
    program.chain((100,), None, *apart)
    same(one, ((start + 1) * 3 - 5) * 7)
    same(apart, [start + 1, start * 3, start - 5, start * 7])


def test_a_shared_load_is_made_only_if_some_work_item_makes_it(program):
    out = np.ones(100, np.float32)
    program.scale((100,), None, None, out, 0)
    program.scale((100,), None, np.float32([9]), out, 40)
    same(out, [3] * 40 + [1] * 60)


@pytest.mark.parametrize("size", [2**31 - 1, 2**32])
def test_a_uint_index_wraps_round_a_buffer_that_is_large_enough(program, size):
    ring = np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), np.uint8)  # only the pages that it touches are real
    places = (size - 70 + np.arange(150)) % 2**32 if size == 2**32 else np.arange(size - 150, size)
    ring[places] = np.arange(150)
    sums = np.zeros(128, np.uint32)
    program.window((128,), None, ring, sums, int(places[0]), 20)
    same(sums, np.arange(128) * 20 + 190)


def test_a_counter_wraps_where_one_of_its_steps_may(program):
    marks = np.zeros(999, np.int32)
    program.leap((64,), None, marks, 2**31, 64, 4, 1000)
    same(marks, [1] * 64 + [0] * 64 + [3] * 64 + [0] * 807)


def test_a_local_pointer_may_stray_far_and_come_back(program):
    values = np.arange(64, dtype=np.int32)
    program.shuffle_tile((64,), (64,), values, 2**33, global_offset=(2**33,))
    same(values, np.arange(64) ^ 3)
