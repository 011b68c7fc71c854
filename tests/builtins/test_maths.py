"""Every maths function against long double, within bounds.toml. With -s, the largest errors are printed."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import tomllib
from calls import assert_all, build, evaluate, identical, kernel_of
from exact_maths import PI, references
from values import DTYPES, REALS, SAMPLES, random_bits, special_combinations

BOUNDS = tomllib.loads(Path(__file__).with_name("bounds.toml").read_text())
BINARY = "atan2 atan2pi copysign divide fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder remquo"
WITH_INTEGER = "ldexp pown rootn"
SECOND_RESULT = dict(fract="real", modf="real", sincos="real", frexp="int", lgamma_r="int", remquo="int")
EITHER_ZERO = "fmax fmin maxmag minmag"
CHUNK = min(SAMPLES, 200_000)


class Function(NamedTuple):
    name: str
    real: str
    prefix: str = ""

    def __str__(self):
        return f"{self.real}_{self.prefix}{self.name}"

    @property
    def arguments(self):
        second = [self.real] if self.name in BINARY.split() else ["int"] if self.name in WITH_INTEGER.split() else []
        return [self.real, *second]

    @property
    def result(self):
        return "int" if self.name == "ilogb" else self.real

    def kernel(self):
        call = f"{self.prefix}{self.name}({'x, y' if len(self.arguments) == 2 else 'x'}"
        if self.name not in SECOND_RESULT:
            return kernel_of(self, [call + ")"], self.result, self.arguments)
        variable = SECOND_RESULT[self.name].replace("real", self.real) + " second;"
        return kernel_of(self, [call + ", &second)", "second"], self.result, self.arguments, variable)

    def run(self, program, *arguments):
        return evaluate(program[str(self)], 1 + (self.name in SECOND_RESULT), self.result, *arguments)

    def exact(self, *arguments):
        results = references(DTYPES[self.real])[self.name](*(array.astype(np.longdouble) for array in arguments))
        return np.array(results, np.longdouble, ndmin=2)


FULL = [Function(name, real) for name in BOUNDS["ulps"] for real in REALS]
HALF, NATIVE = ([Function(name, "float", prefix) for name in BOUNDS["native"]] for prefix in ("half_", "native_"))


@pytest.fixture(scope="module")
def program(path):
    return build("".join(function.kernel() for function in FULL + HALF + NATIVE), path)


def reals(real, random):
    """Numbers of every size, with more where functions change fastest or their algorithms switch."""
    count, limits = CHUNK // 8, np.finfo(DTYPES[real])
    signs = random.choice([-1, 1], count)
    groups = [
        random_bits(real, count, random),
        random.uniform(-1, 1, count),
        random.uniform(-5, 5, count),
        random.uniform(-1.2, 1.2, count) * limits.maxexp,
        signs * 2 ** random.uniform(-30, 30, count),
        signs * (1 + random.uniform(-1, 1, count) * 2 ** random.uniform(-limits.nmant, 0, count)),
        signs * np.rint(2 ** random.uniform(0, limits.nmant / 2 + 5, count)) * PI / 2,
        random.integers(-40, 40, count) / 4,
    ]
    return np.concatenate([group.astype(limits.dtype) for group in groups])


def random_arguments(name, kinds, random):
    x = reals(kinds[0], random)
    if len(kinds) == 1:
        return [x]
    y = random.permutation(reals(kinds[0], random))
    if name.startswith("pow"):  # Errors are largest just short of overflow and underflow.
        y[::2] = (random.uniform(-1.2, 1.05, len(x)) * np.finfo(x.dtype).maxexp / np.log2(abs(x)))[::2]
    if name in ("fmod", "remainder", "remquo"):  # And these are hardest where the quotient is nearly whole.
        y[::2] = (x / np.rint(2 ** random.uniform(0, 30, len(x))))[::2]
    return [x, np.clip(np.nan_to_num(y.astype(float)), -(2**31), 2**31 - 1).astype("i4") if "int" in kinds else y]


def errors_in_ulps(got, exact):
    if got.dtype.kind == "i":
        return abs(got - exact)
    limits, rounded = np.finfo(got.dtype), exact.astype(got.dtype)
    beyond = np.ldexp(np.longdouble(1), limits.maxexp)
    exponent = np.frexp(np.clip(abs(exact), limits.tiny, limits.max))[1] - 1
    distance = abs(np.clip(got.astype(np.longdouble), -beyond, beyond) - np.clip(exact, -beyond, beyond))
    errors = np.ldexp(distance, limits.nmant - exponent)
    errors[np.isnan(errors) | (np.isinf(exact) & (got != exact))] = np.inf
    errors[(np.isnan(got) & np.isnan(exact)) | (np.isinf(got) & (got == rounded))] = 0
    return errors


def largest_error(program, function, arguments):
    bound, worst = 8192 if function.prefix else BOUNDS["ulps"][function.name], 0
    for got, exact in zip(function.run(program, *arguments), function.exact(*arguments), strict=True):
        errors = errors_in_ulps(got, exact)
        right_zero = (exact != 0) | identical(got, exact) | (function.name in EITHER_ZERO.split())
        assert_all((errors <= bound) & right_zero, function, got, exact, *arguments)
        worst = max(worst, errors.max())
    return worst


@pytest.mark.parametrize("function", FULL + HALF, ids=str)
def test_within_bound(program, function, random):
    worst = largest_error(program, function, special_combinations(function.arguments))
    for _ in range(SAMPLES // CHUNK):
        arguments = random_arguments(function.name, function.arguments, random)
        worst = max(worst, largest_error(program, function, arguments))
    print(f"{function}: {worst:.2f} ULP")


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_floats_beside_every_zero_and_pole(program, name):
    nearest = (np.arange(1, 25_000) * PI / 2).astype(np.float32)
    x = np.concatenate([nearest, np.nextafter(nearest, np.float32(0)), np.nextafter(nearest, np.float32(np.inf))])
    assert largest_error(program, Function(name, "float"), [x]) <= BOUNDS["ulps"][name]


@pytest.mark.parametrize("real", REALS)
def test_steep_arctangents_are_within_one_ulp(program, real, random):
    """The rounding of pi / 2 must not bias them: callers compare them with the C library's to the last place."""
    assert largest_error(program, Function("atan", real), [random.uniform(2, 20, CHUNK).astype(DTYPES[real])]) < 1


