/* The cost model: rough counts of instructions, for a CPU with 32-byte registers. */
#ifndef OCL2C_ANALYSIS_COST_H
#define OCL2C_ANALYSIS_COST_H

#include "analysis/bundles.h"

typedef enum Reach { REACH_UNIFORM, REACH_CONTIGUOUS, REACH_STRIDED, REACH_SCATTERED } Reach;

/* Counts are weighted by how often loops are taken to run. */
typedef struct Cost {
    double scalar;                /* for one work-item on its own */
    double per_vector;            /* for one vector of work-items, */
    double per_lane;              /* and this for each of its lanes */
    double by_bytes[9];           /* vector operations, by the size of their elements */
    double variables_by_bytes[9]; /* reads of vector variables, likewise */
    double shared_by_rows;        /* vector loads that neighbouring rows of work-items have in common */
    double far_accesses;          /* their cost for each lane, where each fetches a line that no later round uses */
    int nodes;
    int shuffled_accesses; /* not weighted: each is slow to compile */
    int packed_accesses;
    int calls;   /* of vector forms; likewise */
    int carried; /* the most vectors that go round an innermost loop */
    bool has_loop, has_open_loop, diverges, has_divergent_loop, has_private_array;
    bool walks_rows; /* in a loop, each lane has a stream of memory to itself */
    bool stores_rows, loads_bundles, loads_packs, has_inner_vectors;
} Cost;

/* A division, a root or a call. */
bool is_costly(const Node *node);
/* How the lanes of a LOAD or STORE lie in memory. */
Reach reach_of(const Strides *strides, const Node *access);
Cost estimate_cost(const Function *function, const Strides *strides, Bundle *const *bundles, const Block *block);

#endif
