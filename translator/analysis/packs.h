/* Packs: values that go through the same operations side by side, as the components of a float4 do.
 *
 * Say that each work-item's accesses fill a stretch of n elements, and the next work-item's stretch follows. If all
 * that lies between such loads and such stores comes in packs of n, and mixes only with uniform values, then it does
 * not matter which lane of which member holds an element. So member k simply takes the k-th vector of the gang's
 * memory, and nothing is transposed.
 */
#ifndef OCL2C_ANALYSIS_PACKS_H
#define OCL2C_ANALYSIS_PACKS_H

#include "analysis/memory.h"
#include "analysis/strides.h"

/* A length of zero stands for no pack. */
typedef struct PackPlace {
    int length, position;
} PackPlace;

/* By node id, for loads and stores. All of them must then be vectorised in this way, or none. */
PackPlace *find_packs(Arena *arena, const Memory *memory, const Strides *strides);

#endif
