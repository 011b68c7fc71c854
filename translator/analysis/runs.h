/* Loads or stores that touch neighbouring elements in each work-item, such as the components of a float4. */
#ifndef OCL2C_ANALYSIS_RUNS_H
#define OCL2C_ANALYSIS_RUNS_H

#include "analysis/strides.h"

enum { LONGEST_RUN = 4 };

/* They can all happen at once: loads where the first stands, stores where the last does. */
typedef struct Run {
    int length;
    Node *members[LONGEST_RUN]; /* by address */
    Node *leader;
    int leader_position; /* among the members */
} Run;

/* By node id: the run that an access belongs to, or NULL. Contiguous and uniform accesses are in none. */
Run **find_runs(Arena *arena, const Function *function, const Strides *strides);

#endif
