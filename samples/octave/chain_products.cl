// Multiplies the 4x4 matrices first[chain] up to first[chain + 1]. A double4 is one column.
__kernel void chain_products(__global const double4 *matrices, __global const int *first, __global double4 *products)
{
    int chain = get_global_id(0);
    double4 product[4] = {(double4)(1, 0, 0, 0), (double4)(0, 1, 0, 0), (double4)(0, 0, 1, 0), (double4)(0, 0, 0, 1)};
    for (int m = first[chain]; m < first[chain + 1]; m++) {
        double4 next[4];
        for (int c = 0; c < 4; c++) {
            double4 column = matrices[4 * m + c];
            next[c] = product[0] * column.x + product[1] * column.y + product[2] * column.z + product[3] * column.w;
        }
        for (int c = 0; c < 4; c++)
            product[c] = next[c];
    }
    for (int c = 0; c < 4; c++)
        products[4 * chain + c] = product[c];
}
