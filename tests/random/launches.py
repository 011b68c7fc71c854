"""Random launches of a random kernel: its range, its numbers, and the state that its caller is in.

A launch is a plain dictionary of choices. Everything else follows from it, so any of them may shrink on its own.
"""

import math
import random

import caller
from scope import FEW_ITEMS
from shapes import arranged
from signature import mentions

MOST_MEMBERS = 256
GROUP_WORDS = {"barrier", "get_local_id", "get_group_id", "get_local_size"}


def is_interpreted(source):
    """Oclgrind is its reference, which costs much for each work-item, where PoCL would for each such kernel."""
    return bool(mentions(source) & {"local", "barrier", "reqd_work_group_size", "printf"})


def random_sizes(rng, shape, needs_groups):
    if shape.required_size:
        return [size * rng.choice([1, 1, 2, 3, 12]) for size in shape.required_size], list(shape.required_size)
    across = [1, 3, 7, 8, 16, 16, 24, 32, 33, 64, 64, 100, 128, 256][: 14 if len(shape.axes) == 1 else 11]
    local = [rng.choice(across), rng.choice([1, 2, 3, 4, 5, 8, 9, 16]), rng.choice([1, 2, 3])][: len(shape.axes)]
    sizes = [size * rng.choice([1, 1, 2, 3, 5]) for size in local]
    has_groups = needs_groups or rng.random() < 0.2
    if not has_groups:
        sizes = [rng.choice([size, size + rng.randrange(9)]) for size in sizes]
    if shape.is_flat:
        sizes[1:] = local[1:] = [1] * len(sizes[1:])
    return sizes, local if has_groups else None


def random_range(rng, shape, needs_groups, least, most, has_offset):
    offsets = [0, 0, 0, 1, 5, 16] + [2**31 - 9, 2**32 - 20, 2**40] * shape.takes_any_offset
    while True:
        sizes, local = random_sizes(rng, shape, needs_groups)
        offset = [
            rng.choice(offsets) if has_offset and not (axis and shape.is_flat) else 0 for axis in range(len(sizes))
        ]
        launch = {"global": sizes, "local": local, "offset": offset, "relative": shape.takes_any_offset}
        launch |= {"dimensions": shape.dimensions, "axes": list(shape.axes)}
        items = max(math.prod(extents(launch)), math.prod(sizes))
        if least <= items <= max(most, math.prod(shape.required_size or [])) and math.prod(local or []) <= MOST_MEMBERS:
            return launch


def random_launch(kernel, source, number):
    rng, is_slow = random.Random(f"{kernel.seed} {number}"), is_interpreted(source)
    most = rng.choice([100, 100, 100, 300] if is_slow else [300, 600, 600, 1500, 1500, 8000])
    most = min(most, FEW_ITEMS) if kernel.demands.get("has_few_items") else most
    needs_groups = bool(mentions(source) & GROUP_WORDS)
    launch = random_range(rng, kernel.shape, needs_groups, 40 if number == 0 else 1, most, number > 0)
    total, across = math.prod(extents(launch)), launch["global"][0]
    inside = [max(1, extent - rng.choice([0, 0, 1, 2, 5, 17, -3, extent * 3 // 4])) for extent in extents(launch)]
    return launch | {
        **dict(zip(("width", "height", "depth"), inside, strict=True)),
        "rounds": rng.choice([0, 1, 2, 3, 4, 7, 8, 15]),
        "steps": min(rng.choice([0, 1, 3, 8, 17, 33, 64, 131, 300]), (2000 if is_slow else 100000) // total),
        "divisor": rng.choice([1, 2, 3, 7, 8, 16, 37, 64, 255, 1000, across]),
        "bias": rng.randint(-40, 40),
        "limit": rng.choice([-3, 0, 1, total, total - 1, rng.randint(0, total), rng.randint(0, across)]),
        "base": rng.choice([0, 2**32 - 3, 2**32 - 45, 2**31 - 11, 2**24 - 5, rng.getrandbits(32)]),
        "wide": rng.choice([0, 19, -1, 2**32 + 9, -(2**32) + 30, 2**31, -(2**63), 2**63 - 1, rng.getrandbits(63)]),
        "small": rng.randint(-128, 127),
        "scale": rng.choice([0.0, 1.0, -2.5, 0.1, 1e30]),
        "twin": rng.choice([None, "0", "0", kernel.demands.get("shift", "0")]),
        "ragged": kernel.demands.get("ragged"),
        "sheet_length": kernel.demands.get("sheet_length"),
        "at_end": number % 2 == 0,
        "threads": rng.choice([1] * 5 + [2, 3]),
        "caller": rng.choice(list(caller.STATES)) if rng.random() < 0.15 else None,
        "facts": rng.getrandbits(30) if rng.random() < 0.1 else None,
    }


def sizes(launch):
    """The global size, the local size and the offset, in the order of the real dimensions."""
    axes = launch.get("axes", [0, 1, 2])
    return [arranged(launch[key], axes) for key in ("global", "local", "offset")]


def extents(launch):
    """How far `x`, `y` and `z` reach."""
    reach = [
        size + offset * (not launch["relative"])
        for size, offset in zip(launch["global"], launch["offset"], strict=True)
    ]
    return [*reach[: launch.get("dimensions")], 1, 1][:3]


def numbers(launch):
    pitch, rows, slices = extents(launch)
    total = pitch * rows * slices
    return launch | {"pitch": pitch, "rows": rows, "total": total, "size": max(16, launch["steps"]) * total + 320}


def twin_shift(launch):
    return {"1": 1, "total": numbers(launch)["total"]}.get(launch["twin"], 0)
