"""The comparison notices a wrong result, shrinks it, runs kept files again, and covers the optimisations."""

import json
import subprocess
import sys
from pathlib import Path

import configurations
from growing import grow_kernel

PLANTED_FAULT = "--options=-Dget_global_id(d)=0ul"
SOURCES = {seed: grow_kernel(seed).source() for seed in range(200)}
SEED = next(
    seed
    for seed, source in SOURCES.items()
    if all(text in source for text in ("x = get_global_id(0);", "item = x;", "\n    hashes[item] = hash;"))
    and not any(word in source for word in ("return", "volatile", "barrier"))
    and source.count(";") > 15
)

VERSION_1 = {"global": [40], "local": None, "offset": [0], "relative": False, "twin": "1", "at_end": True, "steps": 3}
VERSION_1 |= dict.fromkeys(["width", "height", "depth", "rounds", "divisor", "bias", "limit", "base", "wide"], 1)
VERSION_1 |= {"small": 1, "scale": 1.0}


def compare(*arguments):
    command = [sys.executable, Path(__file__).with_name("compare.py"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_planted_fault_is_found_shrunk_and_replayed(tmp_path):
    found = compare("--first", SEED, "--count", 1, "--keep", tmp_path, PLANTED_FAULT)
    assert found.returncode == 1 and "wrong" in found.stdout
    (kept,) = tmp_path.iterdir()
    first, _, text = kept.read_text().partition("\n")
    assert text.count(";") <= 4
    assert json.loads(first.removeprefix("//"))["configuration"]["c_flags"] == ["-O0"]
    assert compare(kept, PLANTED_FAULT).returncode == 1
    assert compare(kept).returncode == 0


def test_file_of_version_1_is_replayed(tmp_path):
    record = {"version": 1, "path": "vector", "settings": [["--verify"], "-O0 "], "launch": VERSION_1}
    kept = tmp_path / "k1.cl"
    kept.write_text(
        f"// {json.dumps(record)}\n#pragma OPENCL FP_CONTRACT OFF\n"
        "kernel void k1(global uint *out, global uint *twin, int rounds) {\n"
        "    out[get_global_id(0) * 4] = twin[get_global_id(0) * 4] + rounds;\n}\n"
    )
    assert "agrees" in compare(kept).stdout
    assert "wrong" in compare(kept, PLANTED_FAULT).stdout


def test_kept_references_are_used_and_hide_no_fault(tmp_path):
    arguments = ["--first", SEED, "--count", 1, "--references", tmp_path / "kept", "--keep", tmp_path, "--shrink", 0]
    assert "1 referenced" in compare(*arguments, "--references-only").stdout
    (digests,) = tmp_path.glob("kept/*/*")
    assert compare(*arguments, PLANTED_FAULT).returncode == 1
    digests.write_text(json.dumps(["another digest"] * 3))
    assert "1 agree with Oclgrind against PoCL" in compare(*arguments).stdout


def test_each_turn_of_the_rota_covers_the_optimisations():
    names = configurations.optimisations()
    assert len(names) > 20
    for first in range(0, 100, configurations.ROTA):
        sets = [configurations.disabled_set(first + turn, names) for turn in range(configurations.ROTA)]
        assert () in sets and set().union(*sets) == set(names)


def test_run_that_leaves_an_optimisation_on_is_refused():
    done = compare("--count", 1, "--every-optimisation", "--shrink", 0)
    assert done.returncode == 1 and "never switched off" in done.stderr
