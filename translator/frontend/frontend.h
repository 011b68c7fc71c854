/* Reads OpenCL C. Nothing outside this folder knows libclang. */
#ifndef OCL2C_FRONTEND_FRONTEND_H
#define OCL2C_FRONTEND_FRONTEND_H

#include "ir/ir.h"

/* Lowers the input's kernels and all that they call, built-ins included. The result has no recursion, LABEL or GOTO;
 * the source's variables are private objects. */
Module *read_program(Compilation *compilation);

#endif
