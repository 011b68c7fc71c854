/* Programs. */
#ifndef OCL2C_DRIVER_PROGRAM_H
#define OCL2C_DRIVER_PROGRAM_H

#include "host.h"
#include "object.h"

struct _cl_program {
    Object object;
    /* What it was created from; a linked program has neither. */
    char *source;
    size_t source_bytes;
    HostProgram *binary;
    /* Under the lock: */
    HostProgram *built; /* NULL unless the last build succeeded */
    cl_build_status status;
    char *options, *log;
    size_t pins; /* kernels and links that use `built`, which no build may replace meanwhile */
};

cl_program new_program(cl_context context);

/* What a link or a query sees: the last build, or else the binary that it came from. Call it under the lock. */
static inline HostProgram *latest_code(cl_program program)
{
    return program->built ? program->built : program->binary;
}

/* Both return NULL, and pin nothing, unless the program has such code. */
HostProgram *pin_executable(cl_program program);
HostProgram *pin_linkable(cl_program program);
void unpin_program(cl_program program);

/* Adds to the build log, unless that holds the message already. */
void extend_log(cl_program program, const char *message);

#endif
