// The assignment step: the nearest centre of each point. Points are stored feature by feature, so loads coalesce.
__kernel void kmeans(__global const float *features, __global const float *centres, __global int *membership,
                     int points, int clusters, int dimensions)
{
    int point = get_global_id(0);
    if (point >= points)
        return;
    float least = FLT_MAX;
    int nearest = 0;
    for (int c = 0; c < clusters; c++) {
        float squared = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = features[d * points + point] - centres[c * dimensions + d];
            squared += difference * difference;
        }
        if (squared < least) {
            least = squared;
            nearest = c;
        }
    }
    membership[point] = nearest;
}
