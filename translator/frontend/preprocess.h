/* The clang program's two jobs: expanding macros, and putting errors in the user's own terms. */
#ifndef OCL2C_FRONTEND_PREPROCESS_H
#define OCL2C_FRONTEND_PREPROCESS_H

#include "compilation.h"

/* The input without macros, and with line markers. Fills the compilation's dependencies. */
char *preprocess(Compilation *compilation, bool *has_warnings);

/* Prints clang's warnings and errors for the input as it was written, and returns whether there was no error. */
bool diagnose(Compilation *compilation, const char *expanded);

#endif
