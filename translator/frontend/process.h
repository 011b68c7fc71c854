/* Runs a program within limits of time, memory and output. */
#ifndef OCL2C_FRONTEND_PROCESS_H
#define OCL2C_FRONTEND_PROCESS_H

#include "compilation.h"

typedef enum Ending { ENDED_WELL, ENDED_WITH_ERROR, ENDED_TOO_LONG, ENDED_BY_SIGNAL } Ending;

typedef struct Outcome {
    Ending ending;
    char *output, *errors; /* each at most MAX_SOURCE_BYTES */
} Outcome;

/* `arguments` start with the program's path and end with NULL. */
Outcome run_process(Compilation *compilation, const char *const *arguments, const char *input, int cpu_seconds);

#endif
