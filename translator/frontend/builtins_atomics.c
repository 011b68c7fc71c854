/* The atomic functions of OpenCL C 1.1, and those that 2.0 took from C11. A float is handled as its bits. */
#include "frontend/builtins.h"

#include "frontend/text.h"
#include "ir/constant.h"

#include <string.h>

enum { ORDER_RELAXED = 0 };

static const struct {
    const char *name;
    Atomic atomic;
} operations[] = {
    {"add", ATOMIC_ADD}, {"inc", ATOMIC_ADD}, {"sub", ATOMIC_SUB}, {"dec", ATOMIC_SUB},      {"and", ATOMIC_AND},
    {"or", ATOMIC_OR},   {"xor", ATOMIC_XOR}, {"min", ATOMIC_MIN}, {"cmpxchg", ATOMIC_SWAP}, {"max", ATOMIC_MAX},
};

static Atomic operation_of(const Call *call)
{
    for (int i = 0; i < COUNT_OF(operations); i++)
        if (after_prefix(call->suffix, operations[i].name))
            return operations[i].atomic;
    return ATOMIC_EXCHANGE;
}

/* Gives the old value. */
static Node *build_atomic(const Call *call, Atomic atomic, Node *value, Node *replacement)
{
    Builder *builder = call->builder;
    Value place = pointee(&call->arguments[0]);
    Scalar type = place.type->scalar, bits = is_float(type) ? integer_of(scalar_bytes(type), false) : type;
    Node *operands[3] = {place.address, build_bitcast(builder, bits, build_convert(builder, type, value))};
    if (replacement)
        operands[2] = build_bitcast(builder, bits, replacement);
    Node *old = build_node(builder, OP_ATOMIC, bits, replacement ? 3 : 2, operands);
    old->atomic = atomic;
    old->space = place.space;
    return build_bitcast(builder, type, old);
}

/* The second argument; or 1, for the functions that count or set a flag. */
static Node *operand_of(const Call *call, bool has_operand)
{
    return has_operand ? scalar_argument(call, 1) : build_integer(call->builder, I32, 1);
}

Value lower_atomic(const Call *call)
{
    Node *replacement = call->count == 3 ? scalar_argument(call, 2) : NULL;
    return scalar_value(build_atomic(call, operation_of(call), operand_of(call, call->count > 1), replacement));
}

/* Fences on both sides give every order that C11 has. `order` is the argument that may ask for none. */
static void fence_unless_relaxed(const Call *call, int order)
{
    bool is_relaxed = order < call->count && is_constant(scalar_argument(call, order), ORDER_RELAXED);
    if (!is_relaxed && call->arguments[0].type->space != SPACE_LOCAL && strcmp(call->name, "atomic_init") != 0)
        build_node(call->builder, OP_FENCE, VOID, 0, NULL);
}

static bool is_of_flag(const Call *call)
{
    return after_prefix(call->name, "atomic_flag_") != NULL;
}

Value lower_atomic_fetch(const Call *call)
{
    bool has_operand = !is_of_flag(call);
    fence_unless_relaxed(call, 1 + has_operand);
    Node *old = build_atomic(call, operation_of(call), operand_of(call, has_operand), NULL);
    fence_unless_relaxed(call, 1 + has_operand);
    return scalar_value(old);
}

Value lower_atomic_load(const Call *call)
{
    Value place = pointee(&call->arguments[0]);
    place.is_volatile = place.is_atomic = true;
    Value value = load(call->lowering, &place);
    fence_unless_relaxed(call, 1);
    return value;
}

Value lower_atomic_store(const Call *call)
{
    bool has_operand = !is_of_flag(call);
    Value place = pointee(&call->arguments[0]);
    place.is_volatile = place.is_atomic = true;
    Value value = has_operand ? call->arguments[1] : scalar_value(build_bits(call->builder, I32, 0));
    fence_unless_relaxed(call, 1 + has_operand);
    store(call->lowering, &place, &value);
    fence_unless_relaxed(call, 1 + has_operand);
    return void_value();
}

Value lower_compare_exchange(const Call *call)
{
    Builder *builder = call->builder;
    Value place = pointee(&call->arguments[1]);
    Node *expected = load(call->lowering, &place).parts[0];
    fence_unless_relaxed(call, 3);
    Value old = scalar_value(build_atomic(call, ATOMIC_SWAP, expected, scalar_argument(call, 2)));
    fence_unless_relaxed(call, 3);
    Scalar bits = integer_of(scalar_bytes(expected->type), false);
    expected = build_bitcast(builder, bits, expected);
    Node *differs = build_binary(builder, OP_NE, build_bitcast(builder, bits, old.parts[0]), expected);
    Block *outer = enter_block(call->lowering, build_if(builder, differs)->body);
    store(call->lowering, &place, &old);
    enter_block(call->lowering, outer);
    return scalar_value(build_unary(builder, OP_NOT, differs));
}
