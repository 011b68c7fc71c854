/* Completes the launches of a .cl file that has no description, and writes descriptions out. */
#ifndef OCL2C_HARNESS_GUESS_H
#define OCL2C_HARNESS_GUESS_H

#include "launch/launch.h"

#include <stdio.h>

/* Adds a launch for each kernel, with a statement for whatever the command line leaves open. */
void guess_launches(Session *session, Description *description, const ocl2c_module *module, const char *source);

/* Says where a statement's file is to be found from the description that is being written. */
typedef const char *PathMover(void *context, const Statement *statement);

/* Writes what holds for each launch, the command line's statements included. */
void print_description(Session *session, FILE *file, const Description *description, PathMover *move, void *context);

#endif
