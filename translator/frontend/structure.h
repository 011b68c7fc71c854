/* Turns LABEL and GOTO into blocks, loops and breaks, and drops what follows a break. */
#ifndef OCL2C_FRONTEND_STRUCTURE_H
#define OCL2C_FRONTEND_STRUCTURE_H

#include "ir/ir.h"

/* `jumps_from_expressions` says that a GOTO may stand between a value and its use. */
void structure_control_flow(Arena *arena, Function *function, bool jumps_from_expressions);

#endif
