"""Sub-groups of a required size against a model, in groups that end with a partial one."""

import numpy as np
import ocl2c
import pytest

GROUP, GROUPS = 80, 2
VALUES = np.random.default_rng(1).integers(0, 50, GROUP * GROUPS, np.int32)


def bits(truths):
    return sum(int(truth) << lane for lane, truth in enumerate(truths)) % 2**31


# An expression of x and `lane`, and its model for a sub-group's values. The second kind is for lanes whose x is odd.
ALL_LANES = {
    "get_sub_group_size()": lambda x, lane: len(x),
    "sub_group_reduce_add(x)": lambda x, lane: x.sum(),
    "sub_group_reduce_max((float)x)": lambda x, lane: x.max(),
    "sub_group_reduce_add((half)(x & 7))": lambda x, lane: (x & 7).sum(),
    "sub_group_scan_inclusive_min((ulong)x)": lambda x, lane: x[: lane + 1].min(),
    "sub_group_scan_exclusive_add(x)": lambda x, lane: x[:lane].sum(),
    "sub_group_clustered_reduce_xor(x, 1 + (SIZE > 1))": lambda x, lane: np.bitwise_xor.reduce(x[lane & ~1 :][:2]),
    "sub_group_broadcast((int2)(1, x), 0).y": lambda x, lane: x[0],
    "sub_group_shuffle(x, x % get_sub_group_size())": lambda x, lane: x[x[lane] % len(x)],
    "sub_group_shuffle_xor(x, SIZE > 1)": lambda x, lane: x[lane ^ (len(x) > 1)],
    "sub_group_any(x > 47) + 2 * sub_group_all(x > 1)": lambda x, lane: (x > 47).any() + 2 * (x > 1).all(),
    "sub_group_ballot_bit_count((uint4)~0u) - SIZE": lambda x, lane: 0,
    "sub_group_ballot_find_msb((uint4)~0u) - SIZE": lambda x, lane: -1,
    "sub_group_ballot(x > 20).x & INT_MAX": lambda x, lane: bits(x > 20),
}
ODD_LANES = {
    "sub_group_non_uniform_reduce_add(x)": lambda x, lane: x[x % 2 == 1].sum(),
    "sub_group_non_uniform_scan_exclusive_or(x)": lambda x, lane: np.bitwise_or.reduce(x[:lane] * (x[:lane] % 2)),
    "sub_group_broadcast_first(x)": lambda x, lane: x[x % 2 == 1][0],
    "sub_group_elect()": lambda x, lane: not (x[:lane] % 2).any(),
    "sub_group_ballot_bit_count(sub_group_ballot(1))": lambda x, lane: (x % 2).sum(),
}
LINES = [f"out[{row} * n + i] = {text};" for row, text in enumerate([*ALL_LANES, *ODD_LANES])]
SOURCE = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void k(global int *out, global const int *in)
{{
    int i = get_group_id(1) * {GROUP} + get_local_linear_id(), n = {len(VALUES)}, x = in[i];
    {" ".join(LINES[: len(ALL_LANES)])}
    if (x % 2) {{ {" ".join(LINES[len(ALL_LANES) :])} }}
}}"""


@pytest.mark.parametrize("size, option", [(1, ""), (8, "--checked"), (32, ""), (64, "--scalar")])
def test_against_a_model(size, option):
    out = np.zeros((len(LINES), len(VALUES)), np.int32)
    program = ocl2c.build(SOURCE, f"--verify -cl-std=CL2.0 -DSIZE={size} {option}")
    program.k((20, 4 * GROUPS), (20, 4), out, VALUES)
    teams = [group[start : start + size] for group in VALUES.reshape(GROUPS, -1) for start in range(0, GROUP, size)]
    for got, (text, model) in zip(out, (ALL_LANES | ODD_LANES).items(), strict=True):
        want = [model(x, lane) if text in ALL_LANES or x[lane] % 2 else 0 for x in teams for lane in range(len(x))]
        assert got.tolist() == want, text


def test_intels_shuffles_and_blocks():
    source = """__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global uint *out, global uint *in)
    {
        uint2 x = intel_sub_group_block_read2(in);
        intel_sub_group_block_write2(out, (uint2)(intel_sub_group_shuffle_down(x.x, x.y, 3u),
                                                  intel_sub_group_shuffle_up(x.x, x.y, 2u)));
    }"""
    out = np.zeros(16, np.uint32)
    ocl2c.build(source).k((8,), (8,), out, np.arange(16, dtype=np.uint32))
    assert out.tolist() == [*range(3, 11), *range(6, 14)]


@pytest.mark.parametrize(
    "call, source",
    [
        ("sub_group_broadcast((half2)x, 3).y", lambda i: i // 8 * 8 + 3),
        ("sub_group_shuffle_xor(x, 1)", lambda i: i ^ 1),
        ("work_group_broadcast(x, 5)", lambda i: i // 16 * 16 + 5),
    ],
)
def test_a_half_that_is_only_moved_keeps_its_bits(call, source):
    text = f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    __attribute__((intel_reqd_sub_group_size(8))) kernel void k(global half *data)
    {{ half x = data[get_global_id(0)]; data[get_global_id(0)] = {call}; }}"""
    signalling = np.arange(0x7C01, 0x7C21, dtype=np.uint16)
    data = signalling.copy()
    ocl2c.build(text, "-cl-std=CL3.0").k((32,), (16,), data.view(np.float16))
    assert data.tolist() == signalling[source(np.arange(32))].tolist()
