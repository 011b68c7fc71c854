/* The values that an integer can take. */
#ifndef OCL2C_ANALYSIS_RANGE_H
#define OCL2C_ANALYSIS_RANGE_H

#include "ir/ir.h"

Range range_of_type(Scalar type);
Range range_of(const Function *function, Node *node);
/* Whether the node's value is also a value of `type`. */
bool fits_in(const Function *function, Node *node, Scalar type);
/* Whether an ADD, SUB, MUL, NEG, SHL or CONVERT is sure to give the mathematical result... */
bool provably_exact(const Function *function, Node *node);
/* ...or may be taken to, because the source's behaviour is undefined otherwise. */
bool is_exact(const Function *function, Node *node);

#endif
