#include "analysis/strides.h"

#include "analysis/memory.h"
#include "analysis/range.h"
#include "analysis/slice.h"
#include "ir/edit.h"

#include <stdlib.h>

enum {
    LARGEST_STEP = 1 << 24,
    FAR_BYTES = 512,
    SHORTEST_PIECE = 16, /* a wrap that comes more often is not worth a test */
};

static const Stride varying = {.pattern = VARYING}, uniform = {.pattern = UNIFORM, .is_exact = true};

static Stride linear(__int128 step, bool is_symbolic, bool is_exact, bool is_guarded)
{
    if (step > LARGEST_STEP || step < -LARGEST_STEP)
        return varying;
    return (Stride){LINEAR, is_symbolic ? 0 : (int64_t)step, is_symbolic, is_exact, is_guarded, NULL};
}

static Stride with_pitch(Stride stride, Node *pitch)
{
    stride.pitch = pitch;
    return stride;
}

static Stride add(Stride a, Stride b, int sign, bool is_exact)
{
    if (a.pattern == VARYING || b.pattern == VARYING)
        return varying;
    Stride sum = linear(a.step + sign * b.step, a.is_symbolic || b.is_symbolic, is_exact && a.is_exact && b.is_exact,
                        a.is_guarded || b.is_guarded);
    return with_pitch(sum, a.pitch ? a.pitch : b.pitch);
}

static Stride scale(Stride a, int64_t factor, bool is_exact)
{
    if (a.pattern != LINEAR)
        return a;
    return with_pitch(linear((__int128)a.step * factor, a.is_symbolic, is_exact && a.is_exact, a.is_guarded), a.pitch);
}

/* A narrow value that may wrap is exact in the gangs where it doesn't. */
static Stride made_exact(Stride a, Scalar type)
{
    if (a.pattern == LINEAR && !a.is_exact && scalar_bytes(type) < 8)
        a.is_exact = a.is_guarded = true;
    return a;
}

static Stride multiply(const Function *function, Node *node, Stride a, Stride b)
{
    Node *factor = node->operands[b.pattern == UNIFORM];
    Stride scaled = b.pattern == UNIFORM ? a : b;
    if (b.pattern != UNIFORM && (a.pattern != UNIFORM || node->op == OP_SHL))
        return varying;
    if (factor->op != OP_CONSTANT)
        return with_pitch(linear(0, true, scaled.is_exact && is_exact(function, node), scaled.is_guarded), factor);
    if (node->op == OP_MUL)
        return scale(scaled, (int64_t)factor->bits, is_exact(function, node));
    int count = (int)(factor->bits % (unsigned)scalar_bits(node->type));
    return count > 24 ? varying : scale(scaled, INT64_C(1) << count, is_exact(function, node));
}

static bool wraps_too_often(const Node *node, const Node *other)
{
    if (other->op != OP_CONSTANT)
        return false;
    uint64_t low = other->bits % SHORTEST_PIECE;
    switch (node->op) {
    case OP_DIV:
    case OP_REM: return (int64_t)other->bits < SHORTEST_PIECE;
    case OP_SHR: return other->bits < 4;
    case OP_AND: return low != 0 && low != SHORTEST_PIECE - 1;
    default: return low != 0;
    }
}

/* Operations that are linear between the places where they wrap. */
static Stride piecewise(const Node *node, Stride a, Stride b)
{
    bool is_swapped = has_trait(node, COMMUTES) && a.pattern == UNIFORM;
    Stride counter = is_swapped ? b : a;
    const Node *other = node->operands[!is_swapped];
    if (!has_step(counter, 1) || (is_swapped ? a : b).pattern != UNIFORM || wraps_too_often(node, other))
        return varying;
    bool is_flat = node->op == OP_DIV || node->op == OP_SHR || (node->op == OP_AND && !keeps_low_bits(other));
    return linear(!is_flat, false, scalar_bytes(node->type) < 8, true);
}

static Stride clamp(const Node *node, Stride a, Stride b)
{
    Stride clamped = made_exact(a.pattern == UNIFORM ? b : a, node->type);
    if ((a.pattern != UNIFORM && b.pattern != UNIFORM) || clamped.is_symbolic || !clamped.is_exact)
        return varying;
    return linear(clamped.step, false, true, true);
}

static Stride choose(Stride condition, Stride a, Stride b, Scalar type)
{
    bool is_uniform = condition.pattern == UNIFORM;
    if (a.pattern == VARYING || b.pattern == VARYING || (!is_uniform && a.pattern == UNIFORM && b.pattern == UNIFORM))
        return varying;
    if (!is_uniform && (a.pattern == UNIFORM || b.pattern == UNIFORM))
        a = b = a.pattern == UNIFORM ? b : a;
    return linear(a.step, a.is_symbolic || b.is_symbolic || a.step != b.step, a.is_exact && b.is_exact && type != U64,
                  !is_uniform || a.is_guarded || b.is_guarded);
}

