/* Constants, and arithmetic on them that gives what the generated code would. */
#ifndef OCL2C_IR_CONSTANT_H
#define OCL2C_IR_CONSTANT_H

#include "ir/ir.h"

/* Cuts `bits` to the type's width, and extends a signed integer by its sign. */
uint64_t wrap_bits(Scalar type, uint64_t bits);
uint64_t float_bits(Scalar type, double value);
double float_value(const Node *constant);

/* Whether `node` is a constant with the bits of this integer. */
static inline bool is_constant(const Node *node, int64_t value)
{
    return node->op == OP_CONSTANT && node->bits == wrap_bits(node->type, (uint64_t)value);
}

/* Fails if an operand is no constant, or if the result depends on the CPU. */
bool fold_constants(Op op, Scalar type, int operand_count, Node *const *operands, uint64_t *bits);

/* Of the nearest half, or of the even one at a tie. */
uint64_t half_bits(double number);

#endif
