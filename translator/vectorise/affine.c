/* Computes the base, step and guard of each LINEAR value, by the same cases as analysis/strides.c. */
#include "vectorise/vectorise.h"

#include "analysis/range.h"
#include "passes/bounds.h"

enum { DEEPEST_CONDITION = 8 };

Affine affine_of(Vectoriser *vectoriser, Node *node, int row)
{
    if (lane_stride(vectoriser, node).pattern == UNIFORM)
        return (Affine){scalar_of(vectoriser, node, row), build_integer(&vectoriser->builder, I64, 0), NULL};
    return vectoriser->values[node->id].rows[is_own_row(vectoriser, node, row) ? row : 0];
}

Node *build_ramp(Vectoriser *vectoriser, Affine affine, Scalar type, int vector)
{
    Builder *builder = &vectoriser->builder;
    type = type == POINTER ? U64 : type;
    Node *step = build_convert(builder, type, affine.step);
    Node *ramp = build_node(builder, OP_RAMP, type, 2, (Node *[]){build_convert(builder, type, affine.base), step});
    ramp->width = vectoriser->gang.width;
    if (vector == 0)
        return ramp;
    Node *skipped =
        build_binary(builder, OP_MUL, build_convert(builder, type, build_lane_count(vectoriser, vector)), step);
    return build_binary(builder, OP_ADD, ramp, build_splat(vectoriser, skipped));
}

static Node *both(Builder *builder, Node *a, Node *b)
{
    return a && b && a != b ? build_binary(builder, OP_AND, a, b) : a ? a : b;
}

static Node *last_lane(Vectoriser *vectoriser)
{
    Builder *builder = &vectoriser->builder;
    return build_exact(builder, OP_SUB, build_lane_count(vectoriser, vectoriser->gang.vectors),
                       build_integer(builder, I64, 1));
}

static Node *last_value(Vectoriser *vectoriser, Affine affine)
{
    Builder *builder = &vectoriser->builder;
    return build_exact(builder, OP_ADD, affine.base, build_exact(builder, OP_MUL, last_lane(vectoriser), affine.step));
}

static bool may_rise(Affine affine)
{
    return affine.step->op != OP_CONSTANT || (int64_t)affine.step->bits > 0;
}

static bool may_fall(Affine affine)
{
    return affine.step->op != OP_CONSTANT || (int64_t)affine.step->bits < 0;
}

/* A narrow value that may wrap, under a guard that it doesn't. */
static Affine exact_affine(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    Affine affine = affine_of(vectoriser, node, row);
    if (lane_stride(vectoriser, node).is_exact || scalar_bytes(node->type) == 8)
        return affine;
    Range range = range_of_type(node->type);
    affine.base = build_convert(builder, I64, affine.base);
    affine.step = build_convert(builder, I64, build_convert(builder, I32, affine.step));
    Node *span = build_exact(builder, OP_MUL, last_lane(vectoriser), affine.step);
    for (int rises = 1; rises >= 0; rises--) {
        if (!(rises ? may_rise(affine) : may_fall(affine)))
            continue;
        Node *limit = build_exact(builder, OP_SUB, build_integer(builder, I64, rises ? range.high : range.low), span);
        limit->name = rises ? "highest_start" : "lowest_start";
        affine.guard = both(builder, affine.guard, build_binary(builder, rises ? OP_LE : OP_GE, affine.base, limit));
    }
    return affine;
}

static Node *combine(Builder *builder, Op op, Scalar type, bool is_exact, Node *left, Node *right)
{
    Node *result = build_binary(builder, op, build_convert(builder, type, left), build_convert(builder, type, right));
    result->never_overflows = is_exact;
    return result;
}

static Affine derive_id(Vectoriser *vectoriser, const Node *id, int row)
{
    Builder *builder = &vectoriser->builder;
    if (id->query == QUERY_GANG_SLOT)
        return (Affine){.base = build_integer(builder, I64, 0)};
    Node *local = build_exact(builder, OP_ADD, vectoriser->local_ids[id->index], build_integer(builder, I64, row));
    return (Affine){.base = build_exact(builder, OP_ADD, build_id_origin(builder, id), local)};
}

