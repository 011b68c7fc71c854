/* Finds the comments in the user's files, which the preprocessor drops. */
#ifndef OCL2C_FRONTEND_COMMENTS_H
#define OCL2C_FRONTEND_COMMENTS_H

#include "ir/ir.h"

/* Fills the module's comments from the compilation's dependencies. */
void read_comments(Module *module);

#endif
