"""Inputs, launch sizes and NumPy references of the core suite."""

from math import erf
from typing import Any

import numpy as np
from numpy.random import Generator
from workloads import Local, Workload

f32, f64, i32, u32 = np.float32, np.float64, np.int32, np.uint32


def threshold(rng: Generator) -> Workload:
    n = 1 << 20
    values = rng.random(n, f32)
    return Workload((n,), None, [values, np.zeros(n, np.uint8), f32(0.1), i32(n)], 1, lambda: values > f32(0.1), 0)


def saxpy(rng: Generator) -> Workload:
    n = 1 << 24
    x, y = rng.random((2, n), f32)
    return Workload((n,), None, [x, y, f32(2)], 1, lambda: y + 2 * x)


def matrix_chains(rng: Generator) -> Workload:
    n = 102400
    first = np.concatenate([[0], np.cumsum(rng.integers(5, 11, n))]).astype(i32)
    matrices = rng.random((first[-1], 4, 4)) / 2

    def expected() -> Any:
        products = matrices[first[:-1]]
        for step in range(1, 10):
            longer = np.diff(first) > step
            products[longer] = products[longer] @ matrices[first[:-1][longer] + step]
        return products

    return Workload((n,), None, [matrices, first, np.zeros((n, 4, 4))], 2, expected, 1e-12)


def nelder_mead(rng: Generator) -> Workload:
    n = 1 << 16
    axis = np.linspace(0, 1, 64)
    table = (0.5 * np.log(axis + 0.2)[:, None] + 0.1 * np.log(axis + 0.2)).astype(f32)
    wealth = rng.uniform(1, 2, n).astype(f32)

    def expected() -> Any:
        fine = np.linspace(0, 1, 505)
        value = np.interp(fine, axis, 0.5 * np.log(axis + 0.2))[:, None] + np.interp(
            fine, axis, 0.1 * np.log(axis + 0.2)
        )
        rest, spent = -0.3 * np.log(fine + 0.1) - 0.9 * value, 0.5 * fine[:, None] + 0.4 * fine
        levels = np.linspace(1, 2, 65)
        return np.interp(wealth, levels, [(rest - np.log(w - spent)).min() for w in levels])

    return Workload((n,), None, [table, wealth, np.zeros(n, f32)], 2, expected, 2e-3, 0.01)


def point_in_mesh(rng: Generator) -> Workload:
    n, rings, sectors = 8192, 100, 200
    polar, around = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.arange(sectors) * 2 * np.pi / sectors, indexing="ij"
    )
    vertices = np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], -1).astype(f32)
    index = np.arange((rings + 1) * sectors).reshape(rings + 1, sectors)
    after = np.roll(index, -1, 1)
    faces = np.concatenate(
        [
            np.stack([index[1:-1], index[2:], after[1:-1]], -1).reshape(-1, 3),
            np.stack([after[:-2], index[1:-1], after[1:-1]], -1).reshape(-1, 3),
        ]
    ).astype(i32)
    points = rng.uniform(-1.1, 1.1, (n, 3)).astype(f32)
    args = [points, vertices, faces, i32(len(faces)), f32(0.05), np.zeros(n, i32)]
    return Workload((n,), None, args, 5, lambda: (points**2).sum(1) < 1, 0, 0.002)


def slice_map(rng: Generator) -> Workload:
    rows, columns = 16384, 512
    a, b = rng.random((columns, rows)), rng.random(columns)
    args = [a, b, f64(0.1), i32(rows), i32(columns), np.zeros(rows)]
    return Workload((rows,), None, args, 5, lambda: np.exp(-0.1 * np.sqrt(((a - b[:, None]) ** 2).sum(0))), 1e-12)


def matmul_naive(rng: Generator, local_size: tuple[int, int] | None = None) -> Workload:
    n = 1024
    a, b = rng.random((2, n, n), f32)
    return Workload((n, n), local_size, [a, b, np.zeros((n, n), f32), i32(n)], 2, lambda: a @ b)


def matmul_tiled(rng: Generator) -> Workload:
    return matmul_naive(rng, (16, 16))


def fdtd(rng: Generator, n: int = 96) -> Workload:
    ex, ey, ez, hx, hy, hz = rng.random((6, n, n, n), f32)

    def expected() -> Any:
        h = hz.copy()
        h[:-1, :-1, :-1] -= f32(0.1) * (np.diff(ey, axis=2)[:-1, :-1] - np.diff(ex, axis=1)[:-1, :, :-1])
        return h

    return Workload((n, n, n), None, [ex, ey, ez, hx, hy, hz, f32(0.1), i32(n)], 5, expected)


def nbody(rng: Generator) -> Workload:
    n = 8192
    bodies = rng.random((n, 4), f32)

    def expected() -> Any:
        total = np.zeros((n, 4))
        for body in bodies:
            d = body[:3] - bodies[:, :3]
            total[:, :3] += d * (body[3] * ((d * d).sum(1) + 0.01) ** -1.5)[:, None]
        return total

    return Workload((n,), None, [bodies, np.zeros((n, 4), f32), i32(n)], 1, expected)


