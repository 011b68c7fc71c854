/* What barriers.c and crossings.c share as they cut a kernel into regions. */
#ifndef OCL2C_PASSES_REGIONS_H
#define OCL2C_PASSES_REGIONS_H

#include "analysis/divergence.h"
#include "passes/passes.h"

typedef struct Cut {
    Work *work;
    Divergence divergence; /* of the kernel before the cut */
    int known_nodes;       /* that it covers */
    LIST(bool) is_uniform; /* by variable id */
    NodeList regions;
} Cut;

Variable *add_cut_variable(Cut *cut, const char *name, Scalar type, bool is_uniform);
/* Makes each value that is used outside its region a variable, or computes it again. */
void carry_values(Cut *cut);
/* These give each region variables of its own, loaded from and stored to the group's. The first needs the jumps out of
 * regions as the source has them, the second needs none. */
void carry_uniform_variables(Cut *cut);
void carry_varying_variables(Cut *cut);
/* A work-item's index into an object of STORAGE_ITEM, as an I64. */
Node *build_item_slot(Builder *builder);

#endif
