"""Runs each Python sample at a small size; a sample checks its own answer."""

import subprocess
import sys
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize(
    "command, files",
    [("numpy/matmul.py 101", []), ("numpy/fdtd.py 120 60", ["wave.png"]), ("dask/blur.py 600", [])],
)
def test_sample(command, files, tmp_path):
    script, *arguments = command.split()
    output = subprocess.check_output([sys.executable, SAMPLES / script, *arguments], cwd=tmp_path, text=True)
    assert "results agree" in output
    assert [path.name for path in tmp_path.iterdir()] == files
