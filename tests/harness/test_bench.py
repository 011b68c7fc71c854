import csv
import json
import re

import numpy as np
from desk import POCL, SAXPY, needs_pocl

QUICK = ("--seconds", "0.002", "--json", "report.json")
COPY = "kernel copy_int\nn = 64\nglobal n\nin[n] = index\nout[n]\n"


def benchmark(desk):
    report = json.loads((desk.folder / "report.json").read_text())
    assert report["version"] == 1
    return report["benchmarks"][0]


@needs_pocl
def test_a_bare_kernel_gives_the_table_and_the_report(desk):
    desk.write("saxpy.cl", SAXPY)
    printed = desk.ocl2c("bench", "saxpy.cl", *POCL, *QUICK, "--html", "report.html", "--csv", "report.csv")
    assert re.search(r"n +runtime +build +upload +kernel +download +total +spread +speed +result", printed)
    assert re.search(r"^pocl .*with copies counted\. At n = 1,048,576 it is .* On resident data", printed, re.M)

    rows = benchmark(desk)["measurements"]
    on_device = [row for row in rows if row["runtime"] == "pocl"]
    assert [row["size"] for row in on_device] == [1024 * 4**step for step in range(6)]
    assert {row["status"] for row in rows} == {"ok"} and 1 in {row["threads"] for row in rows}
    for row in on_device:
        assert 0 < row["total"]["best"] <= row["total"]["low"] <= row["total"]["median"] <= row["total"]["high"]
        assert row["launch"]["median"] < row["total"]["median"] and row["repeats"] >= 3 and row["build"] > 0
    assert all(on_device[-1][phase]["median"] > 0 for phase in ("upload", "kernel", "download"))

    page = (desk.folder / "report.html").read_text()
    assert page.count("<svg") == 3 and "Time by size" in page and "Speed-up of ocl2c over 1 thread" in page
    assert not re.search(r"\b(nan|inf)\b|src=|href=", page)
    with (desk.folder / "report.csv").open(newline="") as file:
        assert [float(row["total"]) for row in csv.DictReader(file)] == [row["total"]["median"] for row in rows]


@needs_pocl
def test_in_place_has_no_copies_and_results_are_of_one_launch(desk):
    desk.write("saxpy.cl", SAXPY)
    launch = ("n=100", "x[n]=index", "y[n]=1", "a=2")
    assert "working in place" in desk.ocl2c("bench", "saxpy.cl", *launch, *POCL, *QUICK, "--in-place", "--keep", "kept")
    for row in benchmark(desk)["measurements"]:
        assert row["upload"]["median"] == 0 and row["total"] == row["launch"]
        assert np.load(desk.folder / "kept" / row["runtime"] / "y.npy").tolist() == list(range(1, 201, 2))


@needs_pocl
def test_other_results_fail_the_run(desk):
    desk.write("k.cl", "kernel void k(global int *out) { out[0] = 1; \n#ifdef US\n out[0] = 2; \n#endif\n }")
    printed = desk.ocl2c("bench", "k.cl", "n=1", "--pass=-DUS", *POCL, *QUICK, status=1)
    assert "pocl gives other results than ocl2c" in printed
    assert [row["status"] for row in benchmark(desk)["measurements"]] == ["ok", "differs"]


def test_sweeps(desk):
    def sizes(description, *words):
        desk.prebuilt("bench", description, "--device", "none", *QUICK, *words)
        return [(row["size"], row["threads"]) for row in benchmark(desk)["measurements"]]

    assert sizes(COPY, "--sweep", "n=10..1e3") == [(10, 0), (40, 0), (160, 0), (640, 0), (1000, 0)]
    assert sizes(COPY + "sweep n = 5, 7", "--threads", "1,3") == [(5, 0), (7, 0), (7, 1), (7, 3)]
    assert sizes(COPY + "sweep n = 5, 7", "n=9") == [(9, 0)]
    assert sizes(COPY + "expect out = index", "--html=r.html", "--threads=1") == [(64, 0), (64, 1)]
    assert sizes(COPY + "local 32", "--sweep", "n") == [(32, 0), (64, 0)]
    assert "nothing in the launch depends on 'm'" in desk.prebuilt(
        "bench", COPY, "--sweep=m", "--device=none", status=2
    )


def test_a_failed_run_leaves_the_old_report(desk):
    desk.write("report.json", "old")
    desk.prebuilt("bench", COPY + "global 2", "--device", "none", *QUICK, status=2)
    assert (desk.folder / "report.json").read_text() == "old"
