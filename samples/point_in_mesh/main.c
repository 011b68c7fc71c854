/* Which points of a lattice lie inside a triangle mesh: point_in_mesh [POINTS FACES] */
#include "cast_rays.h"
#include "mesh.h"

#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool passes_right(const float *a, const float *b, const float *point)
{
    const float *low = a[1] < b[1] ? a : b, *high = a[1] < b[1] ? b : a;
    return low[1] <= point[1] && point[1] < high[1] &&
           (high[0] - low[0]) * (point[1] - low[1]) > (point[0] - low[0]) * (high[1] - low[1]);
}

static bool is_above(const float *a, const float *b, const float *c, const float *point)
{
    if (!(passes_right(a, b, point) ^ passes_right(b, c, point) ^ passes_right(c, a, point)))
        return false;
    float normal[3];
    for (int i = 0, j = 1, k = 2; i < 3; i++, j = k, k = i - 1)
        normal[i] = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
    float z = a[2] - (normal[0] * (point[0] - a[0]) + normal[1] * (point[1] - a[1])) / normal[2];
    return fmaxf(fminf(z, fmaxf(a[2], fmaxf(b[2], c[2]))), fminf(a[2], fminf(b[2], c[2]))) > point[2];
}

static bool is_inside(const Mesh *mesh, const float *point)
{
    int bin = (int)(point[1] * mesh->bins_per_side) * mesh->bins_per_side + (int)(point[0] * mesh->bins_per_side);
    bool inside = false;
    for (int entry = mesh->bin_starts[bin]; entry < mesh->bin_starts[bin + 1]; entry++) {
        const int *face = mesh->faces[mesh->binned[entry]];
        inside ^= is_above(mesh->vertices[face[0]], mesh->vertices[face[1]], mesh->vertices[face[2]], point);
    }
    return inside;
}

static void fill_lattice(float (*points)[3], int count)
{
    int side = (int)ceil(cbrt(count));
    for (int i = 0; i < count; i++)
        for (int axis = 2, rest = i; axis >= 0; axis--, rest /= side)
            points[i][axis] = (rest % side + 0.5f) / side;
}

int main(int argc, char **argv)
{
    int count = argc > 2 ? atoi(argv[1]) : 5000000, faces = argc > 2 ? atoi(argv[2]) : 7000000;
    if (argc == 2 || count < 1 || faces < 1000 || faces > 100000000) {
        fputs("usage: point_in_mesh [POINTS FACES], with 1000 to 100000000 faces\n", stderr);
        return EXIT_FAILURE;
    }
    Mesh mesh = make_torus(faces);
    float(*points)[3] = allocate(count, sizeof *points);
    uint8_t *inside = allocate(count, 1), *plain = allocate(count, 1);
    fill_lattice(points, count);

    double start = omp_get_wtime();
    if (cast_rays_launch(ocl2c_range_1d(count), *points, *mesh.vertices, *mesh.faces, mesh.bin_starts, mesh.binned,
                         mesh.bins_per_side, inside) != OCL2C_SUCCESS)
        fprintf(stderr, "%s\n", ocl2c_last_error());
    double launched = omp_get_wtime();
    for (int i = 0; i < count; i++)
        plain[i] = is_inside(&mesh, points[i]);
    double looped = omp_get_wtime();

    int found = 0, wrong = 0;
    for (int i = 0; i < count; i++) {
        float distance = distance_to_torus(points[i]);
        found += inside[i];
        wrong += fabsf(distance) > mesh.edge / 4 && (inside[i] != (distance < 0) || inside[i] != plain[i]);
    }
    printf("%d of %d points lie inside %d faces\n", found, count, mesh.face_count);
    printf("ocl2c, %d threads: %.3f s\n", omp_get_max_threads(), launched - start);
    printf("C loop, 1 thread: %.3f s\n%d wrong\n", looped - launched, wrong);
    free_mesh(&mesh);
    free(points);
    free(inside);
    free(plain);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
