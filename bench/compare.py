"""Times the suites on ocl2c and its peers, checks every result against NumPy, and prints the ratios.

Each workload becomes a launch description for `ocl2c bench`. Every runtime works in place on host memory, so no copy
counts against a peer. A time is the best launch of all rounds; the last column is ocl2c's speed over the fastest peer.
"""

import argparse
import sys
from pathlib import Path

import chart
from peers import add_peer_options, chosen_peers
from results import Results, describe_machine, speed_up
from suites import CASES, SUITES
from timing import Seconds, time_case


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_peer_options(parser)
    parser.add_argument("--only", nargs="+", choices=[*SUITES, *CASES], metavar="NAME", help="suites or kernels")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), default=3, metavar="N")
    parser.add_argument("--mean", type=float, default=0, help="fail if a suite's geometric mean is below this")
    parser.add_argument("--worst", type=float, default=0, help="fail if any kernel is below this ratio")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the results")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw them as SVG")
    return parser.parse_args()


def print_row(name: str, row: Seconds) -> None:
    cells = [f"{seconds * 1e3:10.3f}" if seconds else f"{'FAILED':>10}" for seconds in row.values()]
    ratio = speed_up(row)
    print(f"{name:18}{''.join(cells)}" + (f"{ratio:10.2f}" if ratio else ""), flush=True)


def summarise(results: Results, suite: str, options: argparse.Namespace) -> bool:
    """Prints a line, and returns whether the suite holds to the options' bounds."""
    rows, ratios = results.seconds[suite], results.speed_ups(suite)
    right = sum(bool(row["ocl2c"]) for row in rows.values())
    if not ratios:
        print(f"{suite}: {right} of {len(rows)} right; nothing to compare with")
        return False
    mean, worst = results.mean_speed_up(suite), min(ratios, key=ratios.__getitem__)
    print(
        f"{suite}: {right} of {len(rows)} right; geometric mean {mean:.2f}x the fastest peer; "
        f"worst {ratios[worst]:.2f}x ({worst})"
    )
    return bool(right == len(rows) and mean >= options.mean and ratios[worst] >= options.worst)


def main() -> int:
    options = parse_options()
    peers, results = chosen_peers(options), Results({}, [], {})
    print(f"{'ms':18}" + "".join(f"{column:>10}" for column in ["ocl2c", *peers, "speed-up"]))
    for case in CASES.values():
        if not options.only or case.suite in options.only or case.name in options.only:
            row, results.runtimes = time_case(case, peers, options.rounds)
            results.seconds.setdefault(case.suite, {})[case.name] = row
            print_row(case.name, row)
    results.machine = describe_machine(results.runtimes)
    holds = [summarise(results, suite, options) for suite in results.seconds]
    if options.json:
        results.save(options.json)
    if options.chart:
        chart.draw(results, options.chart)
    return 0 if all(holds) else 1


if __name__ == "__main__":
    sys.exit(main())
