"""build() and the Program that it returns."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ocl2c import _native, _tools
from ocl2c._compile import compile_library
from ocl2c._translate import Translation, translate
from ocl2c._types import BuildError


class Program:
    """The kernels of one source, as `program.name` or `program["name"]`. It iterates over their names."""

    def __init__(self, translation: Translation) -> None:
        self.__translation = translation
        self.__kernels: dict[str, _native.Kernel] = {}
        # Each program loads a file of its own, so that it has its own program-scope variables.
        if kept := os.environ.get("OCL2C_KEEP_DIR"):
            os.makedirs(kept, exist_ok=True)
            self.__load(Path(tempfile.mkdtemp(prefix="program-", dir=kept)))
        else:
            with _tools.scratch_folder() as folder:
                self.__load(folder)

    def __load(self, folder: Path) -> None:
        library = compile_library(self.__translation, folder)
        try:
            self.__kernels = _native.load(os.fsencode(library), self)
        except OSError as error:
            raise BuildError(f"cannot load the program: {error} (TMPDIR must allow code to run)") from error

    def __getitem__(self, name: str) -> _native.Kernel:
        if name not in self.__kernels:
            raise KeyError(f"the program has no kernel {name!r}; it has {', '.join(self) or 'none'}")
        return self.__kernels[name]

    def __getattr__(self, name: str) -> _native.Kernel:
        try:
            kernel = self.__dict__[name] = self[name]  # from now on, found without this call
        except KeyError as error:
            raise AttributeError(*error.args) from None
        return kernel

    def __iter__(self) -> Iterator[str]:
        return iter(self.__kernels)

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"<ocl2c.Program with {', '.join(self) or 'no kernel'}>"

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the generated C, so the receiver needs neither the included files nor the same CPU."""
        return _unpickle, (_native.VERSION, *self.__translation)


def _unpickle(version: str, *fields: str) -> Program:
    if version != _native.VERSION:
        raise BuildError(f"this program was pickled by ocl2c {version}, but this is {_native.VERSION}; build it again")
    return Program(Translation(*fields))


def build(source: str | os.PathLike[str], options: str | Sequence[str] = (), *, checked: bool = False) -> Program:
    """Translates, compiles and loads OpenCL C, given as text or as the `Path` of a file.

    `options` are those of the `ocl2c` command, as a string or a list. With `checked`, a launch that goes out of
    bounds raises CheckError. Warnings go to stderr; errors raise BuildError.
    """
    if isinstance(source, str) and re.fullmatch(r"[^\n;{}]+\.cl", source) and not source.startswith("//"):
        raise BuildError(f"a string is taken as the source itself; to build a file, pass pathlib.Path({source!r})")
    words = shlex.split(options) if isinstance(options, str) else list(options)
    if checked:
        words.append("--checked")
    translation = translate(source if isinstance(source, str) else Path(source).absolute(), words)
    if translation.messages:
        print(translation.messages, end="", file=sys.stderr)
    return Program(translation)
