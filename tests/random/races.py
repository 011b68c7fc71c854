#!/usr/bin/env python3
"""Holds --checked=all to the random kernels: it must pass each, and with a barrier gone, find the races of Oclgrind."""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import launches
from children import Child, Failure
from configurations import COMPILERS, Configuration
from growing import grow_kernel
from references import LAUNCH_CPU_SECONDS, OCLGRIND
from runners import Driver, Translated

BATCH = 25
BARRIER = re.compile(r"barrier\(.*?\);")
STRAY_BARRIER = "barrier"  # some kernels return before one on purpose, which is a true fault


def without_a_barrier(source, seed):
    chosen = random.Random(seed).choice(list(BARRIER.finditer(source)))
    return source[: chosen.start()] + ";" + source[chosen.end() :]


class Checkers:
    def __init__(self, scratch):
        self.log = Path(scratch) / "races"
        watching = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_LOG": str(self.log), "OCLGRIND_MAX_ERRORS": str(10**9)}
        self.oclgrind = Child(Driver, OCLGRIND | watching | {"PYOPENCL_NO_CACHE": "1"}, LAUNCH_CPU_SECONDS)
        self.ours = Child(Translated, {"OCL2C_CACHE_DIR": scratch}, LAUNCH_CPU_SECONDS)

    def faults(self, cases, dialect):
        """What ocl2c says of each source; nothing if it passes."""
        configuration = Configuration(("--checked=all", dialect), (), COMPILERS[1], ("-O0",))
        results = self.ours.run_all({source: [launch] for source, launch in cases.items()}, configuration)[1]
        return {source: result.detail if isinstance(result, Failure) else "" for source, [result] in results.items()}

    def races_in_oclgrind(self, source, launch):
        start = self.log.stat().st_size if self.oclgrind.process else 0
        self.oclgrind.run_one(source, launch, False)
        with self.log.open("rb") as log:
            log.seek(start)
            return b"data race" in log.read()

    def check(self, seeds):
        """Yields a seed, a verdict and what is wrong. Odd seeds give the two checkers different sources."""
        is_odd = seeds[0] % 2
        grown = {kernel.source(): kernel for kernel in map(grow_kernel, seeds)}
        cases = {s: launches.random_launch(kernel, s, 0) | {"facts": None} for s, kernel in grown.items()}
        damaged = {}
        for source, fault in self.faults(cases, "-cl-std=CL2.0" if is_odd else "-cl-std=CL1.2").items():
            seed = grown[source].seed
            if fault and STRAY_BARRIER in fault.splitlines()[0] and "data race" not in fault.splitlines()[0]:
                yield seed, "skip a barrier", ""
                continue
            yield seed, "raise an alarm" if fault else "pass", fault
            if (
                not is_odd
                and not fault
                and BARRIER.search(source)
                and not self.races_in_oclgrind(source, cases[source])
            ):
                damaged[without_a_barrier(source, seed)] = source
        for source, fault in self.faults({s: cases[whole] for s, whole in damaged.items()}, "-cl-std=CL1.2").items():
            ours, theirs = "data race" in fault, self.races_in_oclgrind(source, cases[damaged[source]])
            finders = " and ".join(["ocl2c"] * ours + ["Oclgrind"] * theirs) or "neither"
            may_be_ordered = "volatile" in source  # a flag or a lock, past which ocl2c gives the benefit of the doubt
            verdict = f"race for {finders}{' beside flags or locks' * may_be_ordered}"
            yield grown[damaged[source]].seed, verdict, source * (theirs and not ours and not may_be_ordered)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=1000, help="how many kernels")
    options = parser.parse_args()
    seeds, tally, failures = range(options.first, options.first + options.count), Counter(), 0
    for start in range(0, len(seeds), 2 * BATCH):
        with tempfile.TemporaryDirectory() as scratch:
            checkers = Checkers(scratch)
            for share in filter(None, (seeds[start + odd : start + 2 * BATCH : 2] for odd in (0, 1))):
                for seed, verdict, problem in checkers.check(share):
                    tally[verdict] += 1
                    failures += bool(problem)
                    print(f"seed {seed}: {verdict}: {problem}\n" * bool(problem), end="", flush=True)
            checkers.ours.stop()
            checkers.oclgrind.stop()
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(tally.items())))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
