"""From Python, a bad source or launch raises an exception that says why, and the process goes on."""

import numpy as np
import ocl2c
import pytest
from test_sources import REFUSED

SOURCE = """
kernel void fill(global int *a) { a[get_global_id(0)] = 1; }
kernel void last(global ulong *a) { if (get_global_id(0) >= a[0]) a[1 + get_global_id(0) - a[0]] = get_global_id(0); }
__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void fixed(global int *a) { a[get_global_id(1) * 4 + get_global_id(0)] = get_local_size(0); }
kernel void shares(global int *a, local int *b) { b[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[0] = b[0]; }
kernel void hoards(global int *a) {
    int b[1 << 22];
    b[a[0]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[1 + get_global_id(0)] = b[a[0]];
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCL2C_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield ocl2c.build(SOURCE)


@pytest.mark.parametrize("case", ["syntax", "recursion", "missing include", "binary"])
def test_wrong_source_raises(program, tmp_path, case):
    source, message = REFUSED[case]
    (tmp_path / "k.cl").write_bytes(source if isinstance(source, bytes) else source.encode())
    with pytest.raises(ocl2c.BuildError, match=message):
        ocl2c.build(tmp_path / "k.cl")


@pytest.mark.parametrize("size", [(0,), (5, 0), (2**40, 2**40, 0)])
def test_empty_range_does_nothing(program, size):
    a = np.zeros(8, np.int32)
    program.fill(size, None, a)
    assert not a.any()


@pytest.mark.parametrize(("size", "offset"), [(2**32 + 3, 0), (100, 2**32 - 97), (100, 2**50)])
def test_ids_go_past_32_bits(program, size, offset):
    end = offset + size
    a = np.array([end - 6, 0, 0, 0, 0, 0, 0, 0], np.uint64)
    program.last((size,), None, a, global_offset=(offset,))
    assert a[1:].tolist() == [*range(end - 6, end), 0]


@pytest.mark.parametrize(("size", "offset"), [((2**40, 2**40), (0, 0)), ((8,), (2**64 - 4,)), ((2**64,), (0,))])
def test_range_past_size_t_is_refused(program, size, offset):
    with pytest.raises(ValueError, match="2..63|work-items"):
        program.fill(size, None, None, global_offset=offset)


def test_required_size_is_enforced_and_is_the_default(program):
    a = np.zeros(8, np.int32)
    with pytest.raises(ValueError, match=r"reqd_work_group_size\(4, 2, 1\)"):
        program.fixed((4, 2), (2, 2), a)
    with pytest.raises(ValueError, match="divide"):
        program.fixed((3, 2), None, a)
    assert not a.any()
    program.fixed((4, 2), None, a)
    assert (a == 4).all()


@pytest.mark.parametrize("size", [2**30, 2**62])
def test_too_much_local_memory_is_refused(program, size):
    a = np.zeros(1, np.int32)
    with pytest.raises(MemoryError, match="local memory.*limit"):
        program.shares((1,), (1,), a, ocl2c.LocalMemory(size))
    program.shares((1,), (1,), a, ocl2c.LocalMemory(4))
    assert a[0] == 1


def test_too_much_private_memory_is_refused(program):
    with pytest.raises(MemoryError, match="private memory.*limit"):
        program.hoards((4096,), (4096,), np.zeros(4097, np.int32))
