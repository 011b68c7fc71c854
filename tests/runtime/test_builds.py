"""Builds the runtime's sources into each test, as an exported harness or a standalone file does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CLANG = os.environ["OCL2C_CLANG"]
CROSS = "aarch64-linux-gnu-gcc"
FLAGS = ["-O2", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/include"]


def build(folder, compiler, test, *flags):
    sources = [ROOT / "tests" / test, *ROOT.glob("runtime/*.c")]
    subprocess.run([compiler, *FLAGS, *sources, *flags, "-lm", "-o", folder / "test"], check=True)
    return folder / "test"


def assert_passes(*command, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    result = subprocess.run(command, env=environment | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(("compiler", "flags"), [("gcc", []), ("gcc", ["-fopenmp"]), (CLANG, ["-fopenmp"])])
def test_the_callers_environment(tmp_path, compiler, flags):
    assert_passes(build(tmp_path, compiler, "runtime/environment.c", *flags))


@pytest.mark.skipif(not (shutil.which(CROSS) and shutil.which("qemu-aarch64")), reason="needs AArch64 tools")
def test_the_callers_environment_on_aarch64(tmp_path):
    program = build(tmp_path, CROSS, "runtime/environment.c", "-fopenmp")
    assert_passes("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program)


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
def test_threads_with_libgomp_and_libomp(tmp_path, compiler):
    check = subprocess.check_output(["pkg-config", "--cflags", "--libs", "check"], text=True).split()
    program = build(tmp_path, compiler, "unit/threads.c", "-fopenmp", *check)
    assert_passes(program)
    assert_passes(program, OMP_WAIT_POLICY="active", OMP_PROC_BIND="true")


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
def test_a_program_may_exit_while_threads_start_and_end(tmp_path, compiler):
    program = build(tmp_path, compiler, "runtime/brief.c", "-fopenmp")
    for microseconds in range(0, 600, 4):
        assert_passes(program, str(microseconds))


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
def test_a_library_may_be_unloaded_while_openmp_stays(tmp_path, compiler):
    library = build(tmp_path, compiler, "runtime/brief.c", "-fopenmp", "-shared", "-fPIC")
    script = f"""
import ctypes, _ctypes, time
ctypes.CDLL("{"libgomp.so.1" if compiler == "gcc" else "libomp.so.5"}")
for _ in range(20):
    library = ctypes.CDLL("{library}")
    assert library.launch_with_more_and_more_threads()
    _ctypes.dlclose(library._handle)
    assert "{library}" not in open("/proc/self/maps").read()
    time.sleep(0.005)
"""
    assert_passes(sys.executable, "-c", script, OMP_WAIT_POLICY="active")
