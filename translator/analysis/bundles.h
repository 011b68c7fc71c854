/* Bundles: loads or stores that touch neighbouring elements in each work-item, such as the components of a float4. */
#ifndef OCL2C_ANALYSIS_BUNDLES_H
#define OCL2C_ANALYSIS_BUNDLES_H

#include "analysis/packs.h"

enum { LONGEST_BUNDLE = 4 };

/* They can all happen at once: loads where the first stands, stores where the last does. */
typedef struct Bundle {
    int length;
    Node *members[LONGEST_BUNDLE]; /* by address */
    Node *leader;
    int leader_position; /* among the members */
    PackPlace pack;      /* an access that has one is a bundle by itself */
} Bundle;

/* By node id: the bundle that an access belongs to, or NULL. Contiguous and uniform accesses are in none. */
Bundle **find_bundles(Arena *arena, const Function *function, const Strides *strides);

#endif
