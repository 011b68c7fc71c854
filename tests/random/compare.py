#!/usr/bin/env python3
"""Runs random kernels on ocl2c's vector path, its scalar path and PoCL, and shrinks those that differ.

Where PoCL alone disagrees, Oclgrind decides. It also stands in for PoCL on kernels in which some work-items return
before a barrier.
"""

import argparse
import json
import os
import random
import re
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

import kernels
import launches
import numpy as np
import shrink
from runners import Child, Driver, Failure, Translated

LAUNCHES = 3
TRAPS = "-fsanitize=undefined -fsanitize-undefined-trap-on-error"
POCL = {
    "OCL_ICD_VENDORS": "pocl.icd",
    "POCL_WORK_GROUP_METHOD": "loops",
    "POCL_WORK_GROUP_SPECIALIZATION": "0",
    "POCL_MAX_PTHREAD_COUNT": "1",
}
OCLGRIND = {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "OCLGRIND_NUM_THREADS": "1"}
OCLGRIND |= {"OCLGRIND_LOG": os.devnull}


def settings(seed, options):
    """The arguments of each path's build. They vary from one program to the next."""
    rng = random.Random(seed)
    forced = ["--disable=scalar-choice"] * (rng.random() < 0.8)
    vector = rng.choice(["-O0"] * 12 + ["-O0 " + TRAPS] * 2 + ["-O2"] * 2)  # optimising would take most of the time
    vector += rng.choice(["", "", "", " -DOCL2C_REGISTER_BYTES=16", " -DOCL2C_REGISTER_BYTES=64"])
    # Without an early pass, the later ones meet shapes that it would have removed.
    forced += rng.choice([[], [], [], ["--disable=flatten,unroll"], ["--disable=split-variables,bounds,bets"]])
    forced += ["--disable=small-buffers,late-stores"] * (rng.random() < 0.3)  # or later versions would seldom run
    dialect = rng.choice([[], [], [], ["-cl-std=CL2.0"], ["-g"]])
    extra, c_flags = ["--verify", *dialect, *shlex.split(options.options)], " " + os.environ.get("OCL2C_CFLAGS", "")
    return {
        "vector": (["--explain", *forced, *extra], vector + c_flags),
        "scalar": (["--scalar", *extra], "-O0 " + TRAPS + c_flags),
        "pocl": (["-cl-opt-disable"],),
        "oclgrind": (["-cl-opt-disable"],),
    }


def difference(result, reference):
    """Says how `result` fails or departs from `reference`; nothing if it does neither."""
    if isinstance(result, Failure):
        return result
    for name, expected in {} if isinstance(reference, Failure) else reference.items():
        wrong = np.flatnonzero((result[name] != expected).any(axis=1))
        if wrong.size:
            values = f"{result[name][wrong[0]]}, not {expected[wrong[0]]}"
            return Failure("wrong", f"{wrong.size} of {len(expected)} in {name}, at {wrong[:12]}: {values}")
    return None


def first_error(failure):
    return next((line for line in failure.detail.splitlines() if "error" in line), failure.detail[-300:])


def symptom(failure):
    """What must stay the same as a failure shrinks."""
    if failure and failure.kind == "build":
        return re.sub(r"'.*'|‘.*’|\d+", "", first_error(failure).rpartition("error")[2])[:80]
    return failure and failure.kind


