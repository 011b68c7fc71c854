/* Heat spreads through a square plate whose rows are split over MPI ranks: mpirun heat [SIDE STEPS] */
#include "diffuse.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Some rows of the plate, inside a border one cell wide: its neighbours' rows, or the plate's cold edge. */
typedef struct Strip {
    int rows, width;
    float *old, *new;
} Strip;

static _Noreturn void stop(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static float *row_of(const Strip *strip, int row)
{
    return strip->old + (size_t)row * strip->width;
}

static Strip make_strip(int side, int first_row, int rows)
{
    size_t cells = (size_t)(rows + 2) * (side + 2);
    Strip strip = {rows, side + 2, calloc(cells, sizeof(float)), calloc(cells, sizeof(float))};
    if (!strip.old || !strip.new)
        stop("out of memory");
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= side; column++)
            row_of(&strip, row)[column] = ((first_row + row) / 16 + column / 16) % 2 ? 100 : 20;
    return strip;
}

static void swap_grids(Strip *strip)
{
    float *old = strip->old;
    strip->old = strip->new;
    strip->new = old;
}

static void exchange_halos(const Strip *strip, int rank, int ranks)
{
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(row_of(strip, 1), strip->width, MPI_FLOAT, above, 0, row_of(strip, strip->rows + 1), strip->width,
                 MPI_FLOAT, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(row_of(strip, strip->rows), strip->width, MPI_FLOAT, below, 0, row_of(strip, 0), strip->width,
                 MPI_FLOAT, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void kernel_step(Strip *strip)
{
    ocl2c_range range = ocl2c_range_2d(strip->width - 2, strip->rows);
    range.offset[0] = range.offset[1] = 1;
    if (diffuse_launch(range, strip->old, strip->new, strip->width) != OCL2C_SUCCESS)
        stop(ocl2c_last_error());
    swap_grids(strip);
}

static void plain_step(Strip *strip)
{
    const float *old = strip->old;
    size_t width = strip->width;
    for (size_t row = 1; row <= (size_t)strip->rows; row++)
        for (size_t cell = row * width + 1; cell < (row + 1) * width - 1; cell++)
            strip->new[cell] =
                0.2f * (old[cell] + old[cell - 1] + old[cell + 1] + old[cell - width] + old[cell + width]);
    swap_grids(strip);
}

/* Rank 0 does the whole plate with a plain loop, and compares each rank's strip with it. */
static int count_wrong(const Strip *own, int side, int steps, int ranks)
{
    Strip plate = make_strip(side, 0, side);
    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++)
        plain_step(&plate);
    printf("C loop, 1 thread: %.3f s\n", MPI_Wtime() - start);
    int wrong = 0;
    for (int row = 1, rank = 0; row <= side; row++) {
        rank += row > side * (rank + 1) / ranks;
        if (rank > 0)
            MPI_Recv(plate.new, plate.width, MPI_FLOAT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        const float *found = rank > 0 ? plate.new : row_of(own, row);
        for (int column = 1; column <= side; column++)
            wrong += !(fabsf(found[column] - row_of(&plate, row)[column]) < 1e-3f);
    }
    printf("%d wrong\n", wrong);
    free(plate.old);
    free(plate.new);
    return wrong;
}

int main(int argc, char **argv)
{
    int threading, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int side = argc > 2 ? atoi(argv[1]) : 2048, steps = argc > 2 ? atoi(argv[2]) : 500;
    if (argc == 2 || side < ranks || side > 40000)
        stop("usage: heat [SIDE STEPS], with at least one row for each rank and at most 40000");
    int first_row = side * rank / ranks;
    Strip strip = make_strip(side, first_row, side * (rank + 1) / ranks - first_row);

    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        exchange_halos(&strip, rank, ranks);
        kernel_step(&strip);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d steps on %d x %d cells\nocl2c, %d ranks: %.3f s\n", steps, side, side, ranks, MPI_Wtime() - start);

    for (int row = 1; rank > 0 && row <= strip.rows; row++)
        MPI_Send(row_of(&strip, row), strip.width, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
    int wrong = rank == 0 ? count_wrong(&strip, side, steps, ranks) : 0;
    free(strip.old);
    free(strip.new);
    MPI_Finalize();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
