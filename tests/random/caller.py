"""Floating-point states that a caller may be in. None may reach a kernel, and each must outlast the launch."""

import contextlib
import ctypes
import platform

# The word of fenv_t that controls vector arithmetic, and the bits of it that are mere status.
CONTROL_WORD, STATUS_BITS = {"x86_64": (7, 0x3F), "aarch64": (0, 0)}[platform.machine()]

# The bits to flip in that word.
STATES = {
    name: bits[platform.machine() == "aarch64"]
    for name, bits in {
        "rounds up": (0x4000, 1 << 22),
        "rounds down": (0x2000, 2 << 22),
        "rounds to zero": (0x6000, 3 << 22),
        "flushes": (0x8040, 1 << 24),
        "traps": (0x680, 0x700),
    }.items()
}

libm = ctypes.CDLL("libm.so.6")


def environment():
    words = (ctypes.c_uint32 * 8)()
    libm.fegetenv(words)
    return words


def controls():
    return environment()[CONTROL_WORD] & ~STATUS_BITS


@contextlib.contextmanager
def in_state(name):
    usual, changed = environment(), environment()
    changed[CONTROL_WORD] = controls() ^ STATES.get(name, 0)
    libm.fesetenv(changed)
    try:
        yield
    finally:
        libm.fesetenv(usual)
