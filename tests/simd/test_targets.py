"""Each section of x86-64 code builds under any -march, and holds only instructions that the two allow between them.

With OCL2C_EVERY_TARGET=1 it tries every combination.
"""

import itertools
import os
import platform
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
INCLUDE = HERE.parent.parent / "include"
CLANG = os.environ.get("OCL2C_CLANG", "clang-19")

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the instructions are x86-64's")

# What each choice allows, in the assembler's words.
V2 = "+sse4.2+popcnt"
V3 = f"{V2}+avx2+fma+bmi+bmi2+lzcnt+movbe+f16c"
V4 = f"{V3}+avx512f+avx512cd+avx512bw+avx512dq+avx512vl"
MACHINES = {
    "-march=x86-64": "",
    "-march=x86-64-v2": V2,
    "-march=x86-64-v2 -mavx": f"{V2}+avx",
    "-march=x86-64-v3": V3,
    "-march=znver3": V3,
    "-march=x86-64-v3 -mavx512f": f"{V3}+avx512f",
    "-march=x86-64-v3 -mavx512vl": f"{V3}+avx512f+avx512vl",
    "-march=x86-64-v3 -mavx512bw": f"{V3}+avx512f+avx512bw",
    "-march=x86-64-v4": V4,
}
SECTIONS = {"DEFAULT": "", "AVX2": V3, "AVX512": V4}

BUILDS = [
    ("gcc", "-O2", "-march=x86-64-v4", "AVX2"),
    (CLANG, "-O2", "-march=x86-64-v4", "AVX2"),
    ("gcc", "-O2", "-march=x86-64-v3 -mavx512f", "DEFAULT"),
    ("gcc", "-O2", "-march=x86-64-v3 -mavx512vl", "DEFAULT"),
    (CLANG, "-O2", "-march=x86-64-v3 -mavx512vl", "DEFAULT"),
    ("gcc", "-O1", "-march=x86-64", "AVX512"),
]
if os.environ.get("OCL2C_EVERY_TARGET"):
    OPTIONS = ["-O0", "-Os", "-O2", "-O2 -DOCL2C_REGISTER_BYTES=16", "-O3 -DOCL2C_REGISTER_BYTES=64"]
    BUILDS = list(itertools.product(["gcc", CLANG], OPTIONS, MACHINES, SECTIONS))


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[:4000]


@pytest.mark.parametrize(("compiler", "options", "machine", "section"), BUILDS)
def test_the_assembler_takes_every_instruction(tmp_path, compiler, options, machine, section):
    flags = f"{options} {machine} -DSECTION=OCL2C_TARGET_{section} -Wall -Wextra -Werror".split()
    flags += ["-fno-addrsig"] if compiler == CLANG else []
    run(compiler, *flags, f"-I{INCLUDE}", "-S", HERE / "crowded.c", "-o", tmp_path / "crowded.s")
    allowed = f"-march=generic64{MACHINES[machine]}{SECTIONS[section]}"
    run("as", allowed, tmp_path / "crowded.s", "-o", tmp_path / "crowded.o")
