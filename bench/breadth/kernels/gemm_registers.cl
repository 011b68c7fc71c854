// c = a * b. A work-group computes a 64 x 64 tile through local memory; a work-item keeps 4 x 4 of it in registers.
#define TILE 64
#define DEPTH 16
#define WORK 4
#define ITEMS (TILE / WORK)

__kernel __attribute__((reqd_work_group_size(ITEMS, ITEMS, 1)))
void gemm_registers(__global const float *restrict a, __global const float *restrict b, __global float *restrict c, int n)
{
    __local float a_tile[DEPTH][TILE + 1], b_tile[DEPTH][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int first_column = get_group_id(0) * TILE, first_row = get_group_id(1) * TILE;
    float sums[WORK][WORK] = {{0}};
    for (int start = 0; start < n; start += DEPTH) {
        #pragma unroll
        for (int w = 0; w < WORK; w++) {
            a_tile[x][y + w * ITEMS] = a[(first_row + y + w * ITEMS) * n + start + x];
            b_tile[y][x + w * ITEMS] = b[(start + y) * n + first_column + x + w * ITEMS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
            float b_values[WORK];
            #pragma unroll
            for (int j = 0; j < WORK; j++)
                b_values[j] = b_tile[k][x + j * ITEMS];
            #pragma unroll
            for (int i = 0; i < WORK; i++) {
                float a_value = a_tile[k][y + i * ITEMS];
                #pragma unroll
                for (int j = 0; j < WORK; j++)
                    sums[i][j] = mad(a_value, b_values[j], sums[i][j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++)
            c[(first_row + y + i * ITEMS) * n + first_column + x + j * ITEMS] = sums[i][j];
}
