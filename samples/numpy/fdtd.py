"""A wave meets two slits and a glass rod: an FDTD simulation, in place on NumPy arrays. Draws wave.png with Pillow.

python3 fdtd.py [SIZE STEPS]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import ocl2c
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float32]
COURANT = 0.5

n, steps = map(int, sys.argv[1:] or (1000, 1800))
y, x = np.mgrid[:n, :n] / n
metal = (abs(x - 0.25) < 0.005) & (abs(abs(y - 0.5) - 0.07) > 0.015)
glass = np.hypot(x - 0.6, y - 0.5) < 0.12
gain = (COURANT / np.where(glass, 2.25, 1) * ~metal).astype(np.float32)
program = ocl2c.build(Path(__file__).with_suffix(".cl"))


def step_with_kernels(ez: Field, hx: Field, hy: Field) -> None:
    program.update_magnetic((n - 1, n - 1), None, ez, hx, hy, n)
    program.update_electric((n - 2, n - 2), None, ez, hx, hy, gain, n, global_offset=(1, 1))


def step_with_numpy(ez: Field, hx: Field, hy: Field) -> None:
    hx[:-1, :-1] -= COURANT * (ez[1:, :-1] - ez[:-1, :-1])
    hy[:-1, :-1] += COURANT * (ez[:-1, 1:] - ez[:-1, :-1])
    ez[1:-1, 1:-1] += gain[1:-1, 1:-1] * (hy[1:-1, 1:-1] - hy[1:-1, :-2] - hx[1:-1, 1:-1] + hx[:-2, 1:-1])


def simulate(step: Callable[[Field, Field, Field], None]) -> tuple[Field, float]:
    # Without this faint noise, the wave's front fades into subnormal numbers, which CPUs handle slowly.
    ez, hx, hy = 1e-12 * np.random.default_rng(1).random((3, n, n), np.float32)
    start = time.perf_counter()
    for tick in range(steps):
        ez[1:-1, 1] = np.sin(2 * np.pi * COURANT * tick / (n / 30))
        step(ez, hx, hy)
    return ez, time.perf_counter() - start


wave, kernel_seconds = simulate(step_with_kernels)
expected, numpy_seconds = simulate(step_with_numpy)
np.testing.assert_allclose(wave, expected, atol=1e-3)
print(f"{n} x {n}, {steps} steps: ocl2c {kernel_seconds:.2f} s, NumPy {numpy_seconds:.2f} s; results agree")

level = np.tanh(2.5 * wave)[..., None]
colour = 1 - abs(level) * np.where(level > 0, [0.2, 0.9, 0.9], [0.9, 0.7, 0.2])
colour *= (np.where(glass, 0.85, 1) * ~metal)[..., None]
Image.fromarray((255 * colour).astype(np.uint8)).save("wave.png")
print("wrote wave.png")
