"""The maths functions in long double, with the special cases of the OpenCL C specification.

Each takes arrays of long double. One that has two results gives a pair.
"""

import ctypes
import ctypes.util
from fractions import Fraction

import numpy as np

PI = 4 * np.arctan(np.longdouble(1))
LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


class LongDouble(ctypes.c_longdouble):
    """ctypes hands a subclass back as it is, rather than as a Python float."""


def from_libm(name):
    function = LIBM[name + "l"]
    function.restype = LongDouble

    def evaluate(*arrays):
        rows = zip(*(array.astype(float).tolist() for array in arrays), strict=True)
        return np.frombuffer(b"".join(bytes(function(*map(LongDouble, row))) for row in rows), np.longdouble)

    return evaluate


def is_odd(x):
    return abs(np.fmod(x, 2)) == 1


def sinpi(x):
    whole = np.rint(x)
    return np.where(x - whole == 0, np.copysign(0, x), np.sin(PI * (x - whole)) * np.where(is_odd(whole), -1, 1))


def cospi(x):
    return np.sin(PI * (0.5 - abs(x - 2 * np.rint(x / 2))))


def powr(x, y):
    undefined = (x < 0) | np.isnan(y * np.log(abs(x)))
    return np.where(undefined, np.nan, abs(x) ** y)


def rootn(x, n):
    size = np.where((n == 0) | ((x < 0) & ~is_odd(n)), np.nan, abs(x) ** (1 / n))
    return np.where(is_odd(n), np.copysign(size, x), size)


def logb(x):
    return np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log2(abs(x)))


def remquo(x, y):
    def low_bits(a, b):
        if not (np.isfinite(a) and np.isfinite(b) and b != 0):
            return 0
        quotient = round(Fraction(a) / Fraction(b))
        return abs(quotient) % 128 * (-1 if quotient < 0 else 1)

    return from_libm("remainder")(x, y), np.array(list(map(low_bits, x.astype(float), y.astype(float))))


def lgamma_r(x):
    sign = np.where((x <= 0) & (x == np.floor(x)), 0, np.where((x < 0) & is_odd(np.floor(x)), -1, 1))
    return from_libm("lgamma")(x), sign


def fract(x, dtype):
    fraction = np.minimum(x - np.floor(x), 1 - np.finfo(dtype).epsneg)
    return np.where(np.isinf(x) | (x == 0), np.copysign(0, x), fraction), np.floor(x)


def references(dtype):
    same_name = "cbrt ceil copysign cos cosh degrees exp exp2 expm1 fabs floor fmax fmin fmod hypot log log10 log1p"
    same_name += " log2 modf radians rint sin sinh sqrt tan tanh trunc"
    return {
        **{name: getattr(np, name) for name in same_name.split()},
        **{"a" + name: getattr(np, "arc" + name) for name in "sin cos tan tan2 sinh cosh tanh".split()},
        **{name: from_libm(name) for name in "erf erfc lgamma remainder round tgamma".split()},
        **{function.__name__: function for function in (sinpi, cospi, powr, rootn, logb, remquo, lgamma_r)},
        "acospi": lambda x: np.arccos(x) / PI,
        "asinpi": lambda x: np.arcsin(x) / PI,
        "atanpi": lambda x: np.arctan(x) / PI,
        "atan2pi": lambda y, x: np.arctan2(y, x) / PI,
        "divide": np.divide,
        "exp10": lambda x: 10**x,
        "fdim": lambda x, y: np.where(x <= y, 0, x.astype(dtype) - y.astype(dtype)),
        "fract": lambda x: fract(x, dtype),
        "frexp": np.frexp,
        "ilogb": lambda x: np.clip(np.nan_to_num(logb(x), nan=np.inf), -(2**31), 2**31 - 1),
        "ldexp": lambda x, n: np.ldexp(x, n.astype(np.int32)),
        "maxmag": lambda x, y: np.where(abs(x) > abs(y), x, np.where(abs(y) > abs(x), y, np.fmax(x, y))),
        "minmag": lambda x, y: np.where(abs(x) < abs(y), x, np.where(abs(y) < abs(x), y, np.fmin(x, y))),
        "nextafter": lambda x, y: np.nextafter(x.astype(dtype), y.astype(dtype)),
        "pow": np.power,
        "pown": np.power,
        "recip": np.reciprocal,
        "rsqrt": lambda x: 1 / np.sqrt(x),
        "sign": lambda x: np.where(np.isnan(x), 0, np.copysign(np.sign(x), x)),
        "sincos": lambda x: (np.sin(x), np.cos(x)),
        "tanpi": lambda x: sinpi(x) / cospi(x),
    }
