"""Turns generated C into a shared library for this CPU, or takes the result from the cache."""

import functools
import itertools
import os
import shlex
import shutil
from pathlib import Path

from ocl2c import _cache, _tools
from ocl2c._translate import Translation
from ocl2c._types import BuildError

_FLAGS = ["-O2", "-march=native", "-fPIC", "-shared", "-pipe", "-DOCL2C_PLUGIN"]
_CPU_FIELDS = ("vendor_id", "cpu family", "model", "flags", "CPU", "Features", "isa")


def compile_library(translation: Translation, folder: Path) -> Path:
    """Leaves the library in `folder` and returns its path."""
    compiler = shlex.split(os.environ.get("CC", "")) or ["cc"]
    if not shutil.which(compiler[0]):
        raise BuildError(f"ocl2c needs a C compiler, but {compiler[0]!r} is not on the PATH; install gcc or set CC")
    command = [*compiler, *_FLAGS, f"-I{_tools.HEADERS}", *shlex.split(os.environ.get("OCL2C_CFLAGS", ""))]
    programs = [_tools.stamp(path) for path in map(shutil.which, compiler) if path]
    headers = [_tools.stamp(path) for path in sorted((_tools.HEADERS / "ocl2c").rglob("*.h"))]
    key = _cache.key_of("library", command, programs, headers, _cpu(), translation.code, translation.header)

    code, library = folder / "program.c", folder / "program.so"
    code.write_bytes(os.fsencode(translation.code))
    code.with_suffix(".h").write_bytes(os.fsencode(translation.header))
    if cached := _cache.fetch(key):
        library.write_bytes(cached)
    else:
        _tools.run([*command, str(code), "-o", str(library), "-lm"])
        _cache.store(key, library.read_bytes())
    return library


@functools.cache
def _cpu() -> list[str]:
    """What -march=native sees: a home folder may be shared by unlike machines."""
    with open("/proc/cpuinfo", encoding="utf-8") as lines:
        return [line for line in itertools.takewhile(str.strip, lines) if line.startswith(_CPU_FIELDS)]