static Affine derive_arithmetic(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    bool is_exact = lane_stride(vectoriser, node).is_exact;
    Scalar type = is_exact ? I64 : node->type;
    Op op = node->op;
    Affine a = affine_of(vectoriser, node->operands[0], row),
           b = affine_of(vectoriser, node->operands[node->operand_count - 1], row);
    if (op == OP_NEG) {
        a.base = a.step = build_integer(builder, I64, 0);
        op = OP_SUB;
    } else if (op == OP_SHL) {
        Node *count =
            build_binary(builder, OP_AND, b.base, build_integer(builder, node->type, scalar_bits(node->type) - 1));
        b.base = combine(builder, OP_SHL, I64, false, build_integer(builder, I64, 1), count);
        op = OP_MUL;
    }
    Affine result = {combine(builder, op, type, is_exact, a.base, b.base), NULL, both(builder, a.guard, b.guard)};
    if (op != OP_MUL)
        result.step = combine(builder, op, I64, is_exact, a.step, b.step);
    else if (lane_stride(vectoriser, node->operands[1]).pattern == UNIFORM)
        result.step = combine(builder, op, I64, is_exact, a.step, b.base);
    else
        result.step = combine(builder, op, I64, is_exact, b.step, a.base);
    return result;
}

static Affine derive_offset(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    Affine pointer = affine_of(vectoriser, node->operands[0], row),
           index = exact_affine(vectoriser, node->operands[1], row);
    bool is_exact = scalar_bytes(node->operands[1]->type) < 8;
    Node *bytes = combine(builder, OP_MUL, I64, is_exact, index.step, build_integer(builder, I64, node->scale));
    return (Affine){build_offset(builder, pointer.base, build_convert(builder, I64, index.base), node->scale),
                    combine(builder, OP_ADD, I64, is_exact, pointer.step, bytes),
                    both(builder, pointer.guard, index.guard)};
}

static Affine derive_clamp(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    bool limit_is_first = lane_stride(vectoriser, node->operands[0]).pattern == UNIFORM;
    Affine affine = exact_affine(vectoriser, node->operands[limit_is_first], row);
    Node *limit = build_convert(builder, I64, scalar_of(vectoriser, node->operands[!limit_is_first], row));
    Node *extreme = may_rise(affine) == (node->op == OP_MIN) ? last_value(vectoriser, affine) : affine.base;
    affine.guard =
        both(builder, affine.guard, build_binary(builder, node->op == OP_MIN ? OP_LE : OP_GE, extreme, limit));
    return affine;
}

/* How far `counter` can count up before the result jumps, as an unsigned number. */
static Node *room_in_piece(Builder *builder, const Node *node, bool keeps_low, Node *counter, Node *other)
{
    Scalar plain = integer_of(scalar_bytes(node->type), false);
    Node *one = build_integer(builder, plain, 1), *low = NULL;
    Node *number = build_convert(builder, plain, other), *start = build_convert(builder, plain, counter);
    Node *highest = build_bits(builder, plain, UINT64_MAX >> (65 - scalar_bits(plain)));
    if (node->op == OP_DIV || node->op == OP_REM) {
        Node *room = build_binary(builder, OP_SUB, build_binary(builder, OP_SUB, number, one),
                                  build_convert(builder, plain, build_binary(builder, OP_REM, counter, other)));
        Node *is_positive =
            build_binary(builder, OP_AND, build_binary(builder, OP_LE, start, highest),
                         build_binary(builder, OP_LT, build_binary(builder, OP_SUB, number, one), highest));
        room = build_binary(builder, OP_MIN, room, build_binary(builder, OP_SUB, highest, start));
        return build_select(builder, is_positive, room, build_integer(builder, plain, 0));
    }
    if (node->op == OP_SHR) {
        low = build_binary(builder, OP_SUB, build_binary(builder, OP_SHL, one, number), one);
    } else { /* the trailing ones of a mask that keeps, else the trailing zeros */
        Node *zeros = keeps_low ? build_unary(builder, OP_NOT, number) : number;
        low = build_binary(builder, OP_AND, build_binary(builder, OP_SUB, zeros, one),
                           build_unary(builder, OP_NOT, zeros));
    }
    return build_binary(builder, OP_AND, build_binary(builder, OP_AND, low, highest),
                        build_unary(builder, OP_NOT, start));
}

