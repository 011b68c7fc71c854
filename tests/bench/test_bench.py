"""The benchmark's scripts run and report truly. No time is asserted."""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

BENCH = Path(__file__).parents[2] / "bench"


def run(script, *arguments, folder):
    environment = dict(os.environ, OCL2C_CACHE_DIR=str(folder / "cache"))
    command = [sys.executable, BENCH / script, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def texts(path):
    return [element.text for element in ElementTree.parse(path).iterfind(".//{*}text")]


def test_compare_saves_and_draws_and_holds_to_its_bound(tmp_path):
    options = "--only threshold bitonic_sort --against pocl --rounds 1 --json r.json --chart r.svg --mean 1e9"
    done = run("compare.py", *options.split(), folder=tmp_path)
    assert done.returncode == 1
    assert "core: 1 of 1 right" in done.stdout and "breadth: 1 of 1 right" in done.stdout
    row = json.loads((tmp_path / "r.json").read_text())["seconds"]["breadth"]["bitonic_sort"]
    assert f"{row['pocl'] / row['ocl2c']:.2f}" in texts(tmp_path / "r.svg")


def test_only_a_right_result_gets_a_time(monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    from suites import CASES, Case
    from timing import time_case

    def threshold(rng):
        work = CASES["threshold"].maker(rng)
        expected = work.expected()
        expected[5] ^= True
        return dataclasses.replace(work, expected=lambda: expected)

    assert time_case(CASES["threshold"], {}, 1)[0]["ocl2c"] > 0
    assert time_case(Case("core", threshold), {}, 1)[0] == {"ocl2c": None}


def test_chart_compares_with_the_fastest_peer_that_was_right(tmp_path):
    rows = {"a<b": dict(ocl2c=1, p=8, q=9), "slow": dict(ocl2c=2, p=None, q=1), "wrong": dict(ocl2c=None, p=1, q=1)}
    results = dict(version=1, machine=dict(cpu="R&D", cores="2", compiler="cc"), runtimes=[], seconds=dict(core=rows))
    (tmp_path / "r.json").write_text(json.dumps(results))
    assert run("chart.py", "r.json", "r.svg", folder=tmp_path).returncode == 0
    assert "Core: geometric mean 2.00×" in texts(tmp_path / "r.svg")
    assert texts(tmp_path / "r.svg")[-6:] == ["a<b", "8.00", "slow", "0.50", "wrong", "failed"]


def test_limits_reports_the_cost_of_a_launch(tmp_path):
    line = run("limits.py", "--only", "launch", "--against", "pocl", folder=tmp_path).stdout.split()
    assert line[:2] == ["64", "work-items:"]
    assert float(line[-3]) == pytest.approx(float(line[-4]) / float(line[2]), rel=0.05)


def test_setup_installs_each_peer_and_this_checkout(tmp_path):
    """Stand-ins record the downloads, which take minutes."""
    tools, log = tmp_path / "my peers/venv/bin", tmp_path / "log"
    tools.mkdir(parents=True)
    for name in ("micromamba", "python3", "pip"):
        (tools / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{log}"\n')
        (tools / name).chmod(0o755)
    subprocess.check_call([BENCH / "setup-peers", tmp_path / "my peers"], env={"PATH": f"{tools}:{os.defpath}"})
    assert f"--prefix {tmp_path}/my peers/pocl7 --channel conda-forge pocl-cpu" in log.read_text()
    assert f"pip install numpy pyopencl {BENCH.parent}" in log.read_text()
