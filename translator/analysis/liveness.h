/* Which variables hold a value that may still be read, on the path of one work-item: a REGION runs its body once. */
#ifndef OCL2C_ANALYSIS_LIVENESS_H
#define OCL2C_ANALYSIS_LIVENESS_H

#include "ir/ir.h"

typedef uint64_t *VariableSet;

/* Arrays are indexed by node id. */
typedef struct Liveness {
    VariableSet *at_body, *at_otherwise, *after; /* of each node that nests */
    bool *is_dead;                               /* of each SET */
} Liveness;

Liveness find_liveness(Arena *arena, const Function *function);

static inline bool is_live(const uint64_t *set, const Variable *variable)
{
    return set[variable->id / 64] >> variable->id % 64 & 1;
}

#endif
