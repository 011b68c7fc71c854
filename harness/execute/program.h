/* Gets a description's kernels as native code: runs the translator and the C compiler, and loads the result. */
#ifndef OCL2C_HARNESS_PROGRAM_H
#define OCL2C_HARNESS_PROGRAM_H

#include "launch/description.h"

/* Where ocl2c is installed. NULL in an exported folder, where make has built NAME.so beside each description. */
const char *installation_prefix(void);
/* $CC with its flags. */
StringList compiler_command(Session *session);

void translate(Session *session, const Description *description, StringList flags, const char *output);

typedef struct Program {
    const ocl2c_module *module;
    double build_seconds;
} Program;

Program build_program(Session *session, const Description *description, StringList flags);

/* Seconds on a clock that only goes forward. */
double now(void);

#endif
