"""A matrix product as a GPU programmer first writes it, run in place on NumPy arrays.

python3 matmul.py [SIZE]
"""

import sys
import timeit

import numpy as np
import ocl2c

SOURCE = """
kernel void matmul(global const float *a, global const float *b, global float *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
"""

n = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
a, b = np.random.default_rng(1).random((2, n, n), np.float32)
c, expected = np.empty((2, n, n), np.float32)

program = ocl2c.build(SOURCE)
kernel_seconds = min(timeit.repeat(lambda: program.matmul((n, n), None, a, b, c, n), number=1, repeat=3))
numpy_seconds = min(timeit.repeat(lambda: np.matmul(a, b, out=expected), number=1, repeat=3))

np.testing.assert_allclose(c, expected, rtol=1e-4)
print(f"{n} x {n}: ocl2c {kernel_seconds:.3g} s, NumPy's BLAS {numpy_seconds:.3g} s; results agree")
