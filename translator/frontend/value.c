/* Loads, stores and converts the values of expressions. */
#include "frontend/lowering.h"

#include "frontend/ceilings.h"
#include "ir/constant.h"

#include <string.h>

Value scalar_value(Node *node)
{
    return (Value){.type = scalar_type(node->type), .parts = {node}};
}

Value void_value(void)
{
    return (Value){.type = scalar_type(VOID)};
}

Value place_at(const Type *type, Node *address, Space space)
{
    Value place = {.type = type, .address = address, .space = space};
    for (int i = 0; i < MAX_WIDTH; i++)
        place.components[i] = (unsigned char)i;
    return place;
}

Value place_of(Lowering *lowering, Object *object)
{
    return place_at(object->type, build_address(lowering->builder, object), object->space);
}

Value place_within(Lowering *lowering, const Value *whole, const Type *type, int64_t offset)
{
    Value part = place_at(type, build_byte_offset(lowering->builder, whole->address, offset), whole->space);
    part.is_volatile = whole->is_volatile;
    return part;
}

Value pointee(const Value *pointer)
{
    return place_at(pointer->type->element, pointer->parts[0], pointer->type->space);
}

Object *new_object(Lowering *lowering, const char *name, const Type *type, Space space)
{
    if (type->bytes > MAX_OBJECT_BYTES)
        FAIL(lowering, "'%s' is larger than the limit of %d MiB", name, MAX_OBJECT_BYTES / MEBIBYTE);
    Object *object = add_object(lowering->frontend->module, lowering->builder->function, name, type, space);
    object->location = lowering->builder->location;
    return object;
}

Value new_temporary(Lowering *lowering, const char *name, const Type *type)
{
    return place_of(lowering, new_object(lowering, name, type, SPACE_PRIVATE));
}

Value copy_to_temporary(Lowering *lowering, const char *name, const Value *value)
{
    Value copy = new_temporary(lowering, name, value->type);
    store(lowering, &copy, value);
    return copy;
}

void check_function_size(Lowering *lowering)
{
    int count = lowering->frontend->operation_count + lowering->builder->function->node_count;
    if (count > MAX_OPERATIONS && !lowering->is_static)
        FAIL(lowering, "the program has more operations than the limit of %d", MAX_OPERATIONS);
}

Object *object_at(const Node *pointer, int64_t *offset)
{
    uint64_t sum = 0;
    for (; pointer->op == OP_OFFSET && pointer->operands[1]->op == OP_CONSTANT; pointer = pointer->operands[0])
        sum += pointer->operands[1]->bits * (uint64_t)pointer->scale;
    *offset = (int64_t)sum;
    return pointer->op == OP_ADDRESS ? pointer->object : NULL;
}

static Node *component_address(Lowering *lowering, const Value *place, int index)
{
    return build_byte_offset(lowering->builder, place->address,
                             place->components[index] * scalar_bytes(place->type->scalar));
}

/* NULL unless the address lies in a constant's initial bytes. One initialiser may depend on another in this way. */
static Node *load_constant(Lowering *lowering, Scalar type, const Node *address)
{
    int64_t offset = 0;
    const Object *object = object_at(address, &offset);
    if (!object || !object->initial || (object->space != SPACE_CONSTANT && !lowering->is_static) ||
        object->relocations.count || offset < 0 || offset > object->type->bytes - scalar_bytes(type))
        return NULL;
    uint64_t bits = 0;
    memcpy(&bits, object->initial + offset, (size_t)scalar_bytes(type));
    return build_bits(lowering->builder, type, bits);
}

static Scalar stored_scalar(const Type *type)
{
    return type->scalar == BOOL ? U8 : type->scalar;
}

Value load(Lowering *lowering, const Value *value)
{
    if (!value->address || is_aggregate(value->type))
        return *value;
    Value loaded = {.type = value->type};
    for (int i = 0; i < width_of(value->type); i++) {
        Node *address = component_address(lowering, value, i);
        Node *part = load_constant(lowering, stored_scalar(value->type), address);
        if (!part) {
            part = build_load(lowering->builder, stored_scalar(value->type), address, value->space);
            part->is_volatile = value->is_volatile;
            part->is_atomic = value->is_atomic;
        }
        loaded.parts[i] = build_convert(lowering->builder, value->type->scalar, part);
    }
    return loaded;
}

