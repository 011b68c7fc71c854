#include "model.h"

// Each work-item searches in one cell of the grid.
__kernel void optimise(__global const float *values, int side, __global float *savings, __global float *durables,
                       __global float *utility)
{
    int cell = get_global_id(0);
    Choice best = best_choice(values, state_of(cell, side));
    savings[cell] = bounded(best.savings);
    durables[cell] = bounded(best.durables);
    utility[cell] = -best.cost;
}
