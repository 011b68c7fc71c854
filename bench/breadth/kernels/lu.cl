// Factors a batch of small matrices without pivoting: a work-group per matrix, a work-item per row.
#define ORDER 32

__kernel void lu(__global const float *matrices, __global float *factors)
{
    __local float a[ORDER][ORDER + 1]; // the spare column avoids bank conflicts
    int t = get_local_id(0), base = get_group_id(0) * ORDER * ORDER;
    for (int i = 0; i < ORDER; i++)
        a[i][t] = matrices[base + i * ORDER + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < ORDER - 1; k++) {
        if (t > k) {
            float multiplier = a[t][k] / a[k][k];
            a[t][k] = multiplier;
            for (int j = k + 1; j < ORDER; j++)
                a[t][j] -= multiplier * a[k][j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < ORDER; i++)
        factors[base + i * ORDER + t] = a[i][t];
}
