// The payoff of an Asian call along one random path per work-item; a path that falls to the barrier is void.
float next_uniform(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 8) + 1) * 0x1p-24f;
}

float next_normal(uint *state)
{
    float radius = sqrt(-2 * log(next_uniform(state)));
    return radius * cos(2 * M_PI_F * next_uniform(state));
}

__kernel void monte_carlo(__global const uint *seeds, __global float *payoffs, float spot, float strike,
                          float knock_out, float drift, float volatility, int steps)
{
    size_t path = get_global_id(0);
    uint state = seeds[path];
    float price = spot, sum = 0;
    for (int step = 0; step < steps; step++) {
        price *= exp(drift + volatility * next_normal(&state));
        if (price <= knock_out) {
            sum = 0;
            break;
        }
        sum += price;
    }
    payoffs[path] = fmax(sum / steps - strike, 0.0f);
}
