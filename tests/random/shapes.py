"""The shape of range that a kernel is written for, and the ids that it derives from it."""

import re
from dataclasses import dataclass

import grammar
from scope import COLUMN, ROW, UNIFORM, Value


@dataclass(frozen=True)
class Shape:
    """Kernels and launches count dimensions in the order x, y, z, and `axes` says where each really lies."""

    dimensions: int  # that the kernel computes with
    axes: tuple  # longer than that if the range has spare dimensions, along which work-items do the same
    takes_any_offset: bool
    is_flat: bool  # only x is longer than 1, which the translator cannot know
    required_size: tuple | None

    def arranged(self, text):
        """`text` with each query asking about the dimension's real place."""
        axes = (*self.axes, *range(len(self.axes), 3))
        return re.sub(r"(get_\w+)\((\d)\)", lambda call: f"{call[1]}({axes[int(call[2])]})", text)


def arranged(sizes, axes):
    return sizes and tuple(sizes[axes.index(axis)] for axis in range(len(sizes)))


def random_shape(rng, dimensions, spare=0, is_relative=False, is_flat=False, has_barriers=False):
    count = dimensions + spare
    axes = rng.sample(range(count), count) if rng.random() < 0.2 else range(count)
    required = (rng.choice([4, 16, 24, 32]), rng.choice([1, 4]), 2)[:count]
    is_required = has_barriers and not is_flat and rng.random() < 0.15
    return Shape(dimensions, tuple(axes), is_relative or rng.random() < 0.2, is_flat, required if is_required else None)


def row_major(dimensions):
    return ["x", "y * pitch + x", "(z * rows + y) * pitch + x"][dimensions - 1]


def flattened(id_query, size_query, dimensions):
    text = f"{id_query}({dimensions - 1})"
    for axis in reversed(range(dimensions - 1)):
        text = f"{f'({text})' if '+' in text else text} * {size_query}({axis}) + {id_query}({axis})"
    return text


def id_declarations(rng, shape):
    """The names that a kernel's body may use, each with its declaration, which may use earlier ones."""
    kind, dimensions = rng.choice(["int", "int", "int", "uint", "uint", "size_t", "long"]), shape.dimensions
    forms = ["get_global_id(@) - get_global_offset(@)", "get_group_id(@) * get_local_size(@) + get_local_id(@)"]
    form = rng.choice(forms) if shape.takes_any_offset else "get_global_id(@)"
    ids = ["0" if dimensions <= axis < len(shape.axes) else form.replace("@", str(axis)) for axis in range(3)]
    item = "x * rows + y" if dimensions == 2 and rng.random() < 0.2 else row_major(dimensions)
    me = flattened("get_local_id", "get_local_size", dimensions)
    return [
        *((name, f"const {kind} {name} = {text};") for name, text in zip("xyz", ids, strict=True)),
        ("item", f"const {kind} item = {'x' if shape.is_flat else item};"),
        ("me", f"const {rng.choice(['int', 'uint', 'size_t'])} me = {me};"),
        ("members", f"const int members = {' * '.join(f'get_local_size({axis})' for axis in range(dimensions))};"),
        ("group", f"const int group = {flattened('get_group_id', 'get_num_groups', dimensions)};"),
        ("flag", "local int flag;"),
        ("bins", "local uint bins[32];"),
        ("batons", "local uint batons[256];"),
        ("hash", "uint hash = 0;"),
    ]


GUARDED_IDS = ["@", "@", "@", "(uint)@", "@ + 3", "@ - 5", "@ * 2", "40 - @", "(uchar)@", "(uint)@ + base"]
GUARDED_IDS += ["@ + wide / 2", "wide / 2 + (int)@", "bias - 3 * @"]
BOUNDS = ["limit", "limit", "(uint)limit", "width - 1", "$step", "bias", "wide", "wide / 2 + 9", "base", "small"]


def id_values(rng, dimensions, sees_groups):
    ids = {"x": COLUMN, "item": COLUMN if dimensions == 1 else COLUMN | ROW}
    ids |= dict.fromkeys("yz"[: dimensions - 1], ROW)
    ids |= {"me": COLUMN | ROW, "get_local_id(0)": COLUMN, "group": UNIFORM} if sees_groups else {}
    values = [Value(kind, f"({kind})get_global_id(0)", COLUMN) for kind in ("ulong", "uint", "int")]
    for name, depends in ids.items():
        values += [Value("tiny", f"(int){name}", depends, weight=2), Value("uint", f"(uint){name}", depends)]
        values += [Value("step", f"(int)({name} % 5)", depends, weight=0.4)]
    for name in [*ids, "get_global_id(0)"] * 2:
        left, right = rng.sample([rng.choice(GUARDED_IDS).replace("@", name), rng.choice(BOUNDS)], 2)
        values.append(Value("guard", f"({left} {rng.choice(grammar.COMPARISONS)} {right})", ids.get(name, COLUMN)))
    return [*values, Value("bool", "$guard", COLUMN, weight=8)]


def spare_guard(rng, shape):
    """A test that some work-items along the spare dimensions pass; empty if all are to go on."""
    forms = ["get_local_id(@) == 0", "get_local_id(@) < 2", "get_local_id(@) == get_local_size(@) - 1"]
    forms += ["get_global_id(@) == get_global_offset(@)"]
    spare = range(shape.dimensions, len(shape.axes))
    return " && ".join(rng.choice(forms).replace("@", str(axis)) for axis in spare if rng.random() < 0.8)
