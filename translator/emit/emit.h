/* Writes C. Nothing outside this folder does. */
#ifndef OCL2C_EMIT_EMIT_H
#define OCL2C_EMIT_EMIT_H

#include "ir/ir.h"

/* The kernels' code, from the vocabulary that it uses down to one table for each kernel:
 *     static const ocl2c_version ocl2c_versions_<kernel>[]
 * It needs <ocl2c/kernel.h> and <ocl2c/simd.h> before it. It defines no name that starts with "ocl2c_kernel_" or
 * "ocl2c_parameters_" or ends in "_launch", and no macro that outlives it. */
void emit_kernels(const Module *module, FILE *out);

/* Under --line-directives, a blank `#line` follows each function. This points each at its place in the finished file.
 */
const char *number_lines(Compilation *compilation, const char *source);

/* OCL2C_KERNEL_SEES_GROUPS and OCL2C_KERNEL_PRINTS, where they hold. */
unsigned kernel_flags(const Function *kernel);

/* OCL2C_ASSUMES_ flags, as C. */
const char *assumptions_text(Arena *arena, unsigned assumptions);

#endif
