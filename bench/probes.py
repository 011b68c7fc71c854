"""Measurements of what a Python user waits for. Each runs in a process of its own and prints JSON.

probes.py launch ocl2c|opencl          seconds for a launch of 64 work-items
probes.py repeat KERNEL                seconds for the best of many launches on the same arrays
probes.py first ocl2c|opencl KERNEL    seconds from source to first result, and the programs that were started
probes.py blas N                       seconds for NumPy's product of two N x N matrices
"""

import importlib
import json
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from suites import CASES
from workloads import Local, Workload

Launch = Callable[[], None]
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


def repeated_launch(name: str) -> float:
    launch = on_ocl2c(CASES[name].workload())(CASES[name].source.read_text(), name)
    return min(timeit.repeat(launch, number=1, repeat=200))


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
    "repeat": repeated_launch,
    "first": first_result,
    "blas": blas_product,
}

if __name__ == "__main__":
    print(json.dumps(PROBES[sys.argv[1]](*sys.argv[2:])))
