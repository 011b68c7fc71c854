#ifndef OCL2C_DRIVER_CONTEXT_H
#define OCL2C_DRIVER_CONTEXT_H

#include "object.h"

/* Passes a message about a failure to the context's callback, if it has one. */
void notify_context(cl_context context, const char *message);

#endif