class Comparison:
    def __init__(self, options, cache):
        self.options, self.tally, self.symptoms = options, Counter(), Counter()
        common = {"OCL2C_CACHE_DIR": cache, "POCL_CACHE_DIR": cache, "PYOPENCL_NO_CACHE": "1"}
        self.paths = {name: Child(Translated, common) for name in ("vector", "scalar")}
        self.paths |= {"pocl": Child(Driver, common | POCL), "oclgrind": Child(Driver, common | OCLGRIND)}
        self.settings = {}

    def run(self, path, cases):
        """Builds the sources in `cases` as one program, and gives the results of each one's launches."""
        built = self.paths[path].build(list(cases), *self.settings[path]) if cases else ""
        if not isinstance(built, Failure):
            self.tally["in SIMD lanes"] += len(set(re.findall(r"(k\d+)\W* runs in SIMD lanes", built)))
            return {source: [self.paths[path].run(source, launch) for launch in cases[source]] for source in cases}
        if len(cases) == 1:
            return {source: [built] * len(cases[source]) for source in cases}
        items, half = list(cases.items()), len(cases) // 2
        return self.run(path, dict(items[:half])) | self.run(path, dict(items[half:]))

    def run_one(self, path, source, launch):
        counted, child = self.tally.copy(), self.paths[path]
        is_built = child.built == ([source], *self.settings[path])
        result = child.run(source, launch) if is_built else self.run(path, {source: [launch]})[source][0]
        self.tally = counted
        return result

    def check(self, seeds):
        self.settings = settings(seeds[0], self.options)
        grown = {kernel.source(): kernel for kernel in map(kernels.grow_kernel, seeds)}
        cases = {
            source: [launches.random_launch(grown[source], source, n) for n in range(LAUNCHES)] for source in grown
        }
        ours = {path: self.run(path, cases) for path in ("vector", "scalar")}
        stray = {source: cases[source][:1] for source in cases if grown[source].has_stray_barrier}
        theirs = self.run("pocl", {source: cases[source] for source in cases if source not in stray})
        theirs |= self.run("oclgrind", stray)
        for source, kernel in grown.items():
            references = theirs[source] + ours["scalar"][source][len(theirs[source]) :]
            verdict = self.judge(kernel, cases[source], {path: ours[path][source] for path in ours}, references)
            self.tally[verdict + " with Oclgrind in PoCL's place" * (verdict == "agree" and source in stray)] += 1

    def judge(self, kernel, tried, ours, references):
        verdict = "agree"
        for number, (launch, reference) in enumerate(zip(tried, references, strict=True)):
            vector, scalar = ours["vector"][number], ours["scalar"][number]
            if not isinstance(scalar, Failure) and difference(reference, scalar):
                verdict, reference = (
                    "agree with Oclgrind against PoCL",
                    self.run_one("oclgrind", kernel.source(), launch),
                )
                if isinstance(reference, Failure):
                    print(f"seed {kernel.seed}: no reference: {reference}", flush=True)
                    return "have no reference"
            for path, result in (("scalar", scalar), ("vector", vector)):
                if failure := difference(result, scalar if isinstance(reference, Failure) else reference):
                    self.report(kernel, launch, path, failure)
                    return "fail"
        return verdict

    def failure(self, path, source, launch):
        result = self.run_one(path, source, launch)
        return result if isinstance(result, Failure) else difference(result, self.run_one("oclgrind", source, launch))

    def report(self, kernel, launch, path, failure):
        print(f"seed {kernel.seed}, {path} path: {failure.kind}: {first_error(failure)}", flush=True)
        wanted = symptom(failure)
        self.symptoms[wanted] += 1
        if self.options.shrink and (failure.kind != "build" or self.symptoms[wanted] == 1):

            def fails(kernel, launch):
                return symptom(self.failure(path, kernel.source(), launch)) == wanted

            if failure.kind != "build":
                launch = shrink.shrink_launch(launch, lambda smaller: fails(kernel, smaller))
            kernel = shrink.shrink_kernel(kernel, lambda smaller: fails(smaller, launch), self.options.shrink)
        self.options.keep.mkdir(parents=True, exist_ok=True)
        file = self.options.keep / f"{kernel.name}.cl"
        record = {"version": 1, "path": path, "settings": self.settings[path], "launch": launch}
        file.write_text(f"// {json.dumps(record)}\n{kernels.program([kernel.source()])}")
        print(f"kept as {file}", flush=True)

    def replay(self, file):
        first, _, text = file.read_text().partition("\n")
        record = json.loads(first.removeprefix("//"))
        if record["version"] != 1:
            sys.exit(f"{file} has version {record['version']}; this script reads version 1")
        (words, c_flags), path = record["settings"], record["path"]
        self.settings = settings(0, self.options)
        self.settings[path] = (
            words + shlex.split(self.options.options),
            f"{c_flags} {os.environ.get('OCL2C_CFLAGS', '')}",
        )
        source = "".join(line for line in text.splitlines(True) if line.strip() not in kernels.SHARED_LINES)
        failure = self.failure(path, source, record["launch"])
        print(f"{file}: {f'{failure.kind}: {failure.detail}' if failure else 'agrees'}", flush=True)
        self.tally["fail" if failure else "agree"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="kept failures to run again, in place of new kernels")
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=5000, help="how many kernels")
    parser.add_argument("--batch", type=int, default=50, help="kernels per program")
    parser.add_argument("--options", default="", help="more options for ocl2c, as in --options=--disable=hoist")
    parser.add_argument("--shrink", type=float, default=120, metavar="SECONDS", help="time spent on each failure")
    parser.add_argument("--keep", type=Path, default=Path("random-failures"), help="the folder for failures")
    options = parser.parse_args()
    seeds = [] if options.files else range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as cache:
        comparison = Comparison(options, cache)
        for file in options.files:
            comparison.replay(file)
        for start in range(0, len(seeds), options.batch):
            comparison.check(seeds[start : start + options.batch])
            counts = ", ".join(f"{count} {what}" for what, count in sorted(comparison.tally.items()))
            print(f"{min(start + options.batch, len(seeds))} kernels: {counts}", flush=True)
        for child in comparison.paths.values():
            child.stop()
    return 1 if comparison.tally["fail"] or comparison.tally["have no reference"] else 0


if __name__ == "__main__":
    sys.exit(main())
