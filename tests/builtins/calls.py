"""Evaluates OpenCL C expressions over arrays. Many share one program, because every program costs a C compile."""

import os
import platform
from unittest import mock

import numpy as np
import ocl2c
from values import DTYPES


def build(source, path):
    """The scalar path is built without FMA where the CPU allows, so that mad() is tested both fused and not."""
    unfused = " -mno-fma -mno-avx512f" if path == "scalar" and platform.machine() == "x86_64" else ""
    with mock.patch.dict(os.environ, OCL2C_CFLAGS=os.environ.get("OCL2C_CFLAGS", "") + unfused):
        return ocl2c.build(
            source, options=["-cl-std=CL2.0", "--assume=nothing", *(["--scalar"] if path == "scalar" else [])]
        )


def kernel_of(name, expressions, result, arguments, variables=""):
    """A kernel that stores a row for each expression in x, y and z, which have the types in `arguments`."""
    named = list(zip("xyz", arguments, strict=False))
    parameters = "".join(f", global const {kind} *{letter}s" for letter, kind in named)
    lines = ["size_t i = get_global_id(0), count = get_global_size(0);", variables]
    lines += [f"{kind} {letter} = {letter}s[i];" for letter, kind in named]
    lines += [f"out[{row} * count + i] = {expression};" for row, expression in enumerate(expressions)]
    return f"kernel void {name}(global {result} *out{parameters})\n{{\n" + "\n".join(lines) + "\n}\n"


def evaluate(kernel, rows, result, *arrays):
    out = np.zeros((rows, len(arrays[0])), DTYPES[result])
    kernel((out.shape[1],), None, out, *map(np.ascontiguousarray, arrays))
    return out


def assert_all(right, label, got, want, *arguments):
    """Fails with the first few cases where `right` is false."""
    wrong = np.flatnonzero(~right)
    cases = [f"{[argument[i] for argument in arguments]} gives {got[i]!r}, not {want[i]!r}" for i in wrong[:5]]
    assert not cases, f"{label}: {len(wrong)} wrong\n" + "\n".join(cases)


def identical(got, want):
    """Equal, in the signs of zeros too; NaNs all count as one."""
    return ((got == want) & (np.signbit(got) == np.signbit(want))) | ((got != got) & (want != want))
