"""Blurs a Dask array chunk by chunk on a dask.distributed cluster. The program travels to the workers as a pickle.

python3 blur.py [SIZE]

The cluster here is two processes on this machine; give Client the address of a scheduler to use many machines.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import dask.array as da
import numpy as np
import ocl2c
from distributed import Client, LocalCluster, wait
from numpy.typing import NDArray

Chunk = NDArray[np.float32]
RADIUS = 3
SIDE = 2 * RADIUS + 1
SOURCE = """
kernel void blur(global const float *image, global float *result, int width)
{
    int i = get_global_id(1) * width + get_global_id(0);
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += image[i + dy * width + dx];
    result[i] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
}
"""


def blur_with_kernel(program: ocl2c.Program, chunk: Chunk) -> Chunk:
    chunk = np.require(chunk, requirements=["C", "ALIGNED"])  # a chunk from the network may start at any byte
    result = np.zeros_like(chunk)
    height, width = chunk.shape
    inner = width - 2 * RADIUS, height - 2 * RADIUS
    program.blur(inner, None, chunk, result, width, global_offset=(RADIUS, RADIUS), threads=1)  # Dask owns the cores
    return result


def blur_with_numpy(chunk: Chunk) -> Chunk:
    result = np.zeros_like(chunk)
    inner = result[RADIUS:-RADIUS, RADIUS:-RADIUS]
    for dy, dx in np.ndindex(SIDE, SIDE):
        inner += chunk[dy : dy + inner.shape[0], dx : dx + inner.shape[1]]
    inner /= SIDE**2
    return result


def main() -> None:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
    program = ocl2c.build(SOURCE, f"-DRADIUS={RADIUS}")
    image = da.random.RandomState(1).random_sample((n, n), chunks=-(-n // 4)).astype(np.float32)

    def brightest_in_each_row(blur: Callable[[Chunk], Chunk]) -> tuple[Chunk, float]:
        start = time.perf_counter()
        blurred = image.map_overlap(blur, depth=RADIUS, boundary="reflect", meta=np.empty((0, 0), np.float32))
        return blurred.max(axis=1).compute(), time.perf_counter() - start

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster):
        image = image.persist()
        wait(image)
        brightest, kernel_seconds = brightest_in_each_row(partial(blur_with_kernel, program))
        expected, numpy_seconds = brightest_in_each_row(blur_with_numpy)
    np.testing.assert_allclose(brightest, expected, rtol=1e-5)
    print(f"{n} x {n} on 2 workers: ocl2c {kernel_seconds:.2f} s, NumPy {numpy_seconds:.2f} s; results agree")


if __name__ == "__main__":
    main()
