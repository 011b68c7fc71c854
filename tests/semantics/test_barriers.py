"""What work-items carry across barriers, and what becomes of it when they leave early."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

SOURCE = r"""
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
kernel void set_before_jump(global int *out, int total, int rounds) {
    local int tile[16];
    int g = get_global_id(0), sum = 0;
    for (int r = 0; r < rounds; r++) {
        int first;
        if (g + 32 * r < total) {
            tile[get_local_id(0)] = g + r;
            SYNC;
            first = tile[0];
        } else {
            sum = -sum;
            break;
        }
        SYNC;
        sum += first;
    }
    out[g] = sum;
}
/* Those that return hold a stale `found`, and run after those that set it. */
kernel void stale_in_later_gang(global int *out, global const int *in, int stay) {
    int l = get_local_id(0), found = -1;
    for (int r = 0;; r++) {
        SYNC;
        if (l < stay) {
            found = in[r];
            break;
        }
        if (in[r + l] >= 0)
            return;
    }
    SYNC;
    out[l] = found;
}
kernel void watch_counter(global int *before, global int *after) {
    volatile local int count;
    if (get_local_id(0) == 0)
        count = 0;
    SYNC;
    atomic_inc(&count);
    int seen = before[get_local_id(0)] = count;
    SYNC;
    after[get_local_id(0)] = seen;
}
kernel void no_parameters(void) {
    for (int r = 0; r < 100; r++) {
        SYNC;
        if (get_global_id(0) / 4 == r)
            return;
    }
    printf("never\n");
}
kernel void count_in_rows(global const int *in, global int *out, int row, int layer) {
    int x = get_global_id(0), count[4] = {0, 0, 0, 0};
    SYNC;
    count[in[x]] += 1;
    SYNC;
    if (get_local_id(1) == row && get_local_id(2) == layer)
        out[x] = count[in[x]];
}
/* The guard becomes a bound, and then nothing names y; but each row still has a sum of its own. */
kernel void same_sum_in_rows(global const int *in, global int *out, int rounds) {
    int x = get_global_id(0), sum = 0;
    if (get_global_id(1) < 1)
        return;
    for (int k = 0; k < rounds; k++)
        sum += in[k * 256 + x];
    out[x] = sum;
}
"""


def test_a_uniform_value_survives_when_the_whole_group_jumps(program):
    out = np.zeros(32, np.int32)
    program.set_before_jump((32,), (16,), out, 112, 5)
    same(out, np.repeat([-(0 + 1 + 2 + 3), -(16 + 17 + 18)], 16))


def test_only_those_that_need_a_uniform_value_hand_it_on(program):
    out = np.zeros(128, np.int32)
    program.stale_in_later_gang((128,), (128,), out, np.arange(7, 207, dtype=np.int32), 3)
    same(out, [7] * 3 + [0] * 125)


def test_each_keeps_what_it_saw_of_a_changing_counter(program):
    before, after = np.zeros((2, 128), np.int32)
    program.watch_counter((128,), (128,), before, after)
    assert before.min() > 0
    same(after, before)


def test_return_ends_a_kernel_without_parameters(program, capfd):
    program.no_parameters((8,), (4,))
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(("row", "layer"), [(0, 0), (3, 0), (1, 1)])
def test_each_row_and_layer_has_its_own_private_array(program, row, layer):
    out = np.zeros(16, np.int32)
    program.count_in_rows((16, 4, 2), (16, 4, 2), np.arange(16, dtype=np.int32) % 4, out, row, layer)
    same(out, 1)


def test_rows_that_a_guard_bounds_keep_their_own_variables(program):
    data, out = np.arange(100 * 256, dtype=np.int32), np.zeros(256, np.int32)
    program.same_sum_in_rows((256, 5), None, data, out, 100)
    same(out, data.reshape(100, 256).sum(axis=0))
