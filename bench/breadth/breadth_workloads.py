"""Inputs, launch sizes and NumPy references of the kernels that were written without regard to the translator.

Each launch leaves its inputs as they were, so that every repeat does the same work.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from workloads import Local, Workload

Array = NDArray[Any]
f32, i32, u8, u32 = np.float32, np.int32, np.uint8, np.uint32


def fft(rng: Generator) -> Workload:
    batch, points = 1024, 512
    signals = rng.standard_normal((batch, points, 2), f32)

    def expected() -> Array:
        spectra = np.fft.fft(signals[..., 0] + 1j * signals[..., 1])
        return np.stack([spectra.real, spectra.imag], -1)

    return Workload((batch * points // 2,), (points // 2,), [signals, np.zeros_like(signals)], 1, expected)


def bitonic_sort(rng: Generator) -> Workload:
    keys = rng.integers(0, 1 << 32, (512, 512), u32)
    return Workload((keys.size // 2,), (256,), [keys, np.zeros_like(keys), Local(2048)], 1, lambda: np.sort(keys), 0)


def lattice_boltzmann(rng: Generator) -> Workload:
    width, height, omega = 960, 400, 1.7
    steps = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]])
    weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
    before = (weights * rng.uniform(0.9, 1.1, (9, height, width))).astype(f32)
    y, x = np.mgrid[:height, :width]
    solid = (np.hypot(x - 200, y - 200) < 60) | (y == 0) | (y == height - 1)

    def expected() -> Array:
        f = np.array([np.roll(plane, step, (1, 0)) for plane, step in zip(before, steps, strict=True)], float)
        velocity = np.tensordot(steps.T, f, 1) / f.sum(0)
        along = 3 * np.tensordot(steps, velocity, 1)
        equilibrium = weights * f.sum(0) * (1 + along + along**2 / 2 - 1.5 * (velocity**2).sum(0))
        return np.where(solid, f[[0, 3, 4, 1, 2, 7, 8, 5, 6]], f + omega * (equilibrium - f))

    args = [before, np.zeros_like(before), solid.astype(u8), i32(width), i32(height), f32(omega)]
    return Workload((width, height), None, args, 1, expected, 1e-5)


def kmeans(rng: Generator) -> Workload:
    points, clusters, dimensions = 100_000, 20, 34
    features, centres = rng.random((dimensions, points), f32), rng.random((clusters, dimensions), f32)

    def expected() -> Any:
        return np.argmin([((features - centre[:, None]) ** 2).sum(0) for centre in centres], 0)

    args = [features, centres, np.zeros(points, i32), i32(points), i32(clusters), i32(dimensions)]
    return Workload((-(-points // 256) * 256,), (256,), args, 2, expected, 0, 1e-4)


def bfs(rng: Generator) -> Workload:
    n = 1 << 19
    degrees = rng.integers(1, 12, n)
    vertices = np.empty(n, [("first_edge", i32), ("edge_count", i32)])
    vertices["first_edge"], vertices["edge_count"] = np.cumsum(degrees) - degrees, degrees
    sources, edges = np.repeat(np.arange(n, dtype=i32), degrees), rng.integers(0, n, degrees.sum(), i32)
    levels, level = np.full(n, -1, i32), 0
    levels[0] = 0
    while (levels == level).sum() < n // 8:
        reached = edges[levels[sources] == level]
        level += 1
        levels[reached[levels[reached] < 0]] = level

    def expected() -> Array:
        parents, offered = np.full(n, -1), (levels[sources] == level) & (levels[edges] < 0)
        np.maximum.at(parents, edges[offered], sources[offered])
        return parents

    return Workload((n,), (256,), [vertices, edges, levels, np.full(n, -1, i32), i32(level), i32(n)], 3, expected, 0)


def monte_carlo(rng: Generator) -> Workload:
    paths, steps = 16384, 48
    spot, strike, knock_out, drift, volatility = 100, 95, 75, 1e-4, 0.03
    seeds = rng.integers(1, 1 << 32, paths, u32)

    def expected() -> Array:
        state, uniforms = seeds.copy(), np.empty((2 * steps, paths))
        for row in uniforms:
            state ^= state << u32(13)
            state ^= state >> u32(17)
            state ^= state << u32(5)
            row[:] = ((state >> u32(8)) + 1) / 2**24
        normals = np.sqrt(-2 * np.log(uniforms[::2])) * np.cos(2 * np.pi * uniforms[1::2])
        prices = spot * np.exp(np.cumsum(drift + volatility * normals, 0))
        return np.where(prices.min(0) > knock_out, np.maximum(prices.mean(0) - strike, 0), 0)

    args = [seeds, np.zeros(paths, f32), *map(f32, (spot, strike, knock_out, drift, volatility)), i32(steps)]
    return Workload((paths,), None, args, 1, expected, 1e-4, 5e-4)


def smith_waterman(rng: Generator) -> Workload:
    count, longest = 4096, 100
    query, database = rng.integers(0, 4, 56, u8), rng.integers(0, 4, (longest, count), u8)
    lengths = rng.integers(60, longest + 1, count, i32)

    def expected() -> Array:
        row, best = np.zeros((len(query) + 1, count), int), np.zeros(count, int)
        for i, letters in enumerate(database):
            row[1:] = np.maximum(row[:-1] + np.where(query[:, None] == letters, 2, -1), row[1:] - 2).clip(0)
            for j in range(1, len(row)):
                row[j] = np.maximum(row[j], row[j - 1] - 2)
            best = np.where(i < lengths, np.maximum(best, row.max(0)), best)
        return best

    args = [query, i32(len(query)), database, lengths, np.zeros(count, i32)]
    return Workload((count,), (64,), args, 4, expected, 0)


def _unit(vectors: Array) -> Any:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _nearest_sphere(balls: Array, origins: Array, directions: Array) -> tuple[Array, Array]:
    """Each ray's sphere, and its distance, which is infinite for a miss."""
    to_centres = balls[:, None, :3] - origins
    along = (to_centres * directions).sum(-1)
    discriminant = along**2 - (to_centres**2).sum(-1) + balls[:, 3:] ** 2
    t = along - np.sqrt(abs(discriminant))
    t[(discriminant < 0) | (t <= 1e-2)] = np.inf
    return t.argmin(0), t.min(0)


