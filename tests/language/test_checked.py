"""--checked reports each kind of fault, and nothing else."""

import re

import numpy as np
import ocl2c
import pytest

ITEMS = 16

# Work-item 5 has i + shift as its `at`. Each body is right for a shift of 0, and faulty for the shift given.
FAULTS = {
    "past_end": ("out[at] = 1;", 11, "writes out[16], but the length of 'out' is 16"),
    "before_start": ("out[i] = in[at];", -6, "reads in[-1], but the length of 'in' is 16"),
    "far_away": ("out[i] = in[(long)(at - i) << 40];", 1, "reads in[1099511627776]"),
    "straddling": ("out[i] = vload2(0, (global const short *)in + at).y;", 26, "reads in[16]"),
    "atomic": ("atomic_inc(out + at);", 20, "writes out[25]"),
    "in_helper": ("out[i] = fetch(in + 1, at - 1);", 11, "reads in[16]"),
    "walking": ("global int *p = out; for (int k = 0; k < at; k++) p++; *p = 1;", 11, "writes out[16]"),
    "chosen": ("out[i] = (i & 1 ? in : out)[at];", 11, "reads in[16]"),
    "private_array": ("int own[16] = {0}; own[at] = 1; out[i] = own[in[i]];", 11, "writes own[16]"),
    "constant_index": ("int own[2] = {0}; out[i] = at != i ? own[2] : 0;", 1, "reads own[2]"),
    "local_array": ("local int tile[16]; tile[at] = i; out[i] = tile[i];", 12, "writes tile[17]"),
    "local_argument": ("spare[at] = i; out[i] = spare[i];", 11, "writes spare[16], but the length of 'spare' is 16"),
    "constant_table": ("out[i] = table[at];", -9, "reads table[-4]"),
    "null": ("global int *p = at == i ? out : 0; p[i] = 1;", 1, "writes NULL["),
    "stored_pointer": (
        "global int *ends[] = {out + 16, out - 100}; ends[in[i] & 1][(in[i] & 1 ? 100 : -16) + at] = 1;",
        1 << 28,
        "writes through a pointer that lies outside every buffer and variable",
    ),
    "through_built_in": ("float whole[16]; out[i] = fract(1.5f, whole + at) + whole[i];", 11, "writes whole[16]"),
}

MISSED_BARRIERS = {
    "branch": ("if (at == i) barrier(CLK_LOCAL_MEM_FENCE);", 15),
    "early_return": ("if (at != i) return; barrier(CLK_LOCAL_MEM_FENCE);", 15),
    "extra_round": ("for (int k = -1; k < at - i; k++) barrier(CLK_LOCAL_MEM_FENCE);", 1),
}

PRELUDE = "constant int table[16] = {1, 2}; int fetch(global const int *p, int k) { return p[k]; }\n"
BODIES = {name: case[0] for name, case in (FAULTS | MISSED_BARRIERS).items()}
SOURCE = PRELUDE + "".join(
    f"kernel void {name}(global const int *in, global int *out, local int *spare, int shift) {{ "
    f"int i = get_global_id(0), at = i + (i == 5) * shift; {body} }}\n"
    for name, body in BODIES.items()
)


@pytest.fixture(scope="module")
def program():
    return ocl2c.build(SOURCE, options="-w", checked=True)


def launch(program, name, shift):
    out = np.zeros(ITEMS, np.int32)
    program[name]((ITEMS,), (ITEMS,), np.arange(ITEMS, dtype=np.int32), out, ocl2c.LocalMemory(4 * ITEMS), shift)
    return out


def line_of(name):
    return 1 if name == "in_helper" else 2 + list(BODIES).index(name)


@pytest.mark.parametrize("name", FAULTS)
def test_access_out_of_bounds(program, name):
    _, shift, message = FAULTS[name]
    with pytest.raises(ocl2c.CheckError, match=re.escape(f":{line_of(name)}: work-item (5, 0, 0) {message}")):
        launch(program, name, shift)


@pytest.mark.parametrize("name", MISSED_BARRIERS)
def test_missed_barrier(program, name):
    arrivals = MISSED_BARRIERS[name][1]
    with pytest.raises(ocl2c.CheckError, match=f":{line_of(name)}: .* barrier that only {arrivals} of its group's 16"):
        launch(program, name, 1)


def test_right_kernels_give_what_they_give_unchecked(program):
    unchecked = ocl2c.build(SOURCE, options="-w")
    for name in BODIES:
        assert launch(program, name, 0).tolist() == launch(unchecked, name, 0).tolist(), name


def test_faulty_write_does_not_happen(program):
    memory = np.zeros(2 * ITEMS, np.int32)
    with pytest.raises(ocl2c.CheckError):
        program.past_end((ITEMS,), None, memory[:ITEMS], memory[:ITEMS], ocl2c.LocalMemory(4), 11)
    assert not memory[ITEMS:].any()


def test_images_and_group_functions_are_no_faults():
    source = """kernel void k(read_only image2d_t picture, global float *out) {
        int i = get_global_id(0);
        out[i] = work_group_reduce_add(read_imagef(picture, CLK_ADDRESS_CLAMP, (int2)(i - 1, 0)).x);
    }"""
    out, picture = np.zeros(4, np.float32), ocl2c.Image(np.float32([[1, 2]]), "R", "FLOAT")
    ocl2c.build(source, options="-cl-std=CL2.0", checked=True).k((4,), (4,), picture, out)
    assert out.tolist() == [3] * 4
