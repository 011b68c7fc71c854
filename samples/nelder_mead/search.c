/* A bounded Nelder-Mead search in every cell of a 4-D grid: search [CELLS_PER_SIDE] */
#include "household.h"
#include "model.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static float values[KNOTS * KNOTS];

/* The best utility among the choices on a mesh, which no search can have missed by much. */
static float brute_force(State state)
{
    enum { TRIES = 100 };
    float utility = -INFINITY;
    for (int i = 0; i <= TRIES; i++)
        for (int j = 0; j <= TRIES; j++)
            utility = fmax(utility, -choose(values, state, (float)i / TRIES, (float)j / TRIES).cost);
    return utility;
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 40;
    if (side < 1 || side > 200) {
        fputs("the grid has 1 to 200 cells per side\n", stderr);
        return EXIT_FAILURE;
    }
    int cells = side * side * side * side;
    float *savings = calloc(cells, sizeof(float[3]));
    if (!savings) {
        perror("search");
        return EXIT_FAILURE;
    }
    float *durables = savings + cells, *utility = durables + cells;
    for (int i = 0; i < KNOTS; i++)
        for (int j = 0; j < KNOTS; j++)
            values[i * KNOTS + j] = 0.5 * log(0.4 + (i + 0.3 * j) / (KNOTS - 1));

    double start = omp_get_wtime();
    if (optimise_launch(ocl2c_range_1d(cells), values, side, savings, durables, utility) != OCL2C_SUCCESS)
        fprintf(stderr, "%s\n", ocl2c_last_error());
    double launched = omp_get_wtime();
    int wrong = 0;
    for (int cell = 0; cell < cells; cell++)
        wrong += !(fabs(utility[cell] + best_choice(values, state_of(cell, side)).cost) < 2e-3f);
    double looped = omp_get_wtime();
    for (int cell = 0; cell < cells; cell += cells / 100 + 1)
        wrong += !(utility[cell] > brute_force(state_of(cell, side)) - 2e-3f);

    printf("%d searches; the last household saves %.2f and buys %.2f\n", cells, savings[cells - 1],
           durables[cells - 1]);
    printf("ocl2c, %d threads: %.3f s\n", omp_get_max_threads(), launched - start);
    printf("C loop, 1 thread: %.3f s\n%d wrong\n", looped - launched, wrong);
    free(savings);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