def ray_trace(rng: Generator) -> Workload:
    width, height, count = 480, 320, 24
    spheres = np.empty(count, [("ball", f32, 4), ("surface", f32, 4)])
    spheres["ball"] = rng.uniform([-6, -2, 8, 0.5], [6, 4, 16, 1.3], (count, 4))
    spheres["ball"][0] = 0, -33, 12, 30
    spheres["surface"] = rng.uniform(0.1, [1, 1, 1, 0.6], (count, 4))

    def expected() -> Array:
        y, x = np.mgrid[:height, :width].reshape(2, -1)
        directions = _unit(np.stack([x - width / 2, height / 2 - y, np.full(x.size, height)], -1))
        origins, colour, share = np.zeros_like(directions), np.zeros_like(directions), np.ones((x.size, 1))
        light, balls = _unit(np.array([1, 2, -1])), spheres["ball"].astype(float)
        for _ in range(3):
            hit, t = _nearest_sphere(balls, origins, directions)
            missed, surface = np.isinf(t)[:, None], spheres["surface"][hit]
            origins = origins + np.where(missed, 0, t[:, None]) * directions
            normals = _unit(origins - balls[hit, :3])
            lit = (np.isinf(_nearest_sphere(balls, origins, light)[1]) * (normals @ light).clip(0))[:, None]
            colour += share * np.where(missed, [0.4, 0.6, 0.9], (1 - surface[:, 3:]) * (0.1 + lit) * surface[:, :3])
            share = np.where(missed, 0, share * surface[:, 3:])
            directions = directions - 2 * (directions * normals).sum(-1, keepdims=True) * normals
        return np.column_stack([colour, np.ones(x.size)])

    args = [spheres, i32(count), np.zeros((height, width, 4), f32)]
    return Workload((width, height), (8, 8), args, 2, expected, 2e-3, 2e-3)


def lu(rng: Generator) -> Workload:
    batch, order = 2048, 32
    matrices = rng.random((batch, order, order), f32) + 8 * np.eye(order, dtype=f32)

    def expected() -> Array:
        a = matrices.astype(float)
        for k in range(order - 1):
            a[:, k + 1 :, k] /= a[:, k, k, None]
            a[:, k + 1 :, k + 1 :] -= a[:, k + 1 :, k, None] * a[:, None, k, k + 1 :]
        return a

    return Workload((batch * order,), (order,), [matrices, np.zeros_like(matrices)], 1, expected, 1e-5)


def bilinear_warp(rng: Generator) -> Workload:
    width, height, angle = 1280, 720, 0.3
    source = rng.integers(0, 256, (height, width, 4), u8)

    def expected() -> Array:
        centre = complex(width, height) / 2
        at = centre + (np.arange(width) + 1j * np.arange(height)[:, None] - centre) * np.exp(1j * angle)
        total = np.zeros(source.shape)
        for y in np.floor(at.imag).astype(int) + np.arange(2)[:, None, None]:
            for x in np.floor(at.real).astype(int) + np.arange(2)[:, None, None]:
                weight = (1 - abs(at.real - x)) * (1 - abs(at.imag - y))
                total += weight[..., None] * source[y.clip(0, height - 1), x.clip(0, width - 1)]
        return total

    args = [source, np.zeros_like(source), i32(width), i32(height), f32(angle)]
    return Workload((width, height), (16, 16), args, 1, expected, 0.6 / 255)


def sobel(rng: Generator) -> Workload:
    width, height = 1920, 1088
    grey = rng.integers(0, 256, (height, width), u8)

    def expected() -> Array:
        wide = grey.astype(np.int16)
        across, down = wide[:, 2:] - wide[:, :-2], wide[2:] - wide[:-2]
        across, down = across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        return np.pad(((abs(across) + abs(down)) // 2).clip(0, 255), 1)

    return Workload((width, height), (16, 16), [grey, np.zeros_like(grey), u32(width), u32(height)], 1, expected, 0)


def gemm_registers(rng: Generator) -> Workload:
    n = 512
    a, b = rng.random((2, n, n), f32)
    return Workload((n // 4, n // 4), (16, 16), [a, b, np.zeros_like(a), i32(n)], 2, lambda: a @ b)


ALL = [
    fft,
    bitonic_sort,
    lattice_boltzmann,
    kmeans,
    bfs,
    monte_carlo,
    smith_waterman,
    lu,
    bilinear_warp,
    sobel,
    gemm_registers,
    ray_trace,
]
