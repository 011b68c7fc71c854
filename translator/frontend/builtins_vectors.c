/* The built-ins that convert, load, store and rearrange vectors. */
#include "frontend/builtins.h"

#include <string.h>

Value lower_conversion(const Call *call)
{
    const char *modifiers = strchr(call->suffix, '_');
    if (call->type->is_half)
        return round_to_half(call->lowering, call->arguments, modifiers);
    if (involves_half(call))
        return lower_in_float(call, lower_conversion);
    if (!modifiers)
        return convert(call->lowering, &call->arguments[0], call->type);
    const char *name =
        arena_format(call->lowering->arena, "convert_%s%s", scalar_opencl_name(call->type->scalar), modifiers);
    return call_builtin(call, name);
}

/* The vector that the last two arguments, an offset and a pointer, name. */
static Value addressed_vector(const Call *call, int width)
{
    Builder *builder = call->builder;
    Value place = pointee(&call->arguments[call->count - 1]);
    int stride = width == 3 && *call->suffix == 'a' ? 4 : width;
    Node *offset = scalar_argument(call, call->count - 2);
    /* The index has the same value in its own type, where its stride across work-items is easier to see. */
    if (offset->op == OP_CONVERT && is_integer(offset->operands[0]->type))
        offset = offset->operands[0];
    place.address = build_offset(builder, place.address, offset, stride * place.type->bytes);
    place.type = with_width(place.type, width);
    return place;
}

Value lower_vector_load(const Call *call)
{
    Value place = addressed_vector(call, width_of(call->type));
    return convert(call->lowering, &place, call->type);
}

Value lower_vector_store(const Call *call)
{
    Value value = call->arguments[0], place = addressed_vector(call, width_of(value.type));
    if (strstr(call->suffix, "_half"))
        value = round_to_half(call->lowering, &value, strstr(call->suffix, "_rt"));
    store(call->lowering, &place, &value);
    return void_value();
}

/* Picks one of the `count` components from `first` on, by as many of the index's low bits as that takes. */
static Node *pick(const Call *call, Node *index, int first, int count)
{
    Builder *builder = call->builder;
    int width = width_of(call->arguments[0].type), half = count / 2;
    if (count == 1)
        return argument_part(call, first / width, first % width);
    Node *bit = build_binary(builder, OP_AND, index, build_integer(builder, index->type, half));
    Node *is_upper = truth_of(call->lowering, bit), *lower = pick(call, index, first, half);
    return build_select(builder, is_upper, pick(call, index, first + half, half), lower);
}

Value lower_shuffle(const Call *call)
{
    int mask = call->count - 1;
    Value result = {.type = call->type};
    for (int i = 0; i < width_of(call->type); i++)
        result.parts[i] = pick(call, argument_part(call, mask, i), 0, mask * width_of(call->arguments[0].type));
    return result;
}

Value lower_select(const Call *call)
{
    Value result = {.type = call->type};
    for (int i = 0; i < width_of(call->type); i++) {
        Node *test = argument_part(call, 2, i);
        test = call->type->kind == TYPE_VECTOR ? top_bit_of(call->lowering, test) : truth_of(call->lowering, test);
        result.parts[i] = build_select(call->builder, test, argument_part(call, 1, i), argument_part(call, 0, i));
    }
    return result;
}

Value lower_any_or_all(const Call *call)
{
    Node *holds = top_bit_of(call->lowering, scalar_argument(call, 0));
    for (int i = 1; i < width_of(call->arguments[0].type); i++)
        holds =
            build_binary(call->builder, (Op)call->detail, holds, top_bit_of(call->lowering, argument_part(call, 0, i)));
    return scalar_value(holds);
}
