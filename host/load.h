/* From C to code in this process. */
#ifndef OCL2C_HOST_LOAD_H
#define OCL2C_HOST_LOAD_H

#include "task.h"

/* Each call loads a copy of its own, which has its own program-scope variables. */
HostLibrary load_code(Task *task, Span code);
/* Translates first, and gives the C too. */
HostLibrary load_pieces(Task *task, Span pieces, StringList options, Span *code);
const ocl2c_kernel *kernel_in(Task *task, HostLibrary library, const char *name);

#endif
