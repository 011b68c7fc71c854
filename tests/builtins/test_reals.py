"""The common, relational and geometric functions."""

import numpy as np
import pytest
from calls import assert_all, build, evaluate, identical, kernel_of
from values import DTYPES, REALS, SAMPLES, random_bits, special_combinations

RELATIONS = {
    "isequal(x, y)": np.equal,
    "isnotequal(x, y)": np.not_equal,
    "isgreater(x, y)": np.greater,
    "isgreaterequal(x, y)": np.greater_equal,
    "isless(x, y)": np.less,
    "islessequal(x, y)": np.less_equal,
    "islessgreater(x, y)": lambda x, y: (x < y) | (x > y),
    "isordered(x, y)": lambda x, y: ~np.isnan(x) & ~np.isnan(y),
    "isunordered(x, y)": lambda x, y: np.isnan(x) | np.isnan(y),
    "isfinite(x)": lambda x, y: np.isfinite(x),
    "isinf(x)": lambda x, y: np.isinf(x),
    "isnan(x)": lambda x, y: np.isnan(x),
    "isnormal(x)": lambda x, y: np.isfinite(x) & (abs(x) >= np.finfo(x.dtype).tiny),
    "signbit(x)": lambda x, y: np.signbit(x),
}


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def bitselect(*arrays):
    x, y, z = (array.view(f"u{array.itemsize}") for array in arrays)
    return (x & ~z | y & z).view(arrays[0].dtype)


EXACT = {
    "clamp(x, fmin(y, z), fmax(y, z))": lambda x, y, z: np.fmin(np.fmax(x, np.fmin(y, z)), np.fmax(y, z)),
    "step(x, y)": lambda x, y, z: np.where(y < x, 0, 1),
    "bitselect(x, y, z)": bitselect,
    "nan(AS_BITS(x))": lambda x, y, z: x * np.nan,
}
APPROXIMATE = {"mix(x, y, z)": lambda x, y, z: x + (y - x) * z, "smoothstep(x, y, z)": smoothstep}
WIDTHS = {1: "x", 2: "xy", 3: "xyz", 4: "xyzw"}


def geometry(real, width):
    """Expressions in two 4-vectors, of which the first `width` components count."""
    a, b = (f"{name}.{WIDTHS[width]}" for name in "xy")
    expressions = [f"dot({a}, {b})"]
    for prefix in ["", "fast_"] if real == "float" else [""]:
        expressions += [f"{prefix}length({a})", f"{prefix}distance({a}, {b})"]
        expressions += [f"{prefix}normalize({a}){f'.{axis}' if width > 1 else ''}" for axis in WIDTHS[width]]
    return expressions + [f"cross({a}, {b}).{axis}" for axis in WIDTHS[width] if width > 2]


@pytest.fixture(scope="module")
def program(path):
    kernels = []
    for real, bits in ("float", "uint"), ("double", "ulong"):
        on_vectors = [f"{test.replace('(x', f'(({real}2)x').replace(' y', f' ({real}2)y')}.y" for test in RELATIONS]
        common = [expression.replace("AS_BITS", f"as_{bits}") for expression in EXACT | APPROXIMATE]
        kernels.append(kernel_of(f"relate_{real}", [*RELATIONS, *on_vectors], "int", [real] * 2))
        kernels.append(kernel_of(f"common_{real}", common, real, [real] * 3))
        kernels += [
            kernel_of(f"space_{real}{width}", geometry(real, width), real, [real + "4"] * 2) for width in WIDTHS
        ]
    return build("".join(kernels), path)


@pytest.mark.parametrize("real", REALS)
def test_relations_give_one_for_scalars_and_minus_one_for_vectors(program, real, random):
    x, y = special_combinations([real] * 2)
    scalars, vectors = np.split(evaluate(program[f"relate_{real}"], 2 * len(RELATIONS), "int", x, y), 2)
    for (expression, reference), scalar, vector in zip(RELATIONS.items(), scalars, vectors, strict=True):
        want = reference(x, y).astype(int)
        assert_all((scalar == want) & (vector == -want), expression, scalar, want, x, y)


def run_common(program, real, arguments):
    rows = evaluate(program[f"common_{real}"], len(EXACT | APPROXIMATE), real, *arguments)
    return dict(zip(EXACT | APPROXIMATE, rows, strict=True))


