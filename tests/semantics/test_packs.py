"""Kernels on vector types, some of which only look as if their components went side by side, against scalar code."""

import random
import re

import numpy as np
import ocl2c
import pytest

KERNELS = 24
SHAPES = [("float", 4), ("float", 2), ("int", 8), ("uchar", 4), ("short", 16), ("double", 2), ("uchar", 3), ("int", 3)]
EVEN = [
    "v = v * w + (T)n;",
    "v = max(v, w) - LOAD(b, i + 1);",
    "v = w > v ? v : w + w;",
    "for (int j = 0; j < n; j++) { v += LOAD(b, i + j * 3) * (T)j; w -= v; }",
    "if (n > 2) v = w; else w = v + v;",
    "for (int j = 0; j < 9; j++) { v += w; if (j == n) break; w += (T)1; }",
    "STORE(v, c, i); w = LOAD(c, i) + v;",
]
UNEVEN = [
    "v.x += (T)1;",
    "v += (T)i;",
    "v.xy = v.yx;",
    "if (w.x > (T)3) v = w;",
    "for (int j = 0; j < n; j++) { v.x += w.x; if (j == 1) break; v.y += w.y; }",
    "v += LOAD(b, i * 2);",
    "c[i * N] = v.y; v += LOAD(c, i);",
    "for (int j = 0; j < i % 3; j++) v += w;",
]


def kernel(number):
    rng = random.Random(number)
    kind, count = SHAPES[number % len(SHAPES)]
    steps = rng.sample(EVEN, 3) + rng.sample(UNEVEN, number >= KERNELS * 2 // 3)
    rng.shuffle(steps)
    body = f"{kind}{count} v = LOAD(a, i), w = LOAD(b, i); {' '.join(steps)} STORE(v + w, c, i);"
    body = re.sub(r"LOAD\((\w), ([^()]*)\)", rf"vload{count}(\2, \1)", body)
    body = re.sub(r"STORE\(([^,]*), (\w), i\)", rf"vstore{count}(\1, i, \2)", body)
    body = re.sub(r"\bN\b", str(count), re.sub(r"\bT\b", kind, body))
    index = rng.choice(["size_t", "int"])
    return f"""kernel void k{number}(global const {kind} *a, global const {kind} *b, global {kind} *c, int n)
        {{ {index} i = get_global_id(0); {body} }}\n"""


SOURCE = "".join(map(kernel, range(KERNELS)))


def results(program, number):
    kind, count = SHAPES[number % len(SHAPES)]
    dtype = {"float": "f4", "double": "f8", "int": "i4", "uchar": "u1", "short": "i2"}[kind]
    for items, rounds in ((1, 1), (64, 4), (77, 2), (203, 3)):
        a, b, c = np.random.default_rng(items).integers(0, 7, (3, (2 * items + 20) * count)).astype(dtype)
        program[f"k{number}"]((items,), None, a, b, c, rounds)
        yield c


@pytest.mark.parametrize("flags", ["-O0", "-O0 -DOCL2C_REGISTER_BYTES=16"])
def test_lanes_give_what_one_at_a_time_gives(flags, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OCL2C_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("OCL2C_CFLAGS", flags)
    lanes = ocl2c.build(SOURCE, "--verify --explain --disable=scalar-choice --assume=small-ids,small-buffers")
    packed = {int(line) // 2 for line in re.findall(r":(\d+):\d+: remark: .* side by side", capsys.readouterr().err)}
    assert len(packed) >= KERNELS // 2
    scalar = ocl2c.build(SOURCE, "--scalar")
    for number in range(KERNELS):
        for got, wanted in zip(results(lanes, number), results(scalar, number), strict=True):
            assert got.tobytes() == wanted.tobytes(), kernel(number)
