#!/usr/bin/env python3
"""Runs random kernels on ocl2c's vector path, its scalar path and PoCL or Oclgrind, and shrinks those that differ."""

import argparse
import itertools
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from comparison import comparing
from configurations import optimisations

PROGRAMS_PER_PROCESS = 5  # after that many, the children start afresh, as they keep every program that they load


def programs(seeds, batch):
    """Each program's number and seeds. Even and odd seeds are apart, since only odd ones may need OpenCL C 2.0."""

    def number(seed):
        return seed // (2 * batch) * 2 + seed % 2

    return [(key, list(group)) for key, group in itertools.groupby(sorted(seeds, key=number), number)]


def check(options, share, names):
    with comparing(options) as comparison:
        return comparison.check(share, names)


def check_all(options, names):
    """Gives the tally, and each program's set of disabled optimisations."""
    todo = programs(range(options.first, options.first + options.count), options.batch)
    step = min(PROGRAMS_PER_PROCESS, -(-len(todo) // options.jobs))
    shares = [todo[start : start + step] for start in range(0, len(todo), step)]
    tally, disabled_sets = Counter(), []
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcomes in pool.map(check, itertools.repeat(options), shares, itertools.repeat(names)):
            for counted, disabled in outcomes:
                tally += counted
                disabled_sets.append(disabled)
            counts = ", ".join(f"{count} {what}" for what, count in sorted(tally.items()))
            print(f"{tally.total() - tally['in SIMD lanes']} kernels: {counts}", flush=True)
    return tally, disabled_sets


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="kept failures to run again, in place of new kernels")
    add("--first", type=int, default=0, help="the first kernel's seed")
    add("--count", type=int, default=5000, help="how many kernels")
    add("--batch", type=int, default=100, help="kernels per program")
    add("--jobs", type=int, default=1, help="programs at a time")
    add("--options", default="", help="more options for ocl2c, as in --options=--disable=hoist")
    add("--shrink", type=float, default=60, metavar="SECONDS", help="time spent on each failure")
    add("--keep", type=Path, default=Path("random-failures"), help="the folder for failures")
    add("--references", type=Path, metavar="FOLDER", help="keep what the references gave there, and use it again")
    add("--references-only", action="store_true", help="fill that folder, without running ocl2c")
    add("--every-optimisation", action="store_true", help="fail unless each is off once, and all are on once")
    options = parser.parse_args()
    if options.references_only and not options.references:
        parser.error("--references-only needs --references")
    return options


def main():
    options = parse_options()
    if options.files:
        with comparing(options) as comparison:
            return int("fail" in [comparison.replay(file) for file in options.files])
    names = [] if options.references_only else optimisations()
    tally, disabled_sets = check_all(options, names)
    if options.every_optimisation:
        if never_off := [name for name in names if not any(name in disabled for disabled in disabled_sets)]:
            sys.exit(f"never switched off: {', '.join(never_off)}")
        if () not in disabled_sets:
            sys.exit("no program had every optimisation on")
        print(f"each of the {len(names)} optimisations was off at least once, and one program had all on")
    return int(bool(tally["fail"] or tally["have no reference"]))


if __name__ == "__main__":
    sys.exit(main())