def black_scholes(rng: Generator) -> Workload:
    n = 1 << 20
    spot, strike, years = rng.uniform(5, 30, (3, n)).astype(f32)

    def expected() -> Any:
        grid = np.linspace(-9, 9, 20001)
        cdf = np.array([0.5 + 0.5 * erf(g / 2**0.5) for g in grid])
        spread = 0.3 * np.sqrt(years)
        d1 = (np.log(spot / strike) + 0.065 * years) / spread
        return spot * np.interp(d1, grid, cdf) - strike * np.exp(-0.02 * years) * np.interp(d1 - spread, grid, cdf)

    return Workload((n,), None, [spot, strike, years, np.zeros(n, f32), f32(0.02), f32(0.3)], 3, expected)


def mandelbrot(rng: Generator) -> Workload:
    width, height, limit = 768, 512, 256

    def expected() -> Any:
        c = (3 * np.arange(width) / width - 2) + 1j * (2 * np.arange(height) / height - 1)[:, None]
        z, steps = np.zeros_like(c), np.zeros(c.shape, i32)
        for _ in range(limit):
            active = abs(z) < 2
            z[active] = z[active] ** 2 + c[active]
            steps += active
        return steps

    return Workload((width, height), None, [np.zeros((height, width), i32), i32(limit)], 0, expected, 0, 0.01)


def reduce(rng: Generator) -> Workload:
    n = 1 << 22
    values = rng.random(n, f32)
    return Workload(
        (n,), (256,), [values, np.zeros(n // 256, f32), Local(1024)], 1, lambda: values.reshape(-1, 256).sum(1)
    )


def scan(rng: Generator) -> Workload:
    n = 1 << 21
    values = rng.integers(0, 100, n, i32)
    return Workload(
        (n,), (256,), [values, np.zeros(n, i32), Local(1024)], 1, lambda: values.reshape(-1, 256).cumsum(1), 0
    )


def convolve(rng: Generator) -> Workload:
    n = 1024
    image, weights = rng.random((n, n), f32), rng.random((5, 5), f32)

    def expected() -> Any:
        padded = np.pad(image, 2, "edge")
        return sum(weights[y, x] * padded[y : y + n, x : x + n] for y in range(5) for x in range(5))

    return Workload((n, n), None, [image, weights, np.zeros((n, n), f32), i32(2)], 2, expected)


def transpose(rng: Generator) -> Workload:
    n = 2000
    source = rng.random((n, n), f32)
    return Workload((n, n), (16, 16), [source, np.zeros((n, n), f32), i32(n)], 1, lambda: source.T, 0)


def histogram(rng: Generator) -> Workload:
    n = 1 << 23
    data = rng.integers(0, 256, n, np.uint8)
    return Workload((16384,), (256,), [data, i32(n), np.zeros(256, u32)], 2, lambda: np.bincount(data), 0)


def spmv(rng: Generator) -> Workload:
    n = 1 << 17
    start = np.concatenate([[0], np.cumsum(rng.integers(1, 48, n))]).astype(i32)
    columns = ((np.repeat(np.arange(n), np.diff(start)) + rng.integers(-2000, 2000, start[-1])) % n).astype(i32)
    values, x = rng.random(start[-1], f32), rng.random(n, f32)
    return Workload(
        (n,),
        None,
        [start, columns, values, x, np.zeros(n, f32)],
        4,
        lambda: np.add.reduceat(values * x[columns], start[:-1]),
    )


def hash_rounds(rng: Generator) -> Workload:
    n, rounds = 1 << 19, 64

    def expected() -> Any:
        def rotate(v: Any, bits: int) -> Any:
            return (v << u32(bits)) | (v >> u32(32 - bits))

        a = np.arange(n, dtype=u32)
        b, c, d = np.full(n, 7, u32), np.full(n, 0x9E3779B9, u32), ~a
        for first, second in [(16, 12), (8, 7)] * rounds:
            a += b
            d = rotate(d ^ a, first)
            c += d
            b = rotate(b ^ c, second)
        return a ^ b ^ c ^ d

    return Workload((n,), None, [np.zeros(n, u32), u32(7), i32(rounds)], 0, expected, 0)


def matvec_in_place(rng: Generator) -> Workload:
    n = 2560
    a, x = rng.random((n, n), f32), rng.random(n, f32)
    return Workload((n,), None, [a, x, np.zeros(n, f32), i32(n)], 2, lambda: a @ x)


ALL = [
    threshold,
    saxpy,
    matrix_chains,
    nelder_mead,
    point_in_mesh,
    slice_map,
    matmul_naive,
    matmul_tiled,
    fdtd,
    nbody,
    black_scholes,
    mandelbrot,
    reduce,
    scan,
    convolve,
    transpose,
    histogram,
    spmv,
    hash_rounds,
    matvec_in_place,
]