static Affine derive_piecewise(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    bool is_swapped = lane_stride(vectoriser, node->operands[0]).pattern == UNIFORM;
    Affine affine = affine_of(vectoriser, node->operands[is_swapped], row);
    Node *counter = build_convert(builder, node->type, affine.base),
         *other = scalar_of(vectoriser, node->operands[!is_swapped], row);
    bool keeps_low = node->op == OP_AND && keeps_low_bits(node->operands[!is_swapped]);
    Node *room = build_convert(builder, I64, room_in_piece(builder, node, keeps_low, counter, other));
    affine.base = build_binary(builder, node->op, counter, other);
    affine.guard = both(builder, affine.guard, build_binary(builder, OP_GE, room, last_lane(vectoriser)));
    return affine;
}

/* A line lies on one side of a limit if both its ends do. NULL if the comparison is no such thing. */
static Node *compare_ends(Vectoriser *vectoriser, const Node *comparison, Op op, int row)
{
    Builder *builder = &vectoriser->builder;
    Stride stride = lane_stride(vectoriser, comparison->operands[0]);
    if (stride.pattern != LINEAR || stride.is_symbolic || stride.is_guarded || !stride.is_exact || op == OP_EQ ||
        lane_stride(vectoriser, comparison->operands[1]).pattern != UNIFORM)
        return NULL;
    Node *limit = scalar_of(vectoriser, comparison->operands[1], row);
    if (limit->type == U64 && !is_comparable(vectoriser->source, comparison->operands[0]))
        return NULL;
    limit = limit->type == U64 ? build_comparable(builder, limit) : build_convert(builder, I64, limit);
    Affine line = affine_of(vectoriser, comparison->operands[0], row);
    Node *last = last_value(vectoriser, line), *lowest = stride.step < 0 ? last : line.base;
    Node *highest = stride.step < 0 ? line.base : last;
    if (op == OP_NE)
        return build_binary(builder, OP_OR, build_binary(builder, OP_GT, lowest, limit),
                            build_binary(builder, OP_LT, highest, limit));
    return build_binary(builder, op, op == OP_LT || op == OP_LE ? highest : lowest, limit);
}

static Node *test_lanes(Vectoriser *vectoriser, Node *condition, bool wanted, int row)
{
    Builder *builder = &vectoriser->builder;
    Node *joined = NULL;
    for (int vector = 0; vector < vectoriser->gang.vectors; vector++) {
        Node *mask = vector_of(vectoriser, condition, row * vectoriser->gang.vectors + vector);
        joined = joined ? build_binary(builder, wanted ? OP_AND : OP_OR, joined, mask) : mask;
    }
    Node *test = build_node(builder, wanted ? OP_ALL : OP_ANY, BOOL, 1, &joined);
    return wanted ? test : build_unary(builder, OP_NOT, test);
}

