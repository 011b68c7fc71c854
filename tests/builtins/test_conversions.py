"""convert_ with every saturation and rounding mode, and half storage. Long double holds every source exactly."""

import numpy as np
import pytest
from calls import assert_all, build, evaluate, identical, kernel_of
from values import DTYPES, INTEGERS, REALS, SAMPLES, random_bits, special_values

ROUNDINGS = {"_rte": np.rint, "_rtz": np.trunc, "_rtp": np.ceil, "_rtn": np.floor}
MODES = ["", *ROUNDINGS]


def conversions(target):
    return [f"convert_{target}{sat}{mode}" for sat in (["", "_sat"] if target in INTEGERS else [""]) for mode in MODES]


def kernel_from(source):
    """One kernel converts to every type, since there are a hundred pairs."""
    parameters = "".join(f", global {target} *to_{target}" for target in DTYPES)
    stores = [
        f"to_{target}[{row} * count + i] = {name}(from[i]);"
        for target in DTYPES
        for row, name in enumerate(conversions(target))
    ]
    body = "\n".join(["size_t i = get_global_id(0), count = get_global_size(0);", *stores])
    return f"kernel void from_{source}(global const {source} *restrict from{parameters})\n{{\n{body}\n}}\n"


@pytest.fixture(scope="module")
def program(path):
    stores = [f"(vstore_half{mode}(x, 0, (half *)&code), code)" for mode in MODES]
    kernels = [kernel_of(f"halve_{real}", stores, "ushort", [real], "ushort code;") for real in REALS]
    kernels.append(kernel_of("widen", ["vload_half(i, (global const half *)xs)"], "float", ["ushort"]))
    return build("".join(kernels + [kernel_from(source) for source in DTYPES]), path)


def sources(kind, random):
    count, dtype = SAMPLES // 5, DTYPES[kind]
    powers = 2 ** np.arange(66, dtype=np.longdouble)
    near = np.add.outer([powers, -powers], np.arange(-2, 2.1, 0.25)).ravel()
    spread = random.choice([-1, 1], count) * np.longdouble(2) ** random.uniform(-2, 65, count)
    values = np.concatenate([near, spread, random.integers(-600, 600, count) / 2])
    if kind in INTEGERS:
        values = np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.concatenate([special_values(kind), random_bits(kind, count, random), values.astype(dtype)])


def rounded_to(dtype, exact, mode):
    nearest = exact.astype(dtype)
    up = np.where(nearest < exact, np.nextafter(nearest, dtype.type(np.inf)), nearest)
    down = np.where(nearest > exact, np.nextafter(nearest, dtype.type(-np.inf)), nearest)
    return {"_rtp": up, "_rtn": down, "_rtz": np.where(exact < 0, up, down)}.get(mode, nearest)


def check(name, got, x):
    exact, mode = x.astype(np.longdouble), name[-4:]
    if got.dtype.kind == "f":
        want = rounded_to(got.dtype, exact, mode)
        return assert_all(identical(got, want), name, got, want, x)
    if x.dtype.kind != "f" and "_sat" not in name:
        return assert_all(got == x.astype(got.dtype), name, got, x.astype(got.dtype), x)
    whole, limits = ROUNDINGS.get(mode, np.trunc)(exact), np.iinfo(got.dtype)
    want = np.clip(np.nan_to_num(whole), np.longdouble(limits.min), np.longdouble(limits.max))
    undefined = (want != whole) & ("_sat" not in name)
    return assert_all((got.astype(np.longdouble) == want) | undefined, name, got, want, x)


@pytest.mark.parametrize("source", DTYPES)
def test_conversions(program, source, random):
    x = sources(source, random)
    results = {target: np.zeros((len(conversions(target)), len(x)), dtype) for target, dtype in DTYPES.items()}
    program[f"from_{source}"]((len(x),), None, x, *results.values())
    for target, rows in results.items():
        for name, got in zip(conversions(target), rows, strict=True):
            check(name, got, x)


EVERY_HALF = np.arange(2**16).astype(np.uint16)


def test_every_half_loads(program):
    (got,), want = evaluate(program.widen, 1, "float", EVERY_HALF), EVERY_HALF.view(np.float16)
    assert_all(identical(got, want), "vload_half", got, want, EVERY_HALF)


@pytest.mark.parametrize("real", REALS)
def test_half_stores_round_at_and_beside_every_half_and_tie(program, real, random):
    halves = EVERY_HALF.view(np.float16).astype(DTYPES[real])
    edges = np.concatenate([halves, (halves[1:] + halves[:-1]) / 2, [65520, -65520, 65536]]).astype(DTYPES[real])
    x = np.concatenate([edges, np.nextafter(edges, edges * 0), np.nextafter(edges, edges * 2), sources(real, random)])
    for mode, codes in zip(MODES, evaluate(program[f"halve_{real}"], len(MODES), "ushort", x), strict=True):
        got, want = codes.view(np.float16), rounded_to(np.dtype(np.float16), x, mode)
        assert_all(identical(got, want), f"vstore_half{mode}", got, want, x)
