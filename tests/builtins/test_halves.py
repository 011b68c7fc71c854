"""Half arithmetic against NumPy's, which rounds each exact result once."""

import os
import platform
from unittest import mock

import numpy as np
import ocl2c
import pytest
from calls import assert_all, identical

EVERY = np.arange(65536, dtype=np.uint16).view(np.float16)
X, Y, Z = EVERY, *(np.random.default_rng(seed).permutation(EVERY) for seed in (1, 2))
WIDE = [array.astype(np.longdouble) for array in (X, Y, Z)]

EXACT = {
    "x + y": lambda x, y, z: x + y,
    "x - y": lambda x, y, z: x - y,
    "x * y": lambda x, y, z: x * y,
    "x / y": lambda x, y, z: x / y,
    "x * y + z": lambda x, y, z: np.float16(np.float64(x * y)) + z,
    "fma(x, y, z)": lambda x, y, z: x * y + z,
    "sqrt(x)": lambda x, y, z: np.sqrt(x),
    "-x": lambda x, y, z: -x,
    "x < y ? x : z": lambda x, y, z: np.where(x < y, x, z),
    "(bool)x ? y : 0.1h": lambda x, y, z: np.where(x != 0, y, 0.1),
    "!x + (x && y) + (x == y)": lambda x, y, z: 1.0 * (x == 0) + ((x != 0) & (y != 0)) + (x == y),
    "(x++, x)": lambda x, y, z: x + 1,
    "(x *= 1.0001f)": lambda x, y, z: np.float32(x) * np.float32(1.0001),
    "x * 1.0004882812500001": lambda x, y, z: np.float64(x) * 1.0004882812500001,
    "floor(x)": lambda x, y, z: np.floor(x),
    "(modf(x, &y), y)": lambda x, y, z: np.trunc(x),
    "nextafter(x, y)": lambda x, y, z: np.where(x == y, y, np.nextafter(np.float16(x), np.float16(y))),
    "isnormal(x)": lambda x, y, z: 1.0 * (np.isfinite(x) & (abs(x) >= 2.0**-14)),
    "convert_half(as_short(x))": lambda x, y, z: X.view(np.int16).astype(float),
    "convert_short_sat_rte(x)": lambda x, y, z: np.nan_to_num(np.rint(x), nan=0).clip(-32768, 32767) + 0.0,
    "((half4)(x, (half2)(y, 2), z) * 2.0h).w": lambda x, y, z: z * 2,
    "select((half2)x, (half2)y, (half2)(x, y) > z).y": lambda x, y, z: np.where(y > z, y, x),
    "bitselect(x, y, as_half((ushort)0x8000))": lambda x, y, z: np.copysign(x, y),
    "table[i & 3] * scale": lambda x, y, z: np.resize(np.float16([0.1, -3, 65504, 6e-8]), 65536) * 0.5,
}
CLOSE = {"exp(x)": np.exp, "log(x)": np.log, "sin(x)": np.sin, "tanh((half2)x).y": np.tanh}

SOURCE = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nconstant half table[] = {0.1, -3, HALF_MAX, 6e-8f};\n"
SOURCE += "".join(
    f"kernel void k{number}(global half *out, global half *xs, global half *ys, global half *zs, half scale)\n"
    f"{{ int i = get_global_id(0); half x = xs[i], y = ys[i], z = zs[i]; out[i] = {text}; }}\n"
    for number, text in enumerate([*EXACT, *CLOSE])
)
PATHS = {"vector": ("", ""), "scalar": ("--scalar", "")}
if platform.machine() == "x86_64":
    PATHS["without F16C"] = ("", "-march=x86-64")


@pytest.fixture(scope="module", params=PATHS)
def program(request):
    option, flags = PATHS[request.param]
    with mock.patch.dict(os.environ, OCL2C_CFLAGS=flags):
        return ocl2c.build(SOURCE, f"--verify --assume=nothing {option}")


def computed(program, text):
    out = np.zeros_like(X)
    program[f"k{[*EXACT, *CLOSE].index(text)}"](X.shape, None, out, X, Y, Z, 0.5)
    return out


@pytest.mark.parametrize("text", EXACT)
def test_correctly_rounded(program, text):
    with np.errstate(all="ignore"):
        want = np.float64(EXACT[text](*WIDE)).astype(np.float16)
    got = computed(program, text)
    assert_all(identical(got, want), text, got, want, X, Y, Z)


@pytest.mark.parametrize("text", CLOSE)
def test_within_one_ulp(program, text):
    with np.errstate(all="ignore"):
        want, got = CLOSE[text](np.float64(X)).astype(np.float16), computed(program, text)
    assert_all(identical(got, want) | (abs(got.view(np.int16) - want.view(np.int16)) <= 1), text, got, want, X)