static Node *test_in_parts(Vectoriser *vectoriser, Node *condition, bool wanted, int row, int depth)
{
    Builder *builder = &vectoriser->builder;
    if (lane_stride(vectoriser, condition).pattern == UNIFORM) {
        Node *holds = scalar_of(vectoriser, condition, row);
        return wanted ? holds : build_unary(builder, OP_NOT, holds);
    }
    if (condition->op == OP_NOT)
        return test_in_parts(vectoriser, condition->operands[0], !wanted, row, depth);
    if (condition->op == (wanted ? OP_AND : OP_OR) && depth < DEEPEST_CONDITION) {
        Node *left = test_in_parts(vectoriser, condition->operands[0], wanted, row, depth + 1);
        return both(builder, left, test_in_parts(vectoriser, condition->operands[1], wanted, row, depth + 1));
    }
    Node *by_ends =
        has_trait(condition, COMPARES) && is_integer(condition->operands[0]->type)
            ? compare_ends(vectoriser, condition, wanted ? condition->op : opposite_comparison(condition), row)
            : NULL;
    return by_ends ? by_ends : test_lanes(vectoriser, condition, wanted, row);
}

Node *in_every_lane(Vectoriser *vectoriser, Node *condition, bool wanted, int row)
{
    return test_in_parts(vectoriser, condition, wanted, row, 0);
}

static Affine derive_select(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    Node *condition = node->operands[0], *choice = NULL, *agree = NULL;
    Affine yes = affine_of(vectoriser, node->operands[1], row), no = affine_of(vectoriser, node->operands[2], row);
    if (lane_stride(vectoriser, condition).pattern == UNIFORM) {
        choice = scalar_of(vectoriser, condition, row);
    } else if (lane_stride(vectoriser, node->operands[1]).pattern == UNIFORM ||
               lane_stride(vectoriser, node->operands[2]).pattern == UNIFORM) {
        bool wanted = lane_stride(vectoriser, node->operands[2]).pattern == UNIFORM;
        Affine kept = wanted ? yes : no;
        kept.guard = both(builder, kept.guard, in_every_lane(vectoriser, condition, wanted, row));
        return kept;
    } else {
        choice = in_every_lane(vectoriser, condition, true, row);
        agree = build_binary(builder, OP_OR, choice, in_every_lane(vectoriser, condition, false, row));
    }
    Scalar type = lane_stride(vectoriser, node).is_exact && node->type != POINTER ? I64 : node->type;
    return (Affine){
        build_select(builder, choice, build_convert(builder, type, yes.base), build_convert(builder, type, no.base)),
        build_select(builder, choice, yes.step, no.step), both(builder, agree, both(builder, yes.guard, no.guard))};
}

static Affine derive_still(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    Affine a = affine_of(vectoriser, node->operands[0], row), b = affine_of(vectoriser, node->operands[1], row);
    return (Affine){combine(builder, node->op, node->type, false, a.base, b.base), NULL,
                    both(builder, a.guard, b.guard)};
}

static Affine derive_by_operation(Vectoriser *vectoriser, Node *node, int row)
{
    if (holds_still(&vectoriser->strides, node))
        return derive_still(vectoriser, node, row);
    switch (node->op) {
    case OP_QUERY: return derive_id(vectoriser, node, row);
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_MUL:
    case OP_SHL: return derive_arithmetic(vectoriser, node, row);
    case OP_OFFSET: return derive_offset(vectoriser, node, row);
    case OP_CONVERT:
        return scalar_bytes(node->type) > scalar_bytes(node->operands[0]->type)
                   ? exact_affine(vectoriser, node->operands[0], row)
                   : affine_of(vectoriser, node->operands[0], row);
    case OP_MIN:
    case OP_MAX: return derive_clamp(vectoriser, node, row);
    case OP_SELECT: return derive_select(vectoriser, node, row);
    default: return derive_piecewise(vectoriser, node, row);
    }
}

Affine derive_affine(Vectoriser *vectoriser, Node *node, int row)
{
    Builder *builder = &vectoriser->builder;
    Stride stride = lane_stride(vectoriser, node);
    Affine affine = derive_by_operation(vectoriser, node, row);
    affine.base = build_convert(builder, stride.is_exact && node->type != POINTER ? I64 : node->type, affine.base);
    if (!stride.is_symbolic)
        affine.step = build_integer(builder, I64, stride.step);
    return affine;
}
