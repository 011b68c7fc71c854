/* The built-ins of GNU C that vendors' compilers let kernels use. */
#include "frontend/builtins.h"

/* __builtin_clzl is clz of an unsigned long, to which clang has converted the argument. */
Value lower_bit_count(const Call *call)
{
    if (call->detail)
        return scalar_value(build_unary(call->builder, (Op)call->detail, scalar_argument(call, 0)));
    return call_library(call->lowering, "ctz", 1, call->arguments);
}

Value lower_byte_swap(const Call *call)
{
    Value bytes = reinterpret(call->lowering, call->arguments, vector_type(U8, (int)call->type->bytes)), turned = bytes;
    for (int i = 0; i < width_of(bytes.type); i++)
        turned.parts[i] = bytes.parts[width_of(bytes.type) - 1 - i];
    return reinterpret(call->lowering, &turned, call->type);
}

static Value cell_at(const Call *call, int argument, Scalar type, Node *index)
{
    const Value *pointer = &call->arguments[argument];
    return place_at(scalar_type(type), build_offset(call->builder, pointer->parts[0], index, scalar_bytes(type)),
                    pointer->type->space);
}

/* memcpy and memset. A known size goes in words, so that a private variable can stay in registers. */
Value lower_memory_fill(const Call *call)
{
    Builder *builder = call->builder;
    Node *bytes = build_convert(builder, U64, scalar_argument(call, 2));
    Scalar type = bytes->op != OP_CONSTANT || bytes->bits % 2 ? U8 : bytes->bits % 4 ? U16 : U32;
    Node *count = build_binary(builder, OP_DIV, bytes, build_integer(builder, U64, scalar_bytes(type)));
    CountedLoop loop =
        open_counted_loop(call->lowering, build_bits(builder, U64, 0), count, build_bits(builder, U64, 1));
    Value value;
    if (call->arguments[1].type->kind == TYPE_POINTER) {
        value = cell_at(call, 1, type, loop.index);
    } else {
        Node *byte = build_convert(builder, U32, build_convert(builder, U8, scalar_argument(call, 1)));
        value = scalar_value(build_binary(builder, OP_MUL, byte, build_bits(builder, U32, 0x01010101)));
    }
    Value target = cell_at(call, 0, type, loop.index);
    store(call->lowering, &target, &value);
    close_counted_loop(call->lowering, &loop);
    return call->arguments[0];
}
