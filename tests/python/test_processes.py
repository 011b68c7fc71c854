"""Threads, child processes and very large arrays."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ocl2c
import pytest

SOURCE = """
kernel void squares(global long *out) { long i = get_global_id(0); out[i] = i * i; }
kernel void increment(global ushort *values) { values[get_global_id(0)] += 1 + (get_global_id(0) >> 31); }
kernel void wait_for_reply(volatile global int *flags) {
    atomic_xchg(&flags[0], 1);
    for (long turn = 0; turn < 4000000000L && !atomic_or(&flags[1], 0); turn++) {}
    flags[2] = atomic_or(&flags[1], 0);
}
"""


@pytest.fixture(scope="module")
def program():
    return ocl2c.build(SOURCE)


def squares_are_right(kernel):
    out = np.zeros(1 << 20, np.int64)
    kernel(out.shape, None, out, threads=2)
    return np.array_equal(out, np.arange(out.size) ** 2)


def test_python_runs_while_a_kernel_does(program):
    flags = np.zeros(3, np.int32)
    thread = threading.Thread(target=program.wait_for_reply, args=((1,), None, flags))
    thread.start()
    while thread.is_alive() and not flags[0]:
        thread.join(0.001)
    flags[1] = 1
    thread.join()
    assert flags[2] == 1


def test_threads_launch_at_once(program):
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(squares_are_right, [program.squares] * 8))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_launch_after_the_parent_used_its_threads(program, method):
    assert squares_are_right(program.squares)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert all(pool.map_async(squares_are_right, [program.squares] * 2).get(120))
    assert squares_are_right(program.squares)


def python_command(script):
    return [sys.executable, "-c", f"import ocl2c, numpy as np\nsource = {SOURCE!r}\n{script}"]


def test_eight_processes_build_at_once(empty_cache):
    command = python_command(
        "print('ready', flush=True); input()\n"
        "out = np.zeros(100, np.int64); ocl2c.build(source).squares((100,), None, out); print(out.sum())"
    )
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 8
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [process.communicate()[0] for process in processes] == ["328350\n"] * 8
    entries = sorted(empty_cache.iterdir())
    ocl2c.build(SOURCE)
    assert entries == sorted(empty_cache.iterdir())


def test_four_gigabytes_run_in_place():
    command = python_command(
        "from resource import RUSAGE_SELF, getrusage\n"
        "program, values = ocl2c.build(source), np.full(2**31 + 1001, 5, np.uint16)\n"
        "before = getrusage(RUSAGE_SELF).ru_maxrss\n"
        "program.increment(values.shape, None, values)\n"
        "print(getrusage(RUSAGE_SELF).ru_maxrss / before - 1)\n"
        "for part in np.split(values, [2**31]): print(part.min(), part.max())"
    )
    growth, *extremes = subprocess.check_output(command, text=True).splitlines()
    assert float(growth) < 0.01
    assert extremes == ["6 6", "7 7"]
