"""Measures ocl2c against what the machine allows: BLAS, memory, threads, and the cost of a launch and of a first build.

Each line ends with a ratio and its goal. The status is 1 if any goal is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from peers import SYSTEM_POCL, Peers, add_peer_options, chosen_peers, pyopencl_environment
from suites import CASES, SUITES
from timing import time_case

HERE = Path(__file__).resolve().parent
ROUNDS = 3
COMPUTE_BOUND = ["nbody", "mandelbrot", "black_scholes", "hash_rounds", "nelder_mead", "point_in_mesh", "matmul_naive"]


class Finding(NamedTuple):
    text: str
    ratio: float
    goal: float  # the least ratio that will do


def kernel_seconds(name: str) -> float:
    seconds = time_case(CASES[name], {}, ROUNDS)[0]["ocl2c"]
    if not seconds:
        raise SystemExit(f"{name} failed")
    return seconds


def probe(*arguments: str, environment: dict[str, str] | None = None) -> Any:
    return json.loads(subprocess.check_output([sys.executable, HERE / "probes.py", *arguments], env=environment))


def blas(_peers: Peers) -> Iterator[Finding]:
    n = CASES["matmul_naive"].workload().global_size[0]
    ours, theirs = kernel_seconds("matmul_naive"), min(probe("blas", str(n)) for _ in range(ROUNDS))
    gigaflops = 2e-9 * n**3
    yield Finding(
        f"matmul_naive: {gigaflops / ours:.1f} GFLOP/s, OpenBLAS {gigaflops / theirs:.1f}", theirs / ours, 0.5
    )


def bandwidth(_peers: Peers) -> Iterator[Finding]:
    """STREAM wants arrays far larger than the cache. The suite's fdtd has 21 MB, so a grid of 170 MB runs too."""
    for label, *arguments in [("saxpy", "saxpy"), ("fdtd, 96^3", "fdtd"), ("fdtd, 192^3", "fdtd", "192")]:
        ours, plain = probe("bandwidth", *arguments)
        yield Finding(f"{label}: {ours / 1e9:.1f} GB/s, a STREAM-style loop {plain / 1e9:.1f}", ours / plain, 0.9)


def launch(peers: Peers) -> Iterator[Finding]:
    ours = probe("launch", "ocl2c")
    theirs = {name: probe("launch", "opencl", environment=pyopencl_environment(place)) for name, place in peers.items()}
    listed = ", ".join(f"{name} {seconds * 1e6:.1f}" for name, seconds in theirs.items())
    yield Finding(f"64 work-items: {ours * 1e6:.2f} us; pyopencl on {listed}", min(theirs.values()) / ours, 5)


def threads(_peers: Peers) -> Iterator[Finding]:
    """The goal is 1.8, or 90% of a plain loop's gain on a machine where that loop falls short of 1.8."""
    for name in COMPUTE_BOUND:
        ours, plain = probe("threads", name)
        text = f"{name}: 2 threads over 1; a plain OpenMP loop gains {plain:.2f}"
        yield Finding(text, ours, 1.8 if plain >= 1.8 else 0.9 * plain)


def start(_peers: Peers) -> Iterator[Finding]:
    """From source to first result in a fresh process, as medians over the core suite."""
    runs = []
    for name in (maker.__name__ for maker in SUITES["core"]):
        with tempfile.TemporaryDirectory() as cache:
            environment = dict(os.environ, OCL2C_CACHE_DIR=cache)
            (cold, _), (warm, programs) = (probe("first", "ocl2c", name, environment=environment) for _ in "12")
        pocl = probe("first", "opencl", name, environment=pyopencl_environment(SYSTEM_POCL))[0]
        runs.append((cold, warm, pocl, programs == 0))
    cold, warm, pocl, _ = map(median, zip(*runs, strict=True))
    yield Finding(f"cold start: {cold:.3f} s, the system's PoCL with its cache off {pocl:.3f}", pocl / cold, 1)
    yield Finding(f"warm start: {warm:.3f} s; builds that ran no program", sum(run[3] for run in runs) / len(runs), 1)


PARTS: dict[str, Callable[[Peers], Iterator[Finding]]] = {
    part.__name__: part for part in (blas, bandwidth, launch, threads, start)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_peer_options(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    peers, missed = chosen_peers(options), False
    for part in options.only:
        for text, ratio, goal in PARTS[part](peers):
            print(f"{text:76}{ratio:7.2f}  {'meets' if ratio >= goal else 'MISSES'} {goal:.3g}", flush=True)
            missed |= ratio < goal
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
