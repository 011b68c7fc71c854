/* A kernel's text with its included files in place. A driver then needs no include path, its cache sees every change,
 * and the kernel travels as one file. */
#ifndef OCL2C_HARNESS_SOURCE_H
#define OCL2C_HARNESS_SOURCE_H

#include "launch/description.h"

const char *read_whole_source(Session *session, const Description *description);

#endif
