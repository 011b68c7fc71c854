/* Half precision. A half is held as its 16 bits, and each operation runs in float and is rounded back. For + - * / and
 * sqrt that is the correctly rounded result, since a float has more than twice the digits. */
#include "frontend/builtins.h"

#include "ir/constant.h"

#include <string.h>

Value widen_half(Lowering *lowering, const Value *value)
{
    Value wide = load(lowering, value);
    if (!wide.type->is_half)
        return wide;
    wide.type = vector_type(F32, width_of(wide.type));
    for (int i = 0; i < width_of(wide.type); i++)
        wide.parts[i] = build_pure(lowering->builder, OP_FROM_HALF, F32, 1, &wide.parts[i]);
    return wide;
}

/* A whole number that a float cannot hold is far past the largest half, so only a double would be rounded twice. */
static Node *round_part(Lowering *lowering, Node *number, const char *mode)
{
    Builder *builder = lowering->builder;
    bool is_nearest = strcmp(mode, "_rte") == 0;
    if (is_nearest && number->op == OP_CONSTANT && number->type == F64)
        return build_bits(builder, U16, half_bits(float_value(number)));
    Value real = scalar_value(build_convert(builder, number->type == F64 ? F64 : F32, number));
    if (is_nearest && real.type->scalar == F32)
        return build_pure(builder, OP_TO_HALF, U16, 1, real.parts);
    return call_library(lowering, arena_format(lowering->arena, "to_half%s", mode), 1, &real).parts[0];
}

Value round_to_half(Lowering *lowering, const Value *value, const char *mode)
{
    Value result = widen_half(lowering, value);
    result.type = half_type(width_of(result.type));
    result.is_product = false;
    for (int i = 0; i < width_of(result.type); i++)
        result.parts[i] = round_part(lowering, result.parts[i], mode ? mode : "_rte");
    return result;
}

static bool points_to_half(const Value *value)
{
    return value->type->kind == TYPE_POINTER && value->type->element->is_half;
}

bool involves_half(const Call *call)
{
    bool has_half = call->type->is_half;
    for (int i = 0; i < call->count; i++)
        has_half |= call->arguments[i].type->is_half;
    return has_half;
}

static bool is_named(const Call *call, const char *name)
{
    return strcmp(call->name, name) == 0;
}

/* A float on the way would turn a signalling NaN into a quiet one. */
static bool only_moves_bits(const Call *call)
{
    return is_named(call, "bitselect") || strstr(call->name, "_broadcast") || strstr(call->name, "_shuffle");
}

/* Those that depend on the format have a function of their own in the library, which takes and gives bits. */
static Value call_on_bits(const Call *call)
{
    Value *bits = NEW_ARRAY(call->lowering->arena, Value, call->count);
    for (int i = 0; i < call->count; i++) {
        bits[i] = call->arguments[i];
        if (bits[i].type->is_half)
            bits[i].type = vector_type(U16, width_of(bits[i].type));
    }
    const char *name = arena_format(call->lowering->arena, "%s%s", call->name, only_moves_bits(call) ? "" : "_of_half");
    Value result = call_library(call->lowering, name, call->count, bits);
    for (int i = 0; i < width_of(call->type) && !call->type->is_half; i++)
        result.parts[i] = from_truth(call->lowering, truth_of(call->lowering, result.parts[i]), call->type);
    result.type = call->type;
    return result;
}

/* read_imageh is read_imagef, rounded. */
static const char *name_for_floats(const Call *call)
{
    if (is_named(call, "read_imageh") || is_named(call, "write_imageh"))
        return arena_format(call->lowering->arena, "%.*sf", (int)strlen(call->name) - 1, call->name);
    return is_named(call, "fract") ? "fract_of_half" : call->name;
}

Value lower_in_float(const Call *call, Value (*lower)(const Call *call))
{
    if (only_moves_bits(call) || is_named(call, "nextafter") || is_named(call, "nan") || is_named(call, "isnormal"))
        return call_on_bits(call);
    Lowering *lowering = call->lowering;
    Scalar real = is_named(call, "fma") ? F64 : F32; /* a float would round its sum twice */
    Value *arguments = NEW_ARRAY(lowering->arena, Value, call->count), second_result = {0};
    for (int i = 0; i < call->count; i++) {
        const Value *argument = &call->arguments[i];
        arguments[i] = argument->type->is_half
                           ? convert(lowering, argument, vector_type(real, width_of(argument->type)))
                           : *argument;
        if (!points_to_half(argument))
            continue;
        second_result = new_temporary(lowering, call->name, vector_type(F32, width_of(argument->type->element)));
        arguments[i] = (Value){.type = pointer_type(lowering->arena, second_result.type, SPACE_PRIVATE),
                               .parts = {second_result.address}};
    }
    Call wide = *call;
    wide.name = name_for_floats(call);
    wide.arguments = arguments;
    wide.type = call->type->is_half ? vector_type(real, width_of(call->type)) : call->type;
    Value result = lower(&wide);
    if (second_result.type) {
        Value place = pointee(&call->arguments[call->count - 1]);
        store(lowering, &place, &second_result);
    }
    return result;
}
