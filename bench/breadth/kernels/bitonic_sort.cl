// Each work-group sorts twice as many keys as it has work-items, in local memory.
void order(__local uint *first, __local uint *second, bool ascending)
{
    if ((*first > *second) == ascending) {
        uint held = *first;
        *first = *second;
        *second = held;
    }
}

__kernel void bitonic_sort(__global const uint *keys, __global uint *sorted, __local uint *block)
{
    uint i = get_local_id(0), items = get_local_size(0);
    uint base = 2 * items * get_group_id(0);
    block[i] = keys[base + i];
    block[i + items] = keys[base + i + items];
    for (uint size = 2; size <= 2 * items; size <<= 1) {
        bool ascending = (i & (size / 2)) == 0;
        for (uint stride = size / 2; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * i - (i & (stride - 1));
            order(&block[low], &block[low + stride], ascending);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sorted[base + i] = block[i];
    sorted[base + i + items] = block[i + items];
}
