/* Plain OpenMP loops that show what the machine can do. Each prints the seconds of its best pass.
 *
 *     baselines stream FLOATS    y += a * x over two arrays of this length
 *     baselines compute STEPS    arithmetic that touches no memory
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHAINS = 64, BLOCKS = 256 };

typedef struct Work {
    size_t count;
    float *x, *y;
} Work;

static void stream(const Work *work)
{
    float *restrict x = work->x, *restrict y = work->y;
#pragma omp parallel for simd
    for (size_t i = 0; i < work->count; i++)
        y[i] += 0.5F * x[i];
}

/* Enough independent chains to fill the vector units, so that threads which share a core do not seem to scale. */
static void compute(const Work *work)
{
#pragma omp parallel for
    for (size_t block = 0; block < BLOCKS; block++) {
        float chains[CHAINS];
        memcpy(chains, &work->x[block * CHAINS], sizeof chains);
        for (size_t step = 0; step < work->count; step++)
            for (int i = 0; i < CHAINS; i++)
                chains[i] = 0.5F * chains[i] + 1;
        memcpy(&work->y[block * CHAINS], chains, sizeof chains);
    }
}

static double best_seconds(void (*pass)(const Work *), const Work *work)
{
    double best = 1e9;
    for (double end = omp_get_wtime() + 0.5; omp_get_wtime() < end;) {
        double start = omp_get_wtime();
        pass(work);
        double seconds = omp_get_wtime() - start;
        best = seconds < best ? seconds : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int is_stream = strcmp(argv[1], "stream") == 0;
    size_t count = strtoul(argv[2], NULL, 10), floats = is_stream ? count : BLOCKS * CHAINS;
    Work work = {count, malloc(floats * sizeof(float)), malloc(floats * sizeof(float))};
    if (!work.x || !work.y)
        abort();
#pragma omp parallel for
    for (size_t i = 0; i < floats; i++)
        work.x[i] = work.y[i] = 1;
    printf("%.9f\n", best_seconds(is_stream ? stream : compute, &work));
    free(work.x);
    free(work.y);
    return 0;
}
