/* Adds nodes to a function. An operation on constants gives a constant and adds nothing. */
#ifndef OCL2C_IR_BUILD_H
#define OCL2C_IR_BUILD_H

#include "ir/ir.h"

typedef struct Builder {
    Arena *arena;
    Function *function;
    Block *block;
    Node *before; /* NULL: at the end of the block */
    Location location;
} Builder;

Builder builder_at_end(Arena *arena, Function *function, Block *block);
Builder builder_before(Arena *arena, Function *function, Node *node);
/* The same builder, at the end of another block. */
Builder builder_inside(const Builder *builder, Block *block);

/* Any node, never folded. One that nests gets its empty blocks; one with a vector operand gets its width. */
Node *build_node(Builder *builder, Op op, Scalar type, int operand_count, Node *const *operands);
/* A pure operation of the given result type. */
Node *build_pure(Builder *builder, Op op, Scalar type, int operand_count, Node *const *operands);

Node *build_bits(Builder *builder, Scalar type, uint64_t bits);
Node *build_integer(Builder *builder, Scalar type, int64_t value); /* of any type: the value is converted */
Node *build_float(Builder *builder, Scalar type, double value);
Node *build_parameter(Builder *builder, Scalar type, const char *name);
Node *build_address(Builder *builder, Object *object);
Node *build_query(Builder *builder, Query query, int index);

Node *build_unary(Builder *builder, Op op, Node *operand);
Node *build_binary(Builder *builder, Op op, Node *left, Node *right);
/* Signed arithmetic that cannot overflow. */
Node *build_exact(Builder *builder, Op op, Node *left, Node *right);
Node *build_select(Builder *builder, Node *condition, Node *if_true, Node *if_false);
/* Also to BOOL, by comparing with zero, and between POINTER and integers. */
Node *build_convert(Builder *builder, Scalar type, Node *value);
Node *build_bitcast(Builder *builder, Scalar type, Node *value);

Node *build_offset(Builder *builder, Node *pointer, Node *index, int64_t scale);
Node *build_byte_offset(Builder *builder, Node *pointer, int64_t bytes);
Node *build_load(Builder *builder, Scalar type, Node *pointer, Space space);
Node *build_store(Builder *builder, Node *pointer, Node *value, Space space);
/* The call itself, if it has only one. */
Node *build_result(Builder *builder, Node *call, int index);
Node *build_get(Builder *builder, Variable *variable);
Node *build_set(Builder *builder, Variable *variable, Node *value);

Node *build_if(Builder *builder, Node *condition);
Node *build_loop(Builder *builder);
Node *build_block(Builder *builder);
Node *build_break(Builder *builder, Node *target);
void build_break_if(Builder *builder, Node *condition, Node *target);

#endif
