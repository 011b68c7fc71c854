"""What a launch's buffers hold at the start, how they lie in memory, and how results are compared."""

import ctypes
import functools
import mmap

import launches
import numpy as np
from signature import ALIASES, INPUTS, WRITTEN, declarations, mentions

RECORD = np.dtype([("tag", "i1"), ("count", "u4"), ("weight", "f4"), ("pair", "i2", 2), ("key", "u8")], align=True)
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "int": "i4", "uint": "u4", "long": "i8", "ulong": "u8"}
DTYPES |= {"float": "f4", "double": "f8", "float4": ("f4", 4), "Record": RECORD}
MOST_ELEMENTS = 2**17 + 320
STARTING_AT_ZERO = ("locks", "flags")
SLACK = 0xA5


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
    for field in fields(array) if name not in STARTING_AT_ZERO else []:
        field[...] = random_values(generator, field.dtype, field.shape)
    return array


def fields(array):
    return [array[name] for name in array.dtype.names] if array.dtype.names else [array]


def initial_buffers(source, launch):
    """Where the launch passes one buffer twice, the second name has none of its own."""
    given, kinds = launches.numbers(launch), INPUTS | WRITTEN
    total = given["total"]
    lengths = dict.fromkeys(INPUTS, given["size"]) | dict.fromkeys(WRITTEN, total * 4)
    lengths |= {"edge": given["width"] * given["height"] * given["depth"], "counters": 32, "locks": 32}
    lengths |= dict.fromkeys(["hashes", "board"], total)
    lengths |= dict.fromkeys(
        ["sheet", "mirror", "shelf"], launch.get("sheet_length") or max(given["steps"] + 2, 4) * total
    )
    if record := launch.get("ragged"):
        kinds |= dict.fromkeys(["ragged", "out_ragged"], record["kind"])
        lengths |= dict.fromkeys(["ragged", "out_ragged"], (total - 1) * record["length"] + record["fields"])
    names = [*declarations(source), *mentions(source) & {"shelf"}]
    names = [ALIASES.get(name, name) if launch["twin"] else name for name in names]
    return {name: data(name, kinds[name])[: lengths[name]] for name in names if name in lengths}


def scalar(name, kind, launch):
    return np.dtype(DTYPES[kind]).type(launches.numbers(launch)[name])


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
