/* Draws the Mandelbrot set with a kernel that fills this program's own array. */
#include "mandelbrot.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1536, HEIGHT = 1152, LIMIT = 256 };
static const float scale = 3.0f / WIDTH;
static int32_t steps[HEIGHT][WIDTH];

static int plain_steps(float real, float imaginary)
{
    int step = 0;
    for (float x = 0, y = 0; step < LIMIT && x * x + y * y < 4; step++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    return step;
}

static void draw(void)
{
    for (int row = 32; row < HEIGHT; row += 64) {
        for (int column = 0; column < WIDTH; column += 24)
            putchar(steps[row][column] == LIMIT ? '#'
                                                : " .:-=+*"[steps[row][column] < 21 ? steps[row][column] / 3 : 6]);
        putchar('\n');
    }
}

int main(void)
{
    double start = omp_get_wtime();
    if (mandelbrot_launch(ocl2c_range_2d(WIDTH, HEIGHT), &steps[0][0], scale, LIMIT) != OCL2C_SUCCESS) {
        fprintf(stderr, "%s\n", ocl2c_last_error());
        return EXIT_FAILURE;
    }
    double launched = omp_get_wtime();
    int same = 0;
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            same += steps[row][column] == plain_steps(-2.1f + column * scale, -1.125f + row * scale);
    double looped = omp_get_wtime();

    draw();
    printf("ocl2c, %d threads: %.1f ms\n", omp_get_max_threads(), 1e3 * (launched - start));
    printf("C loop, 1 thread: %.1f ms\n", 1e3 * (looped - launched));
    /* At the set's edge, one fused multiply-add can change a count. */
    double agreement = 100.0 * same / (WIDTH * HEIGHT);
    printf("%.2f%% of the pixels agree\n", agreement);
    return agreement > 99 ? EXIT_SUCCESS : EXIT_FAILURE;
}
