"""Two names for one piece of memory, however the kernel hides that."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

# Each adds b[i] to a[i], n times.
ADDERS = {
    "through_constant": "(global int *a, constant int *b, int n) { REPEAT a[ID] += b[ID]; }",
    "through_const": "(global const int *a, global const int *b, int n) { REPEAT ((global int *)a)[ID] += b[ID]; }",
    "after_null_test": """(global const int *a, global const int *b, int n) {
        if (a) REPEAT ((global int *)a)[ID] += b[ID]; }""",
    "through_number": """(global const int *a, global const int *b, int n) {
        REPEAT *(global int *)((size_t)a + 4 * ID) += b[ID]; }""",
    "through_memory": """(global const int *a, global const int *b, int n) {
        global const int *both[2] = {a, b};
        REPEAT ((global int *)both[n > 99])[ID] += b[ID]; }""",
    "through_choice": """(global const int *a, constant int *b, int n) {
        global int *p = (global int *)a + ID;
        REPEAT { *p += b[ID]; p += n > 99; } }""",
    "through_generic": "(global int *a, global const int *b, int n) { REPEAT add(a + ID, b + ID); }",
    "written_out": """(global int *a, constant int *b, int n) { a[ID] += b[ID]; a[ID] += b[ID]; a[ID] += b[ID]; }""",
}

SOURCE = """
#define ID get_global_id(0)
#define REPEAT for (int j = 0; j < n; j++)
void add(int *to, const int *from) { *to += *from; }

kernel void raise_restrict(global const uchar *restrict in, global uchar *restrict out) { out[ID] = in[ID] + 1; }

global int table[80 * 128];
kernel void carry_down_table(global int *restrict out, int rounds, int on) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int r = 0; r < rounds; r++) {
        if (on)
            table[r * 128 + x + 128] = r + 1;
        sum += table[r * 128 + x] * (y + 1);
    }
    out[y * 128 + x] = sum;
}
kernel void carry_down_twin(global int *out, global const int *in, global int *twin, int rounds) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int r = 0; r < rounds; r++) {
        twin[r * 128 + x + 128] = r + 1;
        sum += in[r * 128 + x] * (y + 1);
    }
    out[y * 128 + x] = sum;
}
kernel void copy_either(global const int *a, global const int *b, global int *out, int n) {
    global const int *from[2] = {a, b};
    global int *to[2] = {out, out + 1};
    to[n][ID] = from[n][ID];
}
""" + "".join(f"kernel void {name}{text}\n" for name, text in ADDERS.items())


@pytest.mark.parametrize("name", ADDERS)
def test_a_loop_sees_its_own_stores_through_another_argument(program, name):
    start = np.arange(100, dtype=np.int32)
    one, apart = start.copy(), start.copy()
    program[name]((100,), None, one, one, 3)
    program[name]((100,), None, apart, start, 3)
    same(one, 8 * start)
    same(apart, 4 * start)


@pytest.mark.parametrize("name", ["through_const", "after_null_test", "through_number", "through_choice"])
def test_a_store_counts_as_a_write_despite_const(program, name):
    data = np.arange(8, dtype=np.int32)
    data.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        program[name]((8,), None, data, data.copy(), 1)


def test_const_stands_where_a_write_is_only_a_suspicion(program):
    data, out = np.arange(8, dtype=np.int32), np.zeros(9, np.int32)
    data.flags.writeable = False
    program.copy_either((8,), None, data, data, out, 1)
    same(out[1:], data)


def test_work_in_place_runs_once_despite_restrict(program):
    for length in range(1, 200):
        data = np.arange(200, dtype=np.uint8)
        program.raise_restrict((length,), None, data, data)
        same(data, np.arange(200) + (np.arange(200) < length))


def test_a_round_reads_what_the_one_before_stored(program):
    out, table = np.zeros(100, np.int32), np.zeros(80 * 128, np.int32)
    program.carry_down_table((100, 1), None, out, 13, 1)
    same(out, sum(range(13)))
    program.carry_down_twin((100, 1), None, out, table, table, 70)
    same(out, sum(range(70)))
