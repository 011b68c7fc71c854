/* Turns a guard on the work-item's id into a bound of the region's loops.
 *
 * Needs:  regions, and early returns written as IF by tidy.c.
 * Leaves: no mask where such guards were a region's only varying conditions.
 */
#include "passes/bounds.h"

#include "analysis/divergence.h"
#include "analysis/loops.h"
#include "analysis/range.h"
#include "ir/constant.h"
#include "passes/passes.h"

static const int64_t beyond_any_id = INT64_C(1) << 61;

Node *build_id_origin(Builder *builder, const Node *id)
{
    if (id->query == QUERY_LOCAL_ID)
        return build_integer(builder, I64, 0);
    Node *first = build_convert(builder, I64, build_query(builder, QUERY_GROUP_FIRST, id->index));
    if (id->query == QUERY_GLOBAL_ID)
        return first;
    return build_exact(builder, OP_SUB, first,
                       build_convert(builder, I64, build_query(builder, QUERY_GLOBAL_OFFSET, id->index)));
}

Node *build_comparable(Builder *builder, Node *value)
{
    if (scalar_bytes(value->type) == 8)
        value = build_binary(builder, OP_MIN, value, build_integer(builder, value->type, beyond_any_id));
    if (value->type == I64)
        value = build_binary(builder, OP_MAX, value, build_integer(builder, I64, -beyond_any_id));
    return build_convert(builder, I64, value);
}

Node *build_is_empty(Builder *builder, const Node *region)
{
    Node *is_empty = build_bits(builder, BOOL, false);
    for (int d = 0; d < 3; d++)
        is_empty = build_binary(builder, OP_OR, is_empty,
                                build_binary(builder, OP_GE, region->operands[d], region->operands[3 + d]));
    return is_empty;
}

bool is_comparable(const Function *function, Node *value)
{
    Range range = range_of(function, value);
    return range.low > -beyond_any_id && range.high < beyond_any_id;
}

/* Narrows the region to the local ids for which factor * local_id + rest < 0. */
static void restrict_region(Builder *builder, Node *region, int dimension, int64_t factor, Node *rest)
{
    Node *size = build_integer(builder, I64, factor < 0 ? -factor : factor);
    Node **bound = &region->operands[factor < 0 ? dimension : 3 + dimension];
    Node *reach = factor < 0 ? build_exact(builder, OP_ADD, rest, size)
                             : build_exact(builder, OP_SUB, build_integer(builder, I64, factor - 1), rest);
    *bound = build_binary(builder, factor < 0 ? OP_MAX : OP_MIN, *bound, build_binary(builder, OP_DIV, reach, size));
    inherit_name(*bound, arena_format(builder->arena, "%s_%c", factor < 0 ? "start" : "end", "xyz"[dimension]));
}

/* Takes the one id out of an index whose other terms hold for the whole region. */
static Term take_id(Index *index, const Node *region)
{
    Term id = {0};
    for (int i = index->count - 1; i >= 0; i--) {
        if (is_invariant(index->terms[i].value, region))
            continue;
        if (id.value || id_dimension(index->terms[i].value) < 0)
            return (Term){0};
        id = take_term(index, i);
    }
    return index->is_valid ? id : (Term){0};
}

static __int128 reach_of_term(const Function *function, Term term)
{
    Range range = range_of(function, term.value);
    __int128 farthest = range.high > -(__int128)range.low ? range.high : -(__int128)range.low;
    return farthest * (term.factor < 0 ? -term.factor : term.factor);
}

/* Takes out a `long` that may be anything, such as where a loop has got to. NULL if there is none. */
static Node *take_far_term(const Function *function, Index *index, const Node *region)
{
    for (int i = 0; i < index->count; i++) {
        Term term = index->terms[i];
        if (term.value->type == I64 && term.factor == 1 && reach_of_term(function, term) > beyond_any_id / 2 &&
            is_invariant(term.value, region))
            return take_term(index, i).value;
    }
    return NULL;
}

static bool is_small(const Function *function, const Index *index)
{
    __int128 reach = index->constant < 0 ? -index->constant : index->constant;
    for (int i = 0; i < index->count; i++)
        reach += reach_of_term(function, index->terms[i]);
    return reach < beyond_any_id;
}

/* `limit - far`, clamped like build_comparable(), for any two I64. */
static Node *build_gap(Builder *builder, Node *limit, Node *far)
{
    Node *is_ahead = build_binary(builder, OP_GE, limit, far);
    Node *gap = build_binary(builder, OP_SUB, build_convert(builder, U64, limit), build_convert(builder, U64, far));
    gap = build_comparable(builder, build_select(builder, is_ahead, gap, build_unary(builder, OP_NEG, gap)));
    return build_select(builder, is_ahead, gap, build_unary(builder, OP_NEG, gap));
}

