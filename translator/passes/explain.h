/* The remarks of --explain on what makes a kernel slow, and the warnings of -Wall. */
#ifndef OCL2C_PASSES_EXPLAIN_H
#define OCL2C_PASSES_EXPLAIN_H

#include "analysis/bundles.h"
#include "passes/passes.h"

/* Of the work's kernel and its helpers, whatever the schedule. */
void explain_arithmetic(const Work *work);
/* For -Wall. */
void warn_of_barriers(const Work *work);
void explain_lanes(const Work *work, const Strides *strides, Bundle *const *bundles, const Node *region);

#endif
