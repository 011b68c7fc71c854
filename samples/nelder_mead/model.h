/* A household splits its cash between consumption, savings and a durable good.
 * The kernel and the C program both include this file, so the plain loop runs the very same search. */
#ifndef MODEL_H
#define MODEL_H

#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#include <tgmath.h>
#define __global
#endif

enum { KNOTS = 64, MAX_STEPS = 200 };

/* A corner of the simplex. Savings and durables are fractions of their bounds. */
typedef struct Choice {
    float savings, durables, cost;
} Choice;

typedef struct State {
    float cash, price, taste;
} State;

/* The grid's four dimensions are assets, income, the price of durables and the taste for them. */
static inline State state_of(int cell, int side)
{
    float step = 1.0f / side;
    int assets = cell % side, income = cell / side % side, price = cell / side / side % side;
    int taste = cell / side / side / side;
    State state = {1.1f + step * (assets + 0.5f * income), 0.3f + 0.2f * step * price, 0.05f + 0.3f * step * taste};
    return state;
}

static inline float bounded(float fraction)
{
    return fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
}

static inline float future_value(__global const float *values, float savings, float durables)
{
    float x = savings * (KNOTS - 1), y = durables * (KNOTS - 1);
    int i = x < KNOTS - 2 ? (int)x : KNOTS - 2, j = y < KNOTS - 2 ? (int)y : KNOTS - 2;
    __global const float *corner = values + i * KNOTS + j;
    float low = corner[0] + (y - j) * (corner[1] - corner[0]);
    float high = corner[KNOTS] + (y - j) * (corner[KNOTS + 1] - corner[KNOTS]);
    return low + (x - i) * (high - low);
}

/* Outside the bounds, the cost is that of the nearest choice inside plus a penalty. */
static inline Choice choose(__global const float *values, State state, float savings, float durables)
{
    float s = bounded(savings), d = bounded(durables);
    float consumption = state.cash - 0.5f * s - state.price * d;
    float utility = log(consumption) + state.taste * log(d + 0.1f) + 0.9f * future_value(values, s, d);
    Choice choice = {savings, durables, (savings - s) * (savings - s) + (durables - d) * (durables - d) - utility};
    return choice;
}

/* The point `reach` of the way from `from` to `to`. */
static inline Choice move(__global const float *values, State state, Choice from, Choice to, float reach)
{
    return choose(values, state, from.savings + reach * (to.savings - from.savings),
                  from.durables + reach * (to.durables - from.durables));
}

static inline void put_in_order(Choice *better, Choice *worse)
{
    if (worse->cost < better->cost) {
        Choice swapped = *better;
        *better = *worse;
        *worse = swapped;
    }
}

/* Nelder and Mead's search. */
static inline Choice best_choice(__global const float *values, State state)
{
    Choice best = choose(values, state, 0.3f, 0.3f), middle = choose(values, state, 0.6f, 0.3f);
    Choice worst = choose(values, state, 0.3f, 0.6f);
    for (int step = 0;; step++) {
        put_in_order(&best, &middle);
        put_in_order(&middle, &worst);
        put_in_order(&best, &middle);
        if (step == MAX_STEPS || worst.cost - best.cost < 1e-6f)
            return best;
        Choice centre = {0.5f * (best.savings + middle.savings), 0.5f * (best.durables + middle.durables), 0};
        Choice reflected = move(values, state, worst, centre, 2);
        bool expands = reflected.cost < best.cost;
        if (!expands && reflected.cost < middle.cost) {
            worst = reflected;
            continue;
        }
        Choice tried = move(values, state, worst, centre, expands ? 3 : 0.5f);
        if (expands) {
            worst = tried.cost < reflected.cost ? tried : reflected;
        } else if (tried.cost < worst.cost) {
            worst = tried;
        } else {
            middle = move(values, state, best, middle, 0.5f);
            worst = move(values, state, best, worst, 0.5f);
        }
    }
}

#endif