@pytest.mark.parametrize("real", REALS)
def test_exact_common_functions(program, real, random):
    arguments = special_combinations([real] * 3)
    results = run_common(program, real, arguments)
    for expression, reference in EXACT.items():
        got, want = results[expression], reference(*arguments)
        assert_all((got == want) | identical(got, want), expression, got, want, *arguments)


@pytest.mark.parametrize("real", REALS)
def test_blends(program, real, random):
    arguments = [random.uniform(*ends, SAMPLES).astype(DTYPES[real]) for ends in ((-1, 0.4), (0.6, 2), (0, 1))]
    results = run_common(program, real, arguments)
    for expression, reference in APPROXIMATE.items():
        got, want = results[expression], reference(*(array.astype(np.longdouble) for array in arguments))
        assert_all(abs(got - want) <= 4 * np.finfo(got.dtype).eps, expression, got, want, *arguments)


def run_geometry(program, real, width, x, y):
    expressions = geometry(real, width)
    return evaluate(program[f"space_{real}{width}"], len(expressions), real, x, y)


def norm(vectors):
    return np.sqrt((vectors * vectors).sum(axis=1))


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("real", REALS)
def test_geometry(program, real, width, random):
    x, y = random.uniform(-1, 1, (2, SAMPLES, 4)).astype(DTYPES[real])
    a, b = x[:, :width].astype(np.longdouble), y[:, :width].astype(np.longdouble)
    wanted = [(a * b).sum(axis=1), *[norm(a), norm(a - b), *(a.T / norm(a))] * (2 if real == "float" else 1)]
    if width > 2:
        wanted += [*np.cross(a[:, :3], b[:, :3]).T, np.zeros(SAMPLES)][:width]
    for expression, got, want in zip(
        geometry(real, width), run_geometry(program, real, width, x, y), wanted, strict=True
    ):
        assert_all(abs(got - want) <= 4 * np.finfo(got.dtype).eps, expression, got, want, x, y)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("real", REALS)
def test_length_and_normalize_neither_overflow_nor_underflow(program, real, width, random):
    limits = np.finfo(DTYPES[real])
    sizes = np.clip(
        abs(np.nan_to_num(random_bits(real, SAMPLES, random))), 4 * limits.smallest_subnormal, limits.max / 2
    )
    x = (sizes[:, None] * random.uniform(0.3, 1, (SAMPLES, 4))).astype(limits.dtype)
    a = x[:, :width].astype(np.longdouble)
    for got, want in zip(
        run_geometry(program, real, width, x, 0 * x)[1:], [norm(a), norm(a), *(a.T / norm(a))], strict=False
    ):
        assert_all(abs(got - want) <= 3 * limits.eps * want + limits.smallest_subnormal, "rescaling", got, want, x)


@pytest.mark.parametrize("real", REALS)
def test_normalize_keeps_the_digits_of_small_components_beside_a_huge_one(program, real, random):
    limits = np.finfo(DTYPES[real])
    huge = random.integers(limits.maxexp // 2 - 1, limits.maxexp + 1, (SAMPLES, 1))
    below = random.integers(0, limits.nmant - limits.minexp, (SAMPLES, 4)) * [0, 1, 1, 1]
    x = np.ldexp(random.uniform(0.5, 0.99, (SAMPLES, 4)), huge - below).astype(limits.dtype)
    x[0] = limits.max
    a = x.astype(np.longdouble)
    for got, want in zip(run_geometry(program, real, 4, x, 0 * x)[3:7], a.T / norm(a), strict=True):
        assert_all(abs(got - want) <= 3 * limits.eps * want + 2 * limits.smallest_subnormal, "small", got, want, x)


@pytest.mark.parametrize("real", REALS)
def test_normalize_of_zeros_infinities_and_nans(program, real):
    x = np.array(
        [[0, -0.0, 0, 0], [-np.inf, 5, -2, 0], [np.inf, np.inf, -np.inf, np.inf], [1, np.nan, 2, 3]], DTYPES[real]
    )
    want = [[0, -0.0, 0, 0], [-1, 0, -0.0, 0], [0.5, 0.5, -0.5, 0.5], [np.nan] * 4]
    got = run_geometry(program, real, 4, x, x)[3:7].T
    np.testing.assert_allclose(got, want, rtol=3e-7)
    assert (np.signbit(got[:3]) == np.signbit(want[:3])).all()
