"""The same generated C gives the goldens' results under every compiler, level and instruction set.

Each target runs a third of the kernels, in turn; OCL2C_EVERY_KERNEL=1 runs all of tests/kernels on each.
"""

import os
import platform
import shutil
from pathlib import Path

import pytest
from desk import ROOT, Desk

CLANG = os.environ["OCL2C_CLANG"]
CROSS = "aarch64-linux-gnu-gcc"
NAMES = ("ranges", "access", "barriers", "branches", "widths", "counters")
EVERY_KERNEL = bool(os.environ.get("OCL2C_EVERY_KERNEL"))
# The compiler, its flags, whether the runtime has OpenMP, and what the processor must have.
TARGETS = [
    ("gcc", "-O0 -march=x86-64", False, "sse2"),
    (CLANG, "-O3 -march=x86-64", True, "sse2"),
    ("gcc", "-O3 -march=x86-64-v3", True, "avx2"),
    (CLANG, "-O0 -march=x86-64-v3", False, "avx2"),
    ("gcc", "-O2 -march=x86-64-v4", True, "avx512vl"),
    (CLANG, "-O2 -march=x86-64-v4", True, "avx512vl"),
    ("gcc", "-O1 -DOCL2C_REGISTER_BYTES=64", True, None),
    (CLANG, "-O2 -march=native", True, None),
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("targets"))
    kernels = ROOT / "tests/kernels"
    descriptions = [kernels] if EVERY_KERNEL else [kernels / f"{name}.launch" for name in NAMES]
    desk.ocl2c("export", *descriptions, "--goldens", ROOT / "tests/golden", "-o", ".")
    return desk


def make(desk, turn, *settings):
    """Builds the runtime, the harness if it is missing, and the turn's kernels. Returns their descriptions."""
    names = [path.stem for path in desk.folder.glob("kernels/*.c")] if EVERY_KERNEL else NAMES[turn % 3 :: 3]
    for stale in [*desk.folder.glob("kernels/*.so"), *desk.folder.glob("source/runtime/*.o")]:
        stale.unlink()
    desk.start("make", *settings, "ocl2c-harness", *(f"kernels/{name}.so" for name in names), MAKEFLAGS=None)
    return [f"kernels/{name}.launch" for name in names]


@pytest.mark.parametrize(("compiler", "flags", "openmp", "feature"), TARGETS)
def test_native(exported, compiler, flags, openmp, feature):
    if feature and feature not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"the processor lacks {feature}")
    turn = TARGETS.index((compiler, flags, openmp, feature))
    settings = (f"CC={compiler}", f"CFLAGS={flags}", f"OPENMP={'-fopenmp' if openmp else ''}", "HARNESS_CFLAGS=")
    exported.start("./ocl2c-harness", "check", *make(exported, turn, *settings), "--goldens", "goldens", "--brief")


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which(CROSS), reason="there is no cross compiler")
def test_aarch64(exported):
    exported.start("make", "clean", MAKEFLAGS=None)
    emulator = "qemu-aarch64 -L /usr/aarch64-linux-gnu"
    settings = (f"CC={CROSS}", "CFLAGS=-O2", "HARNESS_CFLAGS=", f"EMULATOR={emulator}")
    assert "all agree" in exported.start("make", "verify", *settings, MAKEFLAGS=None)
