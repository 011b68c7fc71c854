/* The OpenCL C that ocl2c implements, as arguments for clang. */
#ifndef OCL2C_FRONTEND_DIALECT_H
#define OCL2C_FRONTEND_DIALECT_H

#include "compilation.h"

enum { LIBRARY_VERSION = 200 };

bool has_option(StringList options, const char *option);

/* The user's choice, as __OPENCL_C_VERSION__ has it. */
int language_version(Compilation *compilation, StringList options);

/* For the user's own file; they start with clang's path, and expect source_prelude on the standard input. */
StringList source_arguments(Compilation *compilation);
const char *source_prelude(Compilation *compilation, bool keeps_extensions);

/* For preprocessed text, which already holds clang's header. The library has no options. */
StringList parser_arguments(Compilation *compilation, const StringList *options);

#endif
