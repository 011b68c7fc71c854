/* What the options say about a launch, as it bears on each kernel. */
#ifndef OCL2C_PASSES_FACTS_H
#define OCL2C_PASSES_FACTS_H

#include "ir/ir.h"

/* Gives each kernel the facts that name it, and fails on one that fits no kernel or contradicts the source. */
void distribute_facts(Module *module);

/* Says under --explain which facts a kernel was translated for. */
void explain_facts(Compilation *compilation, const Function *kernel);

#endif
