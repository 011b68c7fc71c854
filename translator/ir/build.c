#include "ir/build.h"

#include "ir/constant.h"

Builder builder_at_end(Arena *arena, Function *function, Block *block)
{
    return (Builder){arena, function, block, NULL, block->owner ? block->owner->location : function->location};
}

Builder builder_before(Arena *arena, Function *function, Node *node)
{
    return (Builder){arena, function, node->parent, node, node->location};
}

Builder builder_inside(const Builder *builder, Block *block)
{
    return (Builder){builder->arena, builder->function, block, NULL, builder->location};
}

static Node *new_node(Builder *builder, Op op, Scalar type)
{
    Node *node = NEW(builder->arena, Node);
    *node = (Node){.op = op, .type = type, .id = builder->function->node_count++, .location = builder->location};
    return node;
}

static Block *new_block(Builder *builder, Node *owner)
{
    Block *block = NEW(builder->arena, Block);
    block->owner = owner;
    return block;
}

Node *build_node(Builder *builder, Op op, Scalar type, int operand_count, Node *const *operands)
{
    Node *node = new_node(builder, op, type);
    node->operand_count = operand_count;
    node->operands = NEW_ARRAY(builder->arena, Node *, operand_count);
    bool reduces = op == OP_ANY || op == OP_ALL || op == OP_SUM || op == OP_GET_LANE;
    for (int i = 0; i < operand_count; i++) {
        node->operands[i] = operands[i];
        if (operands[i]->width.lane_bytes && !reduces)
            node->width = operands[i]->width;
    }
    if (has_trait(node, NESTS))
        node->body = new_block(builder, node);
    if (op == OP_IF)
        node->otherwise = new_block(builder, node);
    insert_node(builder->block, builder->before, node);
    return node;
}

Node *build_pure(Builder *builder, Op op, Scalar type, int operand_count, Node *const *operands)
{
    uint64_t bits = 0;
    if (fold_constants(op, type, operand_count, operands, &bits))
        return build_bits(builder, type, bits);
    return build_node(builder, op, type, operand_count, operands);
}

Node *build_bits(Builder *builder, Scalar type, uint64_t bits)
{
    Node *node = new_node(builder, OP_CONSTANT, type);
    node->bits = wrap_bits(type, bits);
    return node;
}

Node *build_integer(Builder *builder, Scalar type, int64_t value)
{
    return is_float(type) ? build_float(builder, type, (double)value) : build_bits(builder, type, (uint64_t)value);
}

Node *build_float(Builder *builder, Scalar type, double value)
{
    return build_bits(builder, type, float_bits(type, value));
}

Node *build_parameter(Builder *builder, Scalar type, const char *name)
{
    Node *node = new_node(builder, OP_PARAMETER, type);
    node->name = name;
    node->index = builder->function->parameters.count;
    APPEND(builder->arena, builder->function->parameters, node);
    return node;
}

Node *build_address(Builder *builder, Object *object)
{
    Node *node = build_node(builder, OP_ADDRESS, POINTER, 0, NULL);
    node->object = object;
    return node;
}

Node *build_query(Builder *builder, Query query, int index)
{
    Node *node = build_node(builder, OP_QUERY, U64, 0, NULL);
    node->query = query;
    node->index = index;
    return node;
}

Node *build_unary(Builder *builder, Op op, Node *operand)
{
    return build_pure(builder, op, operand->type, 1, &operand);
}

Node *build_binary(Builder *builder, Op op, Node *left, Node *right)
{
    return build_pure(builder, op, op_info[op].traits & COMPARES ? BOOL : left->type, 2, (Node *[]){left, right});
}

Node *build_exact(Builder *builder, Op op, Node *left, Node *right)
{
    Node *node = build_binary(builder, op, left, right);
    node->never_overflows = true;
    return node;
}

Node *build_select(Builder *builder, Node *condition, Node *if_true, Node *if_false)
{
    if (condition->op == OP_CONSTANT)
        return condition->bits ? if_true : if_false;
    return build_node(builder, OP_SELECT, if_true->type, 3, (Node *[]){condition, if_true, if_false});
}

Node *build_convert(Builder *builder, Scalar type, Node *value)
{
    if (value->type == type)
        return value;
    if (value->type == POINTER)
        return build_convert(builder, type, build_bitcast(builder, U64, value));
    if (type == POINTER)
        return build_bitcast(builder, POINTER, build_convert(builder, U64, value));
    if (type == BOOL)
        return build_binary(builder, OP_NE, value, build_bits(builder, value->type, 0));
    return build_pure(builder, OP_CONVERT, type, 1, &value);
}

Node *build_bitcast(Builder *builder, Scalar type, Node *value)
{
    if (value->type == type)
        return value;
    return build_pure(builder, is_integer(type) && is_integer(value->type) ? OP_CONVERT : OP_BITCAST, type, 1, &value);
}

Node *build_offset(Builder *builder, Node *pointer, Node *index, int64_t scale)
{
    if (scale == 0 || is_constant(index, 0))
        return pointer;
    Node *node = build_node(builder, OP_OFFSET, POINTER, 2, (Node *[]){pointer, index});
    node->scale = scale;
    return node;
}

Node *build_byte_offset(Builder *builder, Node *pointer, int64_t bytes)
{
    return build_offset(builder, pointer, build_integer(builder, I64, bytes), 1);
}

Node *build_load(Builder *builder, Scalar type, Node *pointer, Space space)
{
    Node *node = build_node(builder, OP_LOAD, type, 1, &pointer);
    node->space = space;
    return node;
}

Node *build_store(Builder *builder, Node *pointer, Node *value, Space space)
{
    Node *node = build_node(builder, OP_STORE, VOID, 2, (Node *[]){pointer, value});
    node->space = space;
    return node;
}

Node *build_result(Builder *builder, Node *call, int index)
{
    if (call->callee->results.count == 1)
        return call;
    Node *result = build_node(builder, OP_RESULT, call->callee->results.items[index]->type, 1, &call);
    result->index = index;
    return result;
}

Node *build_get(Builder *builder, Variable *variable)
{
    Node *node = build_node(builder, OP_GET, variable->type, 0, NULL);
    node->variable = variable;
    node->width = variable->width;
    return node;
}

Node *build_set(Builder *builder, Variable *variable, Node *value)
{
    Node *node = build_node(builder, OP_SET, VOID, 1, &value);
    node->variable = variable;
    return node;
}

Node *build_if(Builder *builder, Node *condition)
{
    return build_node(builder, OP_IF, VOID, 1, &condition);
}

Node *build_loop(Builder *builder)
{
    return build_node(builder, OP_LOOP, VOID, 0, NULL);
}

Node *build_block(Builder *builder)
{
    return build_node(builder, OP_BLOCK, VOID, 0, NULL);
}

Node *build_break(Builder *builder, Node *target)
{
    Node *node = build_node(builder, OP_BREAK, VOID, 0, NULL);
    node->target = target;
    return node;
}

void build_break_if(Builder *builder, Node *condition, Node *target)
{
    Builder taken = builder_inside(builder, build_if(builder, condition)->body);
    build_break(&taken, target);
}
