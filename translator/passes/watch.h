#ifndef OCL2C_PASSES_WATCH_H
#define OCL2C_PASSES_WATCH_H

#include "passes/check.h"

/* For --checked=all. It must precede add_checks(), whose tests then guard what it adds. */
void add_watches(Module *module, Function *kernel);

#endif