@pytest.mark.parametrize("real", REALS)
def test_powers_of_two_and_their_logarithms_are_exact(program, real):
    limits = np.finfo(DTYPES[real])
    n = np.arange(limits.minexp - limits.nmant, limits.maxexp).astype(limits.dtype)
    powers = np.ldexp(np.ones_like(n), n.astype(int))
    assert (Function("exp2", real).run(program, n) == powers).all()
    assert (Function("pow", real).run(program, np.full_like(n, 2), n) == powers).all()
    assert (Function("log2", real).run(program, powers) == n).all()


@pytest.mark.parametrize("real", REALS)
def test_log10_counts_digits(program, real):
    n = np.arange(23)
    assert (Function("log10", real).run(program, (10.0**n).astype(DTYPES[real])) == n).all()


@pytest.mark.parametrize("real", REALS)
@pytest.mark.parametrize("name", ["exp", "exp10", "cos", "cosh", "cospi"])
def test_zero_gives_exactly_one(program, name, real):
    assert (Function(name, real).run(program, np.array([0.0, -0.0], DTYPES[real])) == 1).all()


@pytest.mark.parametrize("real", REALS)
@pytest.mark.parametrize("name", ["sin", "cos", "sinpi", "cospi", "tanh", "erf"])
def test_bounded_functions_reach_one_and_stay_within_it(program, name, real, random):
    nudges = random.choice([-1, 1], CHUNK) * 2 ** random.uniform(-30, -8, CHUNK)
    peaks = [random.integers(-9, 9, CHUNK) * step + nudges for step in (PI / 2, 0.5)]
    x = np.concatenate([*peaks, random.uniform(-20, 20, CHUNK)]).astype(DTYPES[real])
    assert abs(Function(name, real).run(program, x)).max() == 1


@pytest.mark.parametrize("function", NATIVE, ids=str)
def test_native_forms(program, function, random):
    bound = BOUNDS["native"][function.name]
    spread = (np.geomspace if bound["low"] > 0 else np.linspace)(bound["low"], bound["high"], SAMPLES)
    arguments = [random.permutation(spread).astype(np.float32) for _ in function.arguments]
    (got,), (exact,) = function.run(program, *arguments), function.exact(*arguments)
    allowed = bound.get("absolute", 0) + bound.get("relative", 0) * abs(exact)
    assert_all(abs(got - exact) <= allowed, function, got, exact, *arguments)


def test_native_forms_keep_their_limits(program):
    x = np.array([0, np.inf, -np.inf, np.nan], np.float32)
    for name, limits in ("exp", [1, np.inf, 0, np.nan]), ("log", [-np.inf, np.inf, np.nan, np.nan]):
        np.testing.assert_equal(Function(name, "float", "native_").run(program, x)[0], limits)
