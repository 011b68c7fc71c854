/* Copies and clears arrays, structs and unions. Each scalar keeps its own type, so that it can become a variable. */
#include "frontend/lowering.h"

enum { MAX_UNROLLED_SCALARS = 64 };

CountedLoop open_counted_loop(Lowering *lowering, Node *first, Node *end, Node *step)
{
    Builder *builder = lowering->builder;
    CountedLoop counted = {.counter = add_variable(lowering->arena, builder->function, "i", first->type), .step = step};
    build_set(builder, counted.counter, first);
    Node *loop = build_loop(builder);
    counted.outside = enter_block(lowering, loop->body);
    counted.index = build_get(builder, counted.counter);
    build_break_if(builder, build_unary(builder, OP_NOT, build_binary(builder, OP_LT, counted.index, end)), loop);
    return counted;
}

void close_counted_loop(Lowering *lowering, const CountedLoop *loop)
{
    Builder *builder = lowering->builder;
    Node *next = build_binary(builder, OP_ADD, build_get(builder, loop->counter), loop->step);
    next->never_overflows = is_signed(next->type);
    build_set(builder, loop->counter, next);
    enter_block(lowering, loop->outside);
}

static const Type *union_as_integers(Arena *arena, const Type *type)
{
    int bytes = 8;
    while (type->bytes % bytes || type->alignment % bytes)
        bytes /= 2;
    return array_type(arena, scalar_type(integer_of(bytes, false)), type->bytes / bytes);
}

/* Stops counting soon after `enough`. */
static int64_t count_scalars(const Type *type, int64_t enough)
{
    if (type->bytes == 0)
        return 0;
    if (type->kind == TYPE_UNION)
        return type->bytes / (type->alignment < 8 ? type->alignment : 8);
    if (type->kind == TYPE_ARRAY)
        return type->count * count_scalars(type->element, enough);
    if (type->kind != TYPE_STRUCT)
        return width_of(type);
    int64_t count = 0;
    for (int i = 0; i < type->fields.count && count <= enough; i++)
        count += count_scalars(type->fields.items[i].type, enough);
    return count;
}

static Value element_at(Lowering *lowering, const Value *whole, const Type *type, Node *index, int64_t scale)
{
    Value element = place_within(lowering, whole, type, 0);
    element.address = build_offset(lowering->builder, whole->address, index, scale);
    return element;
}

static void fill_part(Lowering *lowering, const Value *target, const Value *source, const Type *type, Node *index,
                      int64_t scale)
{
    if (type->scalar == BOOL)
        type = scalar_type(integer_of((int)type->bytes, false));
    Value from = source ? element_at(lowering, source, type, index, scale) : void_value();
    Value to = element_at(lowering, target, type, index, scale);
    fill_place(lowering, &to, source ? &from : NULL);
}

static void fill_array(Lowering *lowering, const Value *target, const Value *source, const Type *array)
{
    Builder *builder = lowering->builder;
    const Type *element = array->element;
    if (count_scalars(array, MAX_UNROLLED_SCALARS) <= MAX_UNROLLED_SCALARS) {
        for (int64_t i = 0; i < array->count; i++)
            fill_part(lowering, target, source, element, build_integer(builder, I32, i), element->bytes);
        return;
    }
    CountedLoop loop = open_counted_loop(lowering, build_integer(builder, I32, 0),
                                         build_integer(builder, I32, array->count), build_integer(builder, I32, 1));
    fill_part(lowering, target, source, element, loop.index, element->bytes);
    close_counted_loop(lowering, &loop);
}

void fill_place(Lowering *lowering, const Value *target, const Value *source)
{
    const Type *type = target->type;
    check_function_size(lowering);
    if (type->bytes == 0)
        return;
    if (type->kind == TYPE_STRUCT) {
        for (const Field *field = type->fields.items; field < type->fields.items + type->fields.count; field++)
            fill_part(lowering, target, source, field->type, build_integer(lowering->builder, I64, field->offset), 1);
    } else if (is_aggregate(type)) {
        fill_array(lowering, target, source,
                   type->kind == TYPE_UNION ? union_as_integers(lowering->arena, type) : type);
    } else {
        Value zero = scalar_value(build_bits(lowering->builder, type->scalar, 0));
        store(lowering, target, source ? source : &zero);
    }
}