static Stride convert(const Function *function, Node *node, Stride a)
{
    Scalar from = node->operands[0]->type;
    if (scalar_bytes(node->type) > scalar_bytes(from))
        a = made_exact(a, from);
    a.is_exact &= is_exact(function, node);
    return a;
}

static bool operands_hold_still(const Node *node, Stride a, Stride b)
{
    return is_integer(node->type) && node->operand_count == 2 && node->op != OP_CALL_MATH &&
           (a.pattern == UNIFORM || has_step(a, 0)) && (b.pattern == UNIFORM || has_step(b, 0));
}

bool holds_still(const Strides *strides, const Node *node)
{
    return node->operand_count == 2 &&
           operands_hold_still(node, stride_of(strides, node->operands[0]), stride_of(strides, node->operands[1]));
}

static bool may_be_linear(const Node *node)
{
    return has_trait(node, PURE) && node->operand_count > 0 && node->operand_count <= 3 &&
           (is_integer(node->type) || node->type == POINTER);
}

/* The rules, for a node that may be linear and has an operand that is not uniform. */
static Stride stride_of_result(const Function *function, Node *node, const Stride *operands)
{
    Stride a = operands[0], b = operands[node->operand_count - 1];
    if (node->op == OP_SELECT)
        return choose(a, operands[1], b, node->type);
    if (a.pattern == VARYING || b.pattern == VARYING)
        return varying;
    if (operands_hold_still(node, a, b))
        return linear(0, false, scalar_bytes(node->type) < 8, a.is_guarded || b.is_guarded);
    /* A uniform U64 may not fit the I64 that holds an exact base. */
    for (int i = 0; i < node->operand_count; i++)
        if (node->operands[i]->type == U64 && !fits_in(function, node->operands[i], I64))
            a.is_exact = b.is_exact = false;
    switch (node->op) {
    case OP_ADD: return add(a, b, 1, is_exact(function, node));
    case OP_SUB: return add(a, b, -1, is_exact(function, node));
    case OP_NEG: return scale(a, -1, is_exact(function, node));
    case OP_MUL:
    case OP_SHL: return multiply(function, node, a, b);
    case OP_OFFSET: return add(a, scale(made_exact(b, node->operands[1]->type), node->scale, false), 1, false);
    case OP_CONVERT: return convert(function, node, a);
    case OP_MIN:
    case OP_MAX: return clamp(node, a, b);
    case OP_DIV:
    case OP_REM:
    case OP_SHR:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return piecewise(node, a, b);
    default: return varying;
    }
}

Stride stride_over(const Function *function, Node *value, const Node *counter)
{
    Slice slice = slice_of(value, counter->parent);
    Stride results[LARGEST_SLICE], stride = uniform;
    for (int i = 0; i < slice.count; i++) {
        Node *node = slice.nodes[i];
        Stride operands[3];
        bool moves = false;
        for (int j = 0; j < node->operand_count && can_speculate(node); j++) {
            int place = place_in_slice(&slice, node->operands[j]);
            Stride operand = place >= 0 && place < i ? results[place] : uniform;
            moves |= operand.pattern != UNIFORM;
            if (j < COUNT_OF(operands))
                operands[j] = operand;
        }
        stride = results[i] = node == counter       ? linear(1, false, true, false)
                              : !moves              ? uniform
                              : may_be_linear(node) ? stride_of_result(function, node, operands)
                                                    : varying;
    }
    return slice.is_whole ? stride : varying;
}

bool walks_column(const Strides *strides, const Function *function, const Node *access, const Node *counter)
{
    if (!has_step(stride_of(strides, access->operands[0]), scalar_bytes(accessed_type(access))))
        return false;
    Stride stride = stride_over(function, access->operands[0], counter);
    return stride.pattern == LINEAR && (stride.is_symbolic || llabs(stride.step) >= FAR_BYTES);
}

bool walks_row(const Function *function, const Node *access, const Node *counter)
{
    Index address = access_index(function, access);
    return factor_of(&address, counter) == scalar_bytes(accessed_type(access));
}

Node *offset_by_lane(const Strides *strides, Node *pointer)
{
    while (pointer->op == OP_OFFSET && stride_of(strides, pointer->operands[1]).pattern == UNIFORM)
        pointer = pointer->operands[0];
    return pointer;
}

