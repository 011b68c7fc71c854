// R(k) = f(A(k,:,:), B, C), where f(S, B, C) = sum(sum(C .* exp(-(S - B).^2))).
// Arrays are column-major, so neighbouring work-items read neighbouring elements of A.
__kernel void slice_scores(__global const double *A, __global const double *B, __global const double *C,
                           int slice_elements, __global double *R)
{
    size_t k = get_global_id(0), slices = get_global_size(0);
    double score = 0;
    for (int e = 0; e < slice_elements; e++) {
        double distance = A[k + e * slices] - B[e];
        score += C[e] * exp(-distance * distance);
    }
    R[k] = score;
}
