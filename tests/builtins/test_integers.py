"""The integer functions, for every type, against Python's unbounded integers."""

import numpy as np
import pytest
from calls import assert_all, build, evaluate, kernel_of
from values import DTYPES, INTEGERS, SAMPLES, random_bits, special_combinations


def references(kind):
    limits = np.iinfo(DTYPES[kind])
    width, size = limits.bits, 1 << limits.bits

    def saturate(value):
        return min(max(value, limits.min), limits.max)

    table = {
        "abs(x)": lambda x, y, z: abs(x),
        "abs_diff(x, y)": lambda x, y, z: abs(x - y),
        "add_sat(x, y)": lambda x, y, z: saturate(x + y),
        "sub_sat(x, y)": lambda x, y, z: saturate(x - y),
        "mad_sat(x, y, z)": lambda x, y, z: saturate(x * y + z),
        "hadd(x, y)": lambda x, y, z: (x + y) >> 1,
        "rhadd(x, y)": lambda x, y, z: (x + y + 1) >> 1,
        "clamp(x, min(y, z), max(y, z))": lambda x, y, z: sorted((x, y, z))[1],
        "bitselect(x, y, z)": lambda x, y, z: x & ~z | y & z,
        "clz(x)": lambda x, y, z: width - (x % size).bit_length(),
        "ctz(x)": lambda x, y, z: (x & -x).bit_length() - 1 if x else width,
        "popcount(x)": lambda x, y, z: (x % size).bit_count(),
        "rotate(x, y)": lambda x, y, z: (x % size * (size + 1) << y % width) >> width,
        "mul_hi(x, y)": lambda x, y, z: x * y >> width,
        "mad_hi(x, y, z)": lambda x, y, z: (x * y >> width) + z,
    }
    if width < 64:
        upsample = f"upsample(x, (u{kind.lstrip('u')})y)"
        table[upsample] = lambda x, y, z: y
        table[f"{upsample} >> {width}"] = lambda x, y, z: x
    if width == 32:
        table["mul24(x >> 8, y >> 8)"] = lambda x, y, z: (x >> 8) * (y >> 8)
        table["mad24(x >> 8, y >> 8, z)"] = lambda x, y, z: (x >> 8) * (y >> 8) + z
    return table


@pytest.fixture(scope="module")
def program(path):
    return build("".join(kernel_of(f"of_{kind}", references(kind), kind, (kind,) * 3) for kind in INTEGERS), path)


@pytest.mark.parametrize("kind", INTEGERS)
def test_integer_functions(program, kind, random):
    dtype, count, table = DTYPES[kind], SAMPLES // 5, references(kind)
    shifts = [random.integers(0, 8 * dtype.itemsize, count).astype(dtype) for _ in range(3)]
    arguments = [
        np.concatenate([special, random_bits(kind, count, random), random_bits(kind, count, random) >> shift])
        for special, shift in zip(special_combinations([kind] * 3), shifts, strict=True)
    ]
    results = evaluate(program[f"of_{kind}"], len(table), kind, *arguments)
    for (expression, reference), got in zip(table.items(), results, strict=True):
        exact = map(reference, *(argument.tolist() for argument in arguments))
        want = np.array([value % 2**64 for value in exact], np.uint64).astype(dtype)
        assert_all(got == want, expression, got, want, *arguments)
