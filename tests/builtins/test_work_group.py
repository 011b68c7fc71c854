"""The work_group_ functions, in groups of one to three dimensions, whole and cut short by the range."""

import itertools

import numpy as np
import pytest
from calls import build
from values import DTYPES

KINDS = ["int", "uint", "long", "ulong", "float", "double"]
OPERATIONS = dict(add=np.add, min=np.minimum, max=np.maximum)
SHAPES = [((1,), (1,)), ((150,), (37,)), ((12, 7), (5, 3)), ((4, 6, 4), (2, 3, 4)), ((8192,), (8192,))]
FORMS = ["reduce", "scan_inclusive", "scan_exclusive"]
LAST = [f"get_local_size({dimension}) - 1" for dimension in range(3)]
EXPRESSIONS = [
    *(f"work_group_{form}_{operation}(x)" for operation in OPERATIONS for form in FORMS),
    f"work_group_broadcast(x, {LAST[0]})",
    f"work_group_broadcast(x, 0, {LAST[1]})",
    f"work_group_broadcast(x, {LAST[0]}, 0, {LAST[2]})",
    "work_group_all(x != 3 ? -2 : 0) != 0",
    "work_group_any(x == 3 ? -2 : 0) != 0",
]


@pytest.fixture(scope="module")
def program(path):
    stores = "".join(f"out[{len(EXPRESSIONS)} * i + {row}] = {call};\n" for row, call in enumerate(EXPRESSIONS))
    kernels = (
        f"kernel void of_{kind}(global const {kind} *values, global {kind} *out)\n"
        f"{{\nsize_t i = get_global_linear_id();\n{kind} x = values[i];\n{stores}}}\n"
        for kind in KINDS
    )
    return build("".join(kernels), path)


def expected(group):
    """A row for each expression, given one group's values with z as the first axis."""
    x, rows = group.ravel(), []
    limits = (-np.inf, np.inf) if x.dtype.kind == "f" else (np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)
    for operation, identity in zip(OPERATIONS.values(), (0, limits[1], limits[0]), strict=True):
        inclusive = operation.accumulate(x, dtype=x.dtype)
        rows += [inclusive[-1], inclusive, np.concatenate([np.array([identity], x.dtype), inclusive[:-1]])]
    rows += [group[0, 0, -1], group[0, -1, 0], group[-1, 0, -1], (x != 3).all(), (x == 3).any()]
    return np.stack([np.broadcast_to(row, x.shape).astype(x.dtype) for row in rows], axis=1)


@pytest.mark.parametrize("size, local", SHAPES, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_work_group_functions(program, kind, size, local, random):
    shape, steps = ((1, 1, *reversed(extents))[-3:] for extents in (size, local))
    values = random.integers(-20, 20, shape).astype(DTYPES[kind])
    out = np.zeros((*shape, len(EXPRESSIONS)), values.dtype)
    program[f"of_{kind}"](size, local, values, out)
    cuts = ([slice(at, at + step) for at in range(0, extent, step)] for extent, step in zip(shape, steps, strict=True))
    for group in itertools.product(*cuts):
        np.testing.assert_array_equal(out[group].reshape(-1, len(EXPRESSIONS)), expected(values[group]))
