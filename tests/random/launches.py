"""Random launches of a random kernel: its range, its numbers and its buffers.

A launch is a plain dictionary of choices. Everything else follows from it, so any of them may shrink on its own.
"""

import ctypes
import functools
import math
import mmap
import random
import re

import numpy as np
from kernels import WRITTEN, mentions
from memory import INPUTS

RECORD = np.dtype([("tag", "i1"), ("count", "u4"), ("weight", "f4"), ("pair", "i2", 2), ("key", "u8")], align=True)
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "int": "i4", "uint": "u4", "long": "i8", "ulong": "u8"}
DTYPES |= {"float": "f4", "double": "f8", "float4": ("f4", 4), "Record": RECORD}
MOST_ITEMS, MOST_MEMBERS, MOST_ELEMENTS = 8000, 256, 2**17 + 320
SLACK = 0xA5


def random_range(rng, dimensions, needs_groups):
    across = [1, 3, 7, 8, 16, 16, 24, 32, 33, 64, 64, 100, 128, 256][: 14 if dimensions == 1 else 11]
    local = [rng.choice(across), rng.choice([1, 2, 3, 4, 5, 8, 9, 16]), rng.choice([1, 2, 3])][:dimensions]
    sizes = [size * rng.choice([1, 1, 2, 3, 5]) for size in local]
    if needs_groups or rng.random() < 0.2:
        return sizes, local
    return [rng.choice([size, size + rng.randrange(9)]) for size in sizes], None