bool may_wrap_in_lanes(const Strides *strides, Node *pointer)
{
    const Node *offset = offset_by_lane(strides, pointer);
    if (offset->op != OP_OFFSET || offset->operands[1]->type != U32)
        return false;
    Stride index = stride_of(strides, offset->operands[1]);
    return index.pattern == LINEAR && !index.is_exact;
}

/* Valid indices can't lie on both sides of a wrap: a buffer has no negative ones, and small memory no huge ones. */
bool cannot_wrap(const Strides *strides, const Function *function, const Node *access, const Node *offset)
{
    const Node *base = offset->operands[0], *index = offset->operands[1];
    if (scalar_bytes(index->type) != 4 || stride_of(strides, base).pattern != UNIFORM)
        return false;
    bool starts_buffer = function->is_kernel && base->op == OP_PARAMETER && offset == access->operands[0];
    return stays_within_2_gib(function, access) || (starts_buffer && index->type == I32);
}

bool is_uniform_index(const Divergence *divergence, const Index *index)
{
    for (int i = 0; i < index->count; i++)
        if (varies(divergence, index->terms[i].value))
            return false;
    return true;
}

static bool is_factor_of_size(const Node *node)
{
    if (node->op == OP_QUERY)
        return node->query == QUERY_GLOBAL_SIZE || node->query == QUERY_GROUP_COUNT ||
               node->query == QUERY_LOCAL_SIZE || node->query == QUERY_ENQUEUED_SIZE;
    if (node->op == OP_CONSTANT)
        return node->bits >= 1 && node->bits <= INT16_MAX;
    return (node->op == OP_CONVERT || node->op == OP_MUL) && is_integer(node->type) && scalar_bytes(node->type) >= 4;
}

bool is_size_of_range(Node *value)
{
    Slice slice = slice_of(value, NULL);
    bool is_size = slice.is_whole && is_factor_of_size(value);
    for (int i = 0; i < slice.count; i++)
        for (int j = 0; j < slice.nodes[i]->operand_count; j++)
            is_size &= is_factor_of_size(slice.nodes[i]->operands[j]);
    return is_size;
}

static Stride stride_in_lanes(const Strides *strides, const Function *function, Node *node)
{
    if (node->op == OP_GET)
        return strides->of_variable[node->variable->id];
    if (node->op == OP_QUERY)
        return linear(1, false, true, false);
    if (!may_be_linear(node))
        return varying;
    Stride operands[3];
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = stride_of(strides, node->operands[i]);
    return stride_of_result(function, node, operands);
}

static bool assign(Strides *strides, const Node *set)
{
    Stride *variable = &strides->of_variable[set->variable->id], value = stride_of(strides, set->operands[0]);
    Stride old = *variable;
    bool is_masked = varies(&strides->divergence, set) >> strides->dimension & 1;
    bool can_be_linear = is_integer(set->variable->type) || set->variable->type == POINTER;
    if (old.pattern == UNIFORM || old.pattern == VARYING)
        return false;
    value.is_exact &= scalar_bytes(set->variable->type) < 8;
    if (is_masked || !can_be_linear || value.pattern == VARYING || value.is_guarded)
        *variable = varying;
    else if (old.pattern == UNSEEN)
        *variable = linear(value.step, value.is_symbolic, value.is_exact, false);
    else
        *variable = linear(old.step, old.is_symbolic || value.is_symbolic || old.step != value.step,
                           old.is_exact && value.is_exact, false);
    return variable->pattern != old.pattern || variable->is_symbolic != old.is_symbolic ||
           variable->is_exact != old.is_exact;
}

Strides find_strides(Arena *arena, const Function *function, Divergence divergence, int dimension)
{
    Strides strides = {divergence, dimension, NEW_ARRAY(arena, Stride, function->node_count),
                       NEW_ARRAY(arena, Stride, function->variables.count)};
    for (int i = 0; i < function->variables.count; i++)
        if (!(divergence.of_variable[i] >> dimension & 1))
            strides.of_variable[i] = uniform;
    for (int i = 0; i < function->parameters.count; i++)
        strides.of_node[function->parameters.items[i]->id] = varying;
    for (int i = 0; i < function->results.count; i++)
        strides.of_variable[function->results.items[i]->id] = varying;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_NESTED (node, &function->body) {
            if (node->op == OP_GET && strides.of_variable[node->variable->id].pattern == UNSEEN)
                strides.of_variable[node->variable->id] = varying;
            if (node->op == OP_SET)
                changed |= assign(&strides, node);
            else if (varies(&divergence, node) >> dimension & 1)
                strides.of_node[node->id] = stride_in_lanes(&strides, function, node);
        }
    }
    return strides;
}
