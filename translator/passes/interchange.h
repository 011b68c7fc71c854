/* The two kinds of loop that interchange.c moves the loop over work-items into. */
#ifndef OCL2C_PASSES_INTERCHANGE_H
#define OCL2C_PASSES_INTERCHANGE_H

#include "analysis/loops.h"
#include "analysis/strides.h"
#include "passes/passes.h"

/* grid_strides.c */
bool is_grid_stride(const Divergence *divergence, const Function *function, const CountedLoop *counted);
void lock_steps(Work *work, const CountedLoop *counted);

/* strip_mining.c */
typedef struct Strip {
    CountedLoop counted;
    NodeList shared; /* loads that all rows of work-items have in common */
} Strip;

bool gains_from_strips(Work *work, const Strides *strides, const Memory *memory, Strip *strip);
void cut_into_strips(Work *work, const Strip *strip);
/* The box of work-items that goes through each strip together. */
void choose_tile(Function *function, bool has_rows);

#endif
