/* Plain OpenMP loops that show what the machine can do. probes.py loads them as a library. */
#include <stddef.h>
#include <string.h>

enum { CHAINS = 64, BLOCKS = 256 };

void stream(const float *restrict x, float *restrict y, size_t count)
{
#pragma omp parallel for simd
    for (size_t i = 0; i < count; i++)
        y[i] += 0.5F * x[i];
}

/* Enough independent chains to fill the vector units, so that threads which share a core do not seem to scale. */
void compute(int steps, int threads)
{
    static float values[BLOCKS][CHAINS];
#pragma omp parallel for num_threads(threads)
    for (size_t block = 0; block < BLOCKS; block++) {
        float chains[CHAINS];
        memcpy(chains, values[block], sizeof chains);
        for (int step = 0; step < steps; step++)
            for (int i = 0; i < CHAINS; i++)
                chains[i] = 0.5F * chains[i] + 1;
        memcpy(values[block], chains, sizeof chains);
    }
}
