/* Writes a translation's files: each whole, and none unless all can be written. */
#ifndef OCL2C_CLI_OUTPUTS_H
#define OCL2C_CLI_OUTPUTS_H

#include "compilation.h"

typedef struct Output {
    const char *path, *text;
    bool is_implied; /* the user did not name it, so it may replace only what ocl2c wrote */
} Output;

typedef LIST(Output) OutputList;

/* Whether `path` is "-", a device or a pipe, which is written to and never replaced. */
bool is_stream(const char *path);

void write_outputs(Compilation *compilation, OutputList outputs);

#endif
