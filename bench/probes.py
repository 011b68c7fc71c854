"""Measurements of what a Python user waits for. Each runs in a process of its own and prints JSON.

probes.py launch ocl2c|opencl          seconds for a launch of 64 work-items
probes.py bandwidth KERNEL [SIDE]      bytes a second for the kernel, and for a plain loop over as many bytes
probes.py threads KERNEL               what a second thread gains for the kernel, and for a plain loop
probes.py first ocl2c|opencl KERNEL    seconds from source to first result, and the programs that were started
probes.py blas N                       seconds for NumPy's product of two N x N matrices
"""

import ctypes
import importlib
import json
import math
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from core.core_workloads import fdtd
from suites import CASES
from workloads import Local, Workload

SECONDS_PER_CALL, SECONDS_PER_TURN = 3, 0.03

Launch = Callable[..., None]
Builder = Callable[[str, str], Launch]  # from a source and a kernel's name


def on_ocl2c(work: Workload) -> Builder:
    import ocl2c

    args = [ocl2c.LocalMemory(value.nbytes) if isinstance(value, Local) else value for value in work.args]
    return lambda source, name: partial(ocl2c.build(source)[name], work.global_size, work.local_size, *args)


def on_opencl(work: Workload) -> Builder:
    """The context and the buffers, which use the arrays in place, are made before any timing."""
    cl: Any = importlib.import_module("pyopencl")
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)

    def argument(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=value)
        return cl.LocalMemory(value.nbytes) if isinstance(value, Local) else value

    args = [argument(value) for value in work.args]

    def build(source: str, name: str) -> Launch:
        kernel = cl.Kernel(cl.Program(context, source).build(), name)

        def launch() -> None:
            kernel(queue, work.global_size, work.local_size, *args)
            queue.finish()

        return launch

    return build


RUNTIMES = {"ocl2c": on_ocl2c, "opencl": on_opencl}


def launch_cost(runtime: str) -> float:
    x, y = np.zeros((2, 64), np.float32)
    work = Workload((64,), None, [x, y, np.float32(2)], 1, lambda: y)
    launch = RUNTIMES[runtime](work)(CASES["saxpy"].source.read_text(), "saxpy")
    return min(timeit.repeat(launch, number=1000, repeat=10)) / 1000


def baselines() -> ctypes.CDLL:
    """Built with `cc`, like the Python package, so that both use one OpenMP library."""
    with tempfile.NamedTemporaryFile(suffix=".so") as library:
        source = Path(__file__).with_name("baselines.c")
        subprocess.check_call(
            ["cc", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", source, "-o", library.name]
        )
        return ctypes.CDLL(library.name)


def best_in_turns(*calls: Callable[[], object]) -> list[float]:
    """Each call's best seconds. They take short turns, so that all meet the machine in the same state."""
    best = [math.inf] * len(calls)
    end = time.perf_counter() + SECONDS_PER_CALL * len(calls)
    while time.perf_counter() < end:
        for number, call in enumerate(calls):
            turn_end = time.perf_counter() + SECONDS_PER_TURN
            while time.perf_counter() < turn_end:
                best[number] = min(best[number], timeit.timeit(call, number=1))
    return best


def bandwidth(name: str, side: str = "") -> tuple[float, float]:
    """Both kernels read all their arrays and write half of them, as the loop does. fdtd skips its last planes."""
    work = fdtd(np.random.default_rng(1), int(side)) if side else CASES[name].workload()
    size = sum(value.nbytes for value in work.args if isinstance(value, np.ndarray))
    touched = math.prod(1 - (name == "fdtd") / length for length in work.global_size)
    x, y = np.ones((2, size // 8), np.float32)
    ours, plain = best_in_turns(
        on_ocl2c(work)(CASES[name].source.read_text(), name),
        partial(baselines().stream, x.ctypes, y.ctypes, ctypes.c_size_t(len(x))),
    )
    return 1.5 * size * touched / ours, 1.5 * size / plain


def thread_gains(name: str) -> tuple[float, float]:
    launch = on_ocl2c(CASES[name].workload())(CASES[name].source.read_text(), name)
    compute = baselines().compute
    # A longer call is less likely to find both cores undisturbed, so the loop takes as long as the launch.
    launch_seconds, loop_seconds = (min(timeit.repeat(call, number=1)) for call in (launch, partial(compute, 10000, 2)))
    loop = partial(compute, int(10000 * launch_seconds / loop_seconds))
    one, two, plain_one, plain_two = best_in_turns(
        partial(launch, threads=1), partial(launch, threads=2), partial(loop, 1), partial(loop, 2)
    )
    return one / two, plain_one / plain_two


def first_result(runtime: str, name: str) -> tuple[float, int]:
    build, source = RUNTIMES[runtime](CASES[name].workload()), CASES[name].source.read_text()
    events: list[str] = []
    sys.addaudithook(lambda event, _: events.append(event))
    start = time.perf_counter()
    build(source, name)()
    return time.perf_counter() - start, events.count("subprocess.Popen")


def blas_product(size: str) -> float:
    a, b, c = np.random.default_rng(1).random((3, int(size), int(size)), np.float32)
    seconds = min(timeit.repeat(lambda: np.matmul(a, b, out=c), number=1, repeat=20))
    with open("/proc/self/maps", encoding="utf-8") as libraries:
        if "openblas" not in libraries.read():
            sys.exit("this NumPy does not use OpenBLAS; run with the Python that setup-peers installs")
    return seconds


PROBES: dict[str, Callable[..., object]] = {
    "launch": launch_cost,
    "bandwidth": bandwidth,
    "threads": thread_gains,
    "first": first_result,
    "blas": blas_product,
}

if __name__ == "__main__":
    print(json.dumps(PROBES[sys.argv[1]](*sys.argv[2:])))
