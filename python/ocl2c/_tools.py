"""Where the bundled translator and headers are, and how a build runs programs."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ocl2c._types import BuildError

TRANSLATOR = Path(__file__).parent / "bin" / "ocl2c"
HEADERS = Path(__file__).parent / "include"


def stamp(path: str | Path) -> tuple[str, int, int]:
    """Changes whenever the file is replaced, and costs no read."""
    status = os.stat(path)
    return os.path.realpath(path), status.st_size, status.st_mtime_ns


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ocl2c-") as folder:
        yield Path(folder)


def run(command: Sequence[str], folder: Path | None = None) -> str:
    """Returns what the program printed, or raises it as a BuildError."""
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}") from error
    messages = done.stdout.decode(errors="replace")
    if done.returncode < 0:
        raise BuildError(f"{messages}{command[0]} was ended by signal {-done.returncode}")
    if done.returncode:
        raise BuildError(messages.rstrip() or f"{command[0]} failed with status {done.returncode}")
    return messages
