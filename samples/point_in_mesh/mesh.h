/* A torus in the unit cube, with its faces sorted into square bins of the x-y plane. */
#ifndef MESH_H
#define MESH_H

#include <stddef.h>

typedef struct Mesh {
    float (*vertices)[3];
    int (*faces)[3];
    int face_count, bins_per_side;
    int *bin_starts, *binned;
    float edge; /* no edge is longer */
} Mesh;

Mesh make_torus(int least_faces);
void free_mesh(Mesh *mesh);

/* To the true torus; negative inside it. */
float distance_to_torus(const float point[3]);

/* Zeroed; ends the program if there is no memory. */
void *allocate(size_t count, size_t bytes);

#endif