def random_launch(kernel, source, number):
    rng = random.Random(f"{kernel.seed} {number}")
    needs_groups = bool(mentions(source) & {"barrier", "get_local_id", "get_group_id", "get_local_size"})
    most = rng.choice([600, 600, 1500, MOST_ITEMS])
    while True:
        sizes, local = random_range(rng, kernel.dimensions, needs_groups)
        if kernel.required_size:
            sizes, local = [size * rng.randint(1, 12) for size in kernel.required_size], kernel.required_size
        offsets = [0, 0, 0, 1, 5, 16] + [2**31 - 9, 2**32 - 20, 2**40] * kernel.takes_any_offset
        offset = [rng.choice(offsets) if number else 0 for _ in sizes]
        launch = {"global": sizes, "local": local, "offset": offset, "relative": kernel.takes_any_offset}
        total = math.prod(extents(launch))
        if (40 if number == 0 else 1) <= total <= most and math.prod(local or [1]) <= MOST_MEMBERS:
            break
    inside = [max(1, extent - rng.choice([0, 0, 1, 2, 5, 17, -3, extent * 3 // 4])) for extent in extents(launch)]
    return launch | {
        **dict(zip(("width", "height", "depth"), inside, strict=True)),
        "rounds": rng.choice([0, 1, 2, 3, 4, 7, 8, 15]),
        "steps": min(rng.choice([0, 1, 3, 8, 17, 33, 64, 131, 300]), 100000 // total),
        "divisor": rng.choice([1, 2, 3, 7, 8, 16, 37, 64, 255, 1000, sizes[0]]),
        "bias": rng.randint(-40, 40),
        "limit": rng.choice([-3, 0, 1, total, total - 1, rng.randint(0, total), rng.randint(0, sizes[0])]),
        "base": rng.choice([0, 2**32 - 3, 2**32 - 45, 2**31 - 11, 2**24 - 5, rng.getrandbits(32)]),
        "wide": rng.choice([0, 19, -1, 2**32 + 9, -(2**32) + 30, 2**31, -(2**63), 2**63 - 1, rng.getrandbits(63)]),
        "small": rng.randint(-128, 127),
        "scale": rng.choice([0.0, 1.0, -2.5, 0.1, 1e30]),
        "twin": rng.choice([None, "0", kernel.twin_shift()]),
        "at_end": number % 2 == 0,
    }


def extents(launch):
    """How far `x`, `y` and `z` reach."""
    reach = [
        size + offset * (not launch["relative"])
        for size, offset in zip(launch["global"], launch["offset"], strict=True)
    ]
    return [*reach, 1, 1][:3]


def numbers(launch):
    pitch, rows, slices = extents(launch)
    total = pitch * rows * slices
    return launch | {"pitch": pitch, "rows": rows, "total": total, "size": max(16, launch["steps"]) * total + 320}


def twin_shift(launch):
    return {"1": 1, "total": numbers(launch)["total"]}.get(launch["twin"], 0)


def parameters(source):
    """The name and type of each of the kernel's parameters."""
    declarations = re.search(r"kernel void \w+\((.*)\)", source)[1]
    return [(name, kind) for kind, name in re.findall(r"(\w+) \*?(\w+)(?:,|$)", declarations)]


def random_values(generator, dtype, shape):
    """Stretches of small, equal and extreme values, so that whole gangs agree as well as differ."""
    if dtype.kind == "f":
        choices = [generator.normal(0, 50, shape), generator.integers(-4, 5, shape), np.full(shape, 1.5)]
        choices.append(generator.choice([0.0, -0.0, 1.0, -1.0, 0.3, 1e30, 1e-40, np.inf, np.nan], shape))
    else:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        choices = [generator.integers(low, high, shape, dtype, endpoint=True), generator.integers(-3, 20, shape)]
        choices += [np.full(shape, 2), generator.choice(np.array([low, high, 0, 1, high // 2], dtype), shape)]
    stretches = generator.choice(4, shape[0] // 20 + 1, p=[0.5, 0.3, 0.1, 0.1]).repeat(20)[: shape[0]]
    return np.choose(stretches.reshape(-1, *[1] * (len(shape) - 1)), [choice.astype(dtype) for choice in choices])


@functools.cache
def data(name, kind):
    """What buffer `name` holds at the start of every launch."""
    generator, array = np.random.default_rng(list(name.encode())), np.zeros(MOST_ELEMENTS, DTYPES[kind])
    for field in fields(array):
        field[...] = random_values(generator, field.dtype, field.shape)
    return array


def fields(array):
    return [array[name] for name in array.dtype.names] if array.dtype.names else [array]


def initial_buffers(source, launch):
    """Where `twin` overlaps `out`, it has no buffer of its own."""
    given = numbers(launch)
    lengths = dict.fromkeys(INPUTS, given["size"]) | dict.fromkeys(WRITTEN, given["total"] * 4)
    lengths |= {"edge": given["width"] * given["height"] * given["depth"], "counters": 32}
    lengths |= dict.fromkeys(["hashes", "board"], given["total"])
    kinds = dict(parameters(source))
    if launch["twin"] and kinds.pop("twin", None):
        kinds["out"] = "uint"
    return {name: data(name, kind)[: lengths[name]] for name, kind in kinds.items() if name in lengths}


def scalar(name, kind, launch):
    return np.dtype(DTYPES[kind]).type(numbers(launch)[name])


def comparable(array):
    """The bits of each element, with one NaN for all and no padding."""
    columns = []
    for field in fields(array):
        plain = np.where(np.isnan(field), field.dtype.type(np.nan), field) if field.dtype.kind == "f" else field
        columns.append(np.ascontiguousarray(plain).view(f"u{field.itemsize}").reshape(len(field), -1))
    return np.hstack(columns)


class GuardedArray:
    """A copy of an array between two unreadable pages, touching one of them."""

    protect = ctypes.CDLL(None).mprotect

    def __init__(self, source, at_end, is_written):
        page = mmap.PAGESIZE
        inside = -(-source.nbytes // page) * page
        pages = np.frombuffer(mmap.mmap(-1, inside + 2 * page, mmap.MAP_PRIVATE), np.uint8)
        start = page + (inside - source.nbytes) * at_end
        self.slack = pages[page:start] if at_end else pages[start + source.nbytes : -page]
        self.slack[:] = SLACK
        pages[start : start + source.nbytes] = source.reshape(-1).view(np.uint8)
        self.array = pages[start : start + source.nbytes].view(source.dtype).reshape(source.shape)
        rights = mmap.PROT_READ | mmap.PROT_WRITE * is_written
        for offset, length, allowed in ((0, page, 0), (page, inside, rights), (page + inside, page, 0)):
            assert self.protect(ctypes.c_void_p(pages.ctypes.data + offset), ctypes.c_size_t(length), allowed) == 0

    def is_intact(self):
        return bool((self.slack == SLACK).all())
