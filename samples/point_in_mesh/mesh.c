#include "mesh.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double ring_radius = 0.32, tube_radius = 0.16;

void *allocate(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
    if (!memory) {
        perror("point_in_mesh");
        exit(EXIT_FAILURE);
    }
    return memory;
}

float distance_to_torus(const float point[3])
{
    return hypot(hypot(point[0] - 0.5, point[1] - 0.5) - ring_radius, point[2] - 0.5) - tube_radius;
}

/* Takes one from bin_starts for each bin that a face's box touches and, if there is room yet, files the face there. */
static void visit_bins(Mesh *mesh, int face)
{
    int low[2] = {mesh->bins_per_side, mesh->bins_per_side}, high[2] = {0, 0};
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 2; axis++) {
            int bin = (int)(mesh->vertices[mesh->faces[face][corner]][axis] * mesh->bins_per_side);
            low[axis] = bin < low[axis] ? bin : low[axis];
            high[axis] = bin > high[axis] ? bin : high[axis];
        }
    for (int y = low[1]; y <= high[1]; y++)
        for (int x = low[0]; x <= high[0]; x++) {
            int slot = --mesh->bin_starts[y * mesh->bins_per_side + x];
            if (mesh->binned)
                mesh->binned[slot] = face;
        }
}

/* A counting sort: the first round leaves each bin's count negated, and the second fills each bin from its end. */
static void bin_faces(Mesh *mesh)
{
    int bins = mesh->bins_per_side * mesh->bins_per_side, total = 0;
    mesh->bin_starts = allocate(bins + 1, sizeof(int));
    for (int face = 0; face < mesh->face_count; face++)
        visit_bins(mesh, face);
    for (int bin = 0; bin <= bins; bin++)
        mesh->bin_starts[bin] = total -= mesh->bin_starts[bin];
    mesh->binned = allocate(total, sizeof(int));
    for (int face = 0; face < mesh->face_count; face++)
        visit_bins(mesh, face);
}

Mesh make_torus(int least_faces)
{
    int around = (int)ceil(sqrt(least_faces / 4.0)), along = 2 * around;
    Mesh mesh = {.face_count = 2 * along * around, .bins_per_side = around / 2 + 1, .edge = 2.0f / around};
    mesh.vertices = allocate(along * around, sizeof *mesh.vertices);
    mesh.faces = allocate(mesh.face_count, sizeof *mesh.faces);
    for (int i = 0; i < along; i++)
        for (int j = 0; j < around; j++) {
            double turn = 2 * M_PI * i / along, twist = 2 * M_PI * j / around;
            int here = i * around + j, ahead = (i + 1) % along * around + j, step = (j + 1) % around - j;
            mesh.vertices[here][0] = 0.5 + (ring_radius + tube_radius * cos(twist)) * cos(turn);
            mesh.vertices[here][1] = 0.5 + (ring_radius + tube_radius * cos(twist)) * sin(turn);
            mesh.vertices[here][2] = 0.5 + tube_radius * sin(twist);
            const int corners[] = {here, ahead, ahead + step, here, ahead + step, here + step};
            for (int k = 0; k < 6; k++)
                mesh.faces[2 * here + k / 3][k % 3] = corners[k];
        }
    bin_faces(&mesh);
    return mesh;
}

void free_mesh(Mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->faces);
    free(mesh->bin_starts);
    free(mesh->binned);
}
