/* The passes between the front end and the emitter. */
#ifndef OCL2C_PASSES_PIPELINE_H
#define OCL2C_PASSES_PIPELINE_H

#include "ir/ir.h"

/* Leaves each kernel with its versions, ready to emit, and with is_read and is_written in its signature. */
void run_pipeline(Module *module);

/* The names that --disable takes, in order; NULL past the last. */
const char *optimisation_name(int index);
/* Today's name for a pass or an optimisation that a release called otherwise; any other name as it is. */
const char *current_name(const char *name);

#endif
