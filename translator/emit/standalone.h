/* Copies ocl2c's installed headers and runtime into generated files. */
#ifndef OCL2C_EMIT_STANDALONE_H
#define OCL2C_EMIT_STANDALONE_H

#include "compilation.h"

/* The text of include/`name`, with the files of ours that it includes in their places. Each file is copied once:
 * `copied` holds the base names of those to leave out. */
const char *copy_header(Compilation *compilation, Table *copied, const char *name);

/* The same for the sources in one folder of the runtime: "runtime" or "runtime/mex". */
const char *copy_sources(Compilation *compilation, Table *copied, const char *name);

/* ocl2c/simd.h and then the kernels, less the macros that they don't use. */
const char *copy_with_vocabulary(Compilation *compilation, const char *kernels);

#endif
