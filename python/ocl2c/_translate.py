"""Turns OpenCL C into C with the bundled `ocl2c` command, or takes the result from the cache."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ocl2c import _cache, _tools
from ocl2c._types import BuildError

_INLINE_SOURCE = "source.cl"
_INCLUDE_VARIABLES = ("CPATH", "C_INCLUDE_PATH")
_UNREPEATABLE = re.compile(rb"__has_include|__DATE__|__TIME__|__TIMESTAMP__")
_LACKS_DEPENDENCY = re.compile(r"error while loading shared libraries|ocl2c: error: cannot run")
_INSTALL_ADVICE = (
    "The ocl2c command in this package uses the system's libclang and clang. Install those of the version "
    "named above (on Debian, for version 19: apt install libclang1-19 clang-19)."
)


class Translation(NamedTuple):
    """Generated C, which suits any CPU, and the translator's warnings and remarks."""

    code: str
    header: str
    messages: str


def translate(source: str | Path, options: Sequence[str]) -> Translation:
    """`source` is the text itself or an absolute path."""
    text = _read(source)
    options = _with_absolute_folders([*options, "-I."] if isinstance(source, str) and b"include" in text else options)
    environment = [os.environ.get(name) for name in _INCLUDE_VARIABLES]
    key = _cache.key_of("translation", _tools.stamp(_tools.TRANSLATOR), environment, options, source, text)
    if entry := _cache.fetch(key):
        digests, fields = json.loads(entry)
        if digests == _digests(digests):
            return Translation(*fields)

    started = time.time_ns()
    translation, included = _run_translator(source, text, options)
    folders = [option[2:] for option in options if option.startswith("-I")]
    digests = _digests(_with_rivals(included or [], folders))
    if included is not None and _is_repeatable(text, included, started):
        _cache.store(key, json.dumps([digests, translation]).encode())
    return translation


def _read(source: str | Path) -> bytes:
    if isinstance(source, str):
        return source.encode(errors="surrogateescape")
    try:
        return source.read_bytes()
    except OSError as error:
        raise BuildError(f"cannot read {source}: {error.strerror}") from error


def _with_absolute_folders(options: Sequence[str]) -> list[str]:
    """The translator runs in a scratch folder, so each -I gets an absolute path, in one word."""
    words = iter(options)
    return ["-I" + os.path.abspath(word[2:] or next(words, ".")) if word[:2] == "-I" else word for word in words]


def _run_translator(source: str | Path, text: bytes, options: Sequence[str]) -> tuple[Translation, list[Path] | None]:
    """The translation and the files that it read, or None if a depfile cannot spell their names."""
    with _tools.scratch_folder() as folder:
        if isinstance(source, str):
            (folder / _INLINE_SOURCE).write_bytes(text)
        arguments = [_INLINE_SOURCE if isinstance(source, str) else str(source), "-o", "program.c", *options]
        try:
            return _translate_in(folder, [*arguments, "-MD", "-MF", "program.d"]), _prerequisites(folder / "program.d")
        except BuildError as error:
            if "leave out -MD" not in str(error):
                raise
        return _translate_in(folder, arguments), None


def _translate_in(folder: Path, arguments: Sequence[str]) -> Translation:
    try:
        messages = _tools.run([str(_tools.TRANSLATOR), *arguments], folder)
        code, header = (os.fsdecode((folder / name).read_bytes()) for name in ("program.c", "program.h"))
    except FileNotFoundError as error:
        raise BuildError("with these options, ocl2c writes no program to load") from error
    except BuildError as error:
        if _LACKS_DEPENDENCY.search(str(error)):
            raise BuildError(f"{error}\n{_INSTALL_ADVICE}") from None
        raise
    return Translation(code, header, messages)


def _prerequisites(depfile: Path) -> list[Path]:
    """All but the inline source, which alone has a relative path."""
    rule = os.fsdecode(depfile.read_bytes()).replace("\\\n", " ").partition("\n")[0].partition(":")[2]
    words = re.findall(r"(?:\\.|[^ \\])+", rule)
    paths = [Path(re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$")) for word in words]
    return [path for path in paths if path.is_absolute()]


def _with_rivals(included: Sequence[Path], include_folders: Sequence[str]) -> set[str]:
    """The files, and every place where a new file could take over the name of one of them."""
    folders = {Path(folder) for folder in include_folders} | {path.parent for path in included}
    names = {path.relative_to(folder) for path in included for folder in folders if path.is_relative_to(folder)}
    return {str(folder / name) for folder in folders for name in names}


def _digests(paths: Iterable[str]) -> dict[str, str | None]:
    def digest(path: str) -> str | None:
        try:
            return hashlib.sha256(Path(path).read_bytes()).hexdigest()
        except OSError:
            return None

    return {path: digest(path) for path in paths}


def _is_repeatable(text: bytes, included: Sequence[Path], started: int) -> bool:
    """False if a file changed while it was translated, or if more than the files' contents decides the result."""
    try:
        if any(path.stat().st_ctime_ns >= started for path in included):
            return False
        return not any(_UNREPEATABLE.search(content) for content in [text, *map(Path.read_bytes, included)])
    except OSError:
        return False
