"""The comparison notices a wrong result, shrinks it, and runs the kept file again."""

import subprocess
import sys
from pathlib import Path

import kernels

SEEDS = [seed for seed in range(99) if "item = x;" in kernels.grow_kernel(seed).source()][:5]


def compare(*arguments):
    command = [sys.executable, Path(__file__).with_name("compare.py"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_planted_fault_is_found_shrunk_and_replayed(tmp_path):
    for seed in SEEDS:  # a kernel may happen to do nothing that the fault changes
        found = compare("--first", seed, "--count", 1, "--keep", tmp_path, "--options=-Dget_global_id(d)=0ul")
        if found.returncode:
            break
    assert found.returncode == 1 and "wrong" in found.stdout
    (kept,) = tmp_path.iterdir()
    assert kept.read_text().count(";") < kernels.grow_kernel(seed).source().count(";") / 2
    assert compare(kept).returncode == 1
    assert compare(kept, "--options=-Uget_global_id").returncode == 0
