/* Loads that must not move ahead of a store whose address differs from theirs only by a constant. */

kernel void shared_column(global int *restrict table, global int *restrict out, int rounds)
{
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int k = 0; k < rounds; k++) {
        int value = table[k * 128 + x];
        table[k * 128 + x + 128] = value + 1;
        sum += value * (y + 1);
    }
    out[y * 128 + x] = sum;
}

kernel void own_row(global int *restrict table, global int *restrict out, int rounds)
{
    int x = get_global_id(0), sum = 0;
    for (int k = 0; k < rounds; k++) {
        int value = table[x * 16 + k];
        table[x * 16 + k + 2] = value + 1;
        sum += value;
    }
    out[x] = sum;
}

/* The run of stores would move down, and the run of loads up, past each other. */
kernel void crossing_runs(global int *restrict table, global int *restrict out, int rounds)
{
    int x = get_global_id(0);
    global int *row = table + x * 4;
    row[1] = rounds;
    int first = row[2];
    row[0] = x;
    out[x] = first * 1000 + table[x * 4 + 1];
}
