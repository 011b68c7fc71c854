"""Builds and runs the C programs in this folder for several compilers, targets and widths.

With OCL2C_EVERY_TARGET=1 it tries every type in every combination.
"""

import itertools
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
INCLUDE = HERE.parent.parent / "include"
CLANG = os.environ.get("OCL2C_CLANG", "clang-19")
CROSS = "aarch64-linux-gnu-gcc"
UBSAN = "-fsanitize=undefined -fno-sanitize-recover=all"

# A target's flags, and the CPU feature that running it takes.
TARGETS = {
    "default": ("", None),
    "forced64": ("-DOCL2C_REGISTER_BYTES=64", None),
    "avx2": ("-mavx2 -mfma", "avx2"),
    "avx2-forced16": ("-mavx2 -mfma -DOCL2C_REGISTER_BYTES=16", "avx2"),
    "avx2-section": ("-DSECTION=OCL2C_TARGET_AVX2", "avx2"),
    "avx512": ("-march=x86-64-v4", "avx512bw"),
    "avx512-section": ("-DSECTION=OCL2C_TARGET_AVX512", "avx512bw"),
}
SHAPES = [(4, 16), (8, 16), (1, 64), (2, 64), (1, 8)]

BUILDS = [
    ("gcc", "-O2", "avx2", (4, 16)),
    (CLANG, "-O1", "avx2-section", (8, 16)),
    ("gcc", "-O0 -DALL_TYPES", "default", (2, 64)),
    (CLANG, f"-O0 {UBSAN}", "forced64", (4, 16)),
    ("gcc", "-O0", "avx512-section", (4, 16)),
    (CROSS, "-O0", "default", (4, 16)),
]
if os.environ.get("OCL2C_EVERY_TARGET"):
    BUILDS = [
        *itertools.product(["gcc", CLANG], ["-O2 -DALL_TYPES"], TARGETS, SHAPES),
        *itertools.product(["gcc", CLANG], [f"-O0 -DALL_TYPES {UBSAN}"], ["default", "avx2"], SHAPES),
        *itertools.product([CROSS], ["-O3 -DALL_TYPES"], ["default"], SHAPES),
    ]


@pytest.mark.parametrize("program", ["arithmetic", "conversions", "lanes", "memory"])
@pytest.mark.parametrize(("compiler", "options", "target", "shape"), BUILDS, ids=str)
def test_operations_match_plain_c(tmp_path, program, compiler, options, target, shape):
    flags, feature = TARGETS[target]
    runner = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"] if compiler == CROSS else []
    if not all(map(shutil.which, [compiler, *runner[:1]])) or (feature and platform.machine() != "x86_64"):
        pytest.skip(f"nothing here builds {target} with {compiler}")

    built = subprocess.run(
        [
            compiler,
            *f"{options} {flags} -DLANE_BYTES={shape[0]} -DMOST_LANES={shape[1]}".split(),
            *["-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}", HERE / f"{program}.c", "-lm", "-o", tmp_path / program],
        ],
        capture_output=True,
        text=True,
    )
    assert built.returncode == 0, built.stderr[:4000]

    if feature and feature not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"it builds, but this CPU lacks {feature}")
    ran = subprocess.run([*runner, tmp_path / program], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
@pytest.mark.parametrize("flag", ["-ffast-math", "-ffinite-math-only"])
def test_flags_that_change_results_are_refused(compiler, flag):
    built = subprocess.run(
        [compiler, flag, f"-I{INCLUDE}", "-fsyntax-only", INCLUDE / "ocl2c/simd.h"], capture_output=True, text=True
    )
    assert built.returncode != 0
    assert "-cl-fast-relaxed-math" in built.stderr
