/* Makes a kernel report its own faults, for --checked: accesses out of bounds, and barriers that part of a group
 * misses.
 *
 * Needs:  a kernel with every call inlined, and its variables promoted.
 * Leaves: plain IR. A work-item that meets a fault calls ocl2c_report and ends.
 */
#ifndef OCL2C_PASSES_CHECK_H
#define OCL2C_PASSES_CHECK_H

#include "ir/ir.h"

void add_checks(Module *module, Function *kernel);

#endif