void store(Lowering *lowering, const Value *place, const Value *value)
{
    if (is_aggregate(place->type)) {
        fill_place(lowering, place, value);
        return;
    }
    Value converted = convert(lowering, value, place->type);
    /* Clang lets a program assign to a vector literal, which nothing can then read. */
    for (int i = 0; place->address && i < width_of(place->type); i++) {
        Node *part = build_convert(lowering->builder, stored_scalar(place->type), converted.parts[i]);
        Node *address = component_address(lowering, place, i);
        Node *access = build_store(lowering->builder, address, part, place->space);
        access->is_volatile = place->is_volatile;
        access->is_atomic = place->is_atomic;
    }
}

Node *truth_of(Lowering *lowering, Node *number)
{
    if (number->op == OP_CONVERT && number->operands[0]->type == BOOL)
        return number->operands[0];
    return build_convert(lowering->builder, BOOL, number);
}

Node *top_bit_of(Lowering *lowering, Node *number)
{
    Builder *builder = lowering->builder;
    if (number->op == OP_SELECT && is_constant(number->operands[1], -1) && is_constant(number->operands[2], 0))
        return number->operands[0];
    Node *with_sign = build_bitcast(builder, integer_of(scalar_bytes(number->type), true), number);
    return build_binary(builder, OP_LT, with_sign, build_bits(builder, with_sign->type, 0));
}

Node *from_truth(Lowering *lowering, Node *truth, const Type *type)
{
    Builder *builder = lowering->builder;
    if (type->kind != TYPE_VECTOR)
        return build_convert(builder, type->scalar, truth);
    return build_select(builder, truth, build_integer(builder, type->scalar, -1), build_bits(builder, type->scalar, 0));
}

Value convert(Lowering *lowering, const Value *value, const Type *type)
{
    if (type->kind == TYPE_VOID)
        return void_value();
    if (value->type->kind == TYPE_ARRAY && type->kind == TYPE_POINTER)
        return (Value){.type = type, .parts = {value->address}};
    Value source = load(lowering, value);
    if (source.type == type)
        return source;
    if (is_aggregate(type) || is_aggregate(source.type) || source.type->kind == TYPE_VOID)
        FAIL(lowering, "this conversion is not supported");
    if (source.type->kind == TYPE_VECTOR && width_of(source.type) != width_of(type))
        return reinterpret(lowering, &source, type);
    if (source.type->is_half != type->is_half)
        source = type->is_half ? round_to_half(lowering, &source, NULL) : widen_half(lowering, &source);
    Value result = {.type = type};
    for (int i = 0; i < width_of(type); i++) {
        if (i >= width_of(source.type))
            result.parts[i] = result.parts[0];
        else if (type->scalar == BOOL)
            result.parts[i] = truth_of(lowering, source.parts[i]);
        else
            result.parts[i] = build_convert(lowering->builder, type->scalar, source.parts[i]);
    }
    return result;
}

/* A component's bits as an unsigned number; zero for the gap that ends a vector of three. */
static Node *bits_of_part(Builder *builder, const Value *value, int index)
{
    Scalar type = integer_of(scalar_bytes(value->type->scalar), false);
    return index < width_of(value->type) ? build_bitcast(builder, type, value->parts[index])
                                         : build_bits(builder, type, 0);
}

static Node *shifted(Builder *builder, Op op, Node *number, int bytes)
{
    return bytes ? build_binary(builder, op, number, build_integer(builder, number->type, 8 * bytes)) : number;
}

static Node *reinterpret_part(Builder *builder, const Value *value, Scalar type, int index)
{
    int from = scalar_bytes(value->type->scalar), to = scalar_bytes(type), start = index * to;
    if (from == to && index < width_of(value->type))
        return build_bitcast(builder, type, value->parts[index]);
    Scalar wanted = integer_of(to, false);
    Node *bits = shifted(builder, OP_SHR, bits_of_part(builder, value, start / from), start % from);
    bits = build_convert(builder, wanted, bits);
    for (int byte = from; byte < to; byte += from) {
        Node *next = build_convert(builder, wanted, bits_of_part(builder, value, (start + byte) / from));
        bits = build_binary(builder, OP_OR, bits, shifted(builder, OP_SHL, next, byte));
    }
    return build_bitcast(builder, type, bits);
}

Value reinterpret(Lowering *lowering, const Value *value, const Type *type)
{
    if (is_aggregate(type) || is_aggregate(value->type) || type->scalar == BOOL || value->type->scalar == BOOL ||
        type->bytes != value->type->bytes)
        FAIL(lowering, "only numbers and vectors of one size can be reinterpreted");
    Value result = {.type = type};
    for (int i = 0; i < width_of(type); i++)
        result.parts[i] = reinterpret_part(lowering->builder, value, type->scalar, i);
    return result;
}