static bool absorb_comparison(Work *work, Node *region, const Node *comparison, Op op)
{
    bool id_is_right = is_invariant(comparison->operands[0], region);
    Node *side = comparison->operands[id_is_right], *limit = comparison->operands[!id_is_right];
    if (op == OP_NE || !is_integer(side->type) || !is_invariant(limit, region))
        return false;
    Index index = exact_index(work->function, side);
    Node *far = is_signed(side->type) ? take_far_term(work->function, &index, region) : NULL;
    if (!is_small(work->function, &index))
        return false;
    Term id = take_id(&index, region);
    if (!id.value)
        return false;
    for (int i = 0; i < index.count; i++)
        index.terms[i].value = invariant_before(work->arena, work->function, index.terms[i].value, region);
    limit = invariant_before(work->arena, work->function, limit, region);
    far = far ? invariant_before(work->arena, work->function, far, region) : NULL;

    Builder builder = builder_before(work->arena, work->function, region);
    Node *origin =
        build_exact(&builder, OP_MUL, build_id_origin(&builder, id.value), build_integer(&builder, I64, id.factor));
    Node *first = build_exact(&builder, OP_ADD, origin, build_index(&builder, &index, I64, 1, true));
    Node *slack = build_integer(&builder, I64, op == OP_LT || op == OP_GT ? 0 : -1);
    bool is_below = (op == OP_LT || op == OP_LE) != id_is_right;
    limit = far ? build_gap(&builder, build_convert(&builder, I64, limit), far) : build_comparable(&builder, limit);
    for (int sign = 1; sign >= -1; sign -= 2) {
        if (op != OP_EQ && is_below != (sign > 0))
            continue;
        Node *rest = build_exact(&builder, OP_SUB, sign > 0 ? first : limit, sign > 0 ? limit : first);
        restrict_region(&builder, region, id.value->index, sign * id.factor,
                        build_exact(&builder, OP_ADD, rest, slack));
    }
    return true;
}

/* Moves into the bounds what it can of "`condition` is `wanted`", and returns the condition that remains. */
static Node *absorb(Work *work, Node *region, Node *guard, Node *condition, bool wanted, int depth)
{
    Builder builder = builder_before(work->arena, work->function, guard);
    if (has_trait(condition, COMPARES)) {
        Op op = wanted ? condition->op : opposite_comparison(condition);
        return op && absorb_comparison(work, region, condition, op) ? build_bits(&builder, BOOL, wanted) : condition;
    }
    if (depth > 8 || (condition->op != OP_NOT && condition->op != (wanted ? OP_AND : OP_OR)))
        return condition;
    Node *operands[2] = {0};
    bool changed = false;
    for (int i = 0; i < condition->operand_count; i++) {
        operands[i] =
            absorb(work, region, guard, condition->operands[i], wanted != (condition->op == OP_NOT), depth + 1);
        changed |= operands[i] != condition->operands[i];
    }
    return changed ? build_pure(&builder, condition->op, BOOL, condition->operand_count, operands) : condition;
}

/* The IF that holds all that the region does. */
static Node *find_guard(const Node *region)
{
    Node *guard = region->body->last;
    if (!guard || guard->op != OP_IF || guard->otherwise->first)
        return NULL;
    for (const Node *node = region->body->first; node != guard; node = node->next)
        if (has_effect(node) || node->body || (node->op == OP_SET && node->variable->is_shared))
            return NULL;
    return guard;
}

static bool absorb_guards(Work *work, Node *region)
{
    bool changed = false;
    for (Node *guard = find_guard(region); guard; guard = find_guard(region)) {
        Node *rest = absorb(work, region, guard, guard->operands[0], true, 0);
        changed |= rest != guard->operands[0];
        guard->operands[0] = rest;
        if (!is_constant(rest, 1))
            break;
        move_nodes(guard->body->first, NULL, region->body, guard);
        remove_node(guard);
    }
    return changed;
}

/* Work-items that differ only in an id that the region never reads do the same thing, so the first is enough. */
static void drop_unread_dimensions(Work *work, Node *region)
{
    Dimensions read = 0;
    FOR_EACH_NESTED (node, region->body) {
        if (counts_work_items(node) || is_stack_address(node))
            return;
        read |= id_dimension(node) >= 0 ? 1 << id_dimension(node) : 0;
    }
    Builder builder = builder_before(work->arena, work->function, region);
    for (int d = 0; d < 3; d++)
        if (!(read >> d & 1) && is_constant(region->operands[d], 0))
            region->operands[3 + d] =
                build_binary(&builder, OP_MIN, region->operands[3 + d], build_integer(&builder, I64, 1));
}

bool bound_regions(Work *work)
{
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->op != OP_REGION || contains_op(node->body, OP_BARRIER))
            continue;
        drop_unread_dimensions(work, node);
        changed |= absorb_guards(work, node);
    }
    return changed;
}
