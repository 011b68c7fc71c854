/* Makes a kernel report its own faults, for --checked: accesses out of bounds, and barriers that part of a group
 * misses.
 *
 * Needs:  a kernel with every call inlined, and its variables promoted.
 * Leaves: plain IR. A work-item that meets a fault calls ocl2c_report and ends.
 */
#ifndef OCL2C_PASSES_CHECK_H
#define OCL2C_PASSES_CHECK_H

#include "ir/build.h"

void add_checks(Module *module, Function *kernel);

/* The address of a constant string. `strings` keeps one for each text. */
Node *build_string(Module *module, Builder *builder, Table *strings, const char *text);

#endif
