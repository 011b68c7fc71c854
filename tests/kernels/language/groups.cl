/* Barriers in awkward places, and what lives across them. */
typedef struct {
    char tag;
    float4 weight;
} Note;

kernel void private_state(global int *out)
{
    local int board[3][7];
    int x = get_local_id(0), y = get_local_id(1), slots[5] = {0};
    int *mine = &slots[(x + y) % 5];
    Note note = {(char)x, (float4)(y)};
    for (int round = 1; round <= 3; round++) {
        board[y][x] = round * (x + 10 * y);
        barrier(CLK_LOCAL_MEM_FENCE);
        *mine += board[2 - y][6 - x];
        note.weight.z += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = *mine * 100 + note.tag * 10 + note.weight.z;
}

/* Some work-items go on for extra rounds, which have no barrier. */
kernel void uneven_loop(global int *out, int shared_rounds)
{
    local int ring[24];
    int me = get_local_id(0), total = 0;
    ring[me] = me;
    for (int round = 0; round < shared_rounds + me % 5; round++) {
        if (round < shared_rounds) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int next = ring[(me + 1) % 24];
            barrier(CLK_LOCAL_MEM_FENCE);
            ring[me] = next;
        }
        total += ring[me];
    }
    out[get_global_id(0)] = total;
}

static bool settle(local int *height, local int *changed, int me, int size)
{
    if (me == 0)
        *changed = 0;
    int best = max(height[me], height[min(me + 1, size - 1)] - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (best != height[me]) {
        height[me] = best;
        atomic_or(changed, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    bool again = *changed;
    barrier(CLK_LOCAL_MEM_FENCE);
    return again;
}

kernel void loaded_condition(global int *data, local int *height)
{
    local int changed;
    int me = get_local_id(0);
    height[me] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    while (settle(height, &changed, me, get_local_size(0))) {
    }
    data[get_global_id(0)] = height[me];
}

kernel __attribute__((reqd_work_group_size(2 * 4, 1, 1))) void loop_by_goto(global int *data)
{
    local int sums[8];
    int me = get_local_id(0), stride = 1;
    sums[me] = data[get_global_id(0)];
step:
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = me >= stride ? sums[me - stride] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += before;
    if ((stride *= 2) < 8)
        goto step;
    data[get_global_id(0)] = sums[me];
}

kernel void copies_by_group(global const short4 *in, global short4 *out)
{
    local short4 tile[13];
    prefetch(in, 13);
    event_t event = async_work_group_strided_copy(tile, in + get_group_id(0), 10, 2, 0);
    event = async_work_group_copy(tile + 10, in, 3, event);
    wait_group_events(1, &event);
    tile[get_local_id(0)].y += tile[12].x;
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_strided_copy(out + get_group_id(0), tile, 13, 2, 0);
    wait_group_events(1, &event);
}
