"""OpenCL's scalar types, and arguments of them to test with."""

import os

import numpy as np

INTEGERS = dict(char="i1", uchar="u1", short="i2", ushort="u2", int="i4", uint="u4", long="i8", ulong="u8")
REALS = dict(float="f4", double="f8")
DTYPES = {name: np.dtype(code) for name, code in (INTEGERS | REALS).items()}
SAMPLES = int(os.environ.get("OCL2C_TEST_SAMPLES", 10_000))


def random_bits(kind, count, random):
    return np.frombuffer(random.bytes(count * DTYPES[kind].itemsize), DTYPES[kind])


def special_values(kind):
    dtype = DTYPES[kind]
    if kind in INTEGERS:
        limits = np.iinfo(dtype)
        near = [base + step for base in (limits.min, 0, limits.max // 2, limits.max) for step in range(-2, 3)]
        return np.array([value for value in near if limits.min <= value <= limits.max], dtype)
    limits = np.finfo(dtype)
    exact = 2.0**limits.nmant
    sizes = [0, limits.smallest_subnormal, limits.tiny / 3, limits.tiny, limits.eps, 0.25, 0.5, 1 - limits.epsneg, 1]
    sizes += [1 + limits.eps, 1.5, 2, 2.5, 3, 4, 7, 10, exact - 0.5, exact + 1, 2 * exact, limits.max, np.inf, np.nan]
    return np.array(sizes + [-size for size in sizes], dtype)


def special_combinations(kinds):
    return [grid.ravel() for grid in np.meshgrid(*map(special_values, kinds))]
