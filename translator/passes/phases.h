/* What holds in each phase of the pipeline. Passes rely on it, so it is checked. */
#ifndef OCL2C_PASSES_PHASES_H
#define OCL2C_PASSES_PHASES_H

#include "ir/ir.h"

/* Fails with an internal error unless the function keeps the contract of its phase. */
void verify_phase(Compilation *compilation, const Function *function, const char *after_pass);

#endif
