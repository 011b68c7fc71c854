"""A bounded store of bytes on disk, which any number of processes may share.

An entry is one file: the SHA-256 of its content, then the content. It appears by a rename, so a reader finds a whole
entry or none, and one that fails its checksum counts as missing.
"""

import contextlib
import hashlib
import os
import tempfile
import warnings
from pathlib import Path

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20
MAX_ENTRIES = 2000
_SUFFIX = ".ocl2c-cache"


def directory() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "ocl2c"
    return Path(os.environ.get("OCL2C_CACHE_DIR") or default)


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii((FORMAT_VERSION, parts)).encode()).hexdigest()


def fetch(key: str) -> bytes | None:
    path = directory() / (key + _SUFFIX)
    try:
        entry = path.read_bytes()
    except OSError:
        return None
    checksum, content = entry[:32], entry[32:]
    if checksum != hashlib.sha256(content).digest():
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content


def store(key: str, content: bytes) -> None:
    """Adds an entry. A cache that cannot be written costs a warning, not the build."""
    folder = directory()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, partial = tempfile.mkstemp(_SUFFIX, "partial-", folder)
        with open(descriptor, "wb") as file:
            file.write(hashlib.sha256(content).digest() + content)
        os.replace(partial, folder / (key + _SUFFIX))
        _evict_least_recent(folder)
    except OSError as error:
        warnings.warn(f"ocl2c cannot cache builds in {folder} ({error.strerror}); set OCL2C_CACHE_DIR", stacklevel=1)


def _evict_least_recent(folder: Path) -> None:
    entries = []
    for entry in os.scandir(folder):
        with contextlib.suppress(FileNotFoundError):  # another process evicted it
            if entry.name.endswith(_SUFFIX):
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        if total > MAX_BYTES or count > MAX_ENTRIES:
            Path(path).unlink(missing_ok=True)
