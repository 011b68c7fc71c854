/* Identities that make one node simpler. */
#ifndef OCL2C_PASSES_ALGEBRA_H
#define OCL2C_PASSES_ALGEBRA_H

#include "ir/build.h"

/* An equal, simpler value, built where the builder stands; or NULL, with nothing built. */
Node *rewrite_node(Builder *builder, Node *node, bool relaxed_math);

#endif
