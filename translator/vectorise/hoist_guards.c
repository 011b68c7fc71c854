/* Tests once for a whole gang what its ids alone decide: that no index wraps or is clamped, that no lane is on a
 * border.
 *
 * These guards are tested together before the gang starts. A gang that would fail one runs as a tail instead, so the
 * code of whole gangs needs neither a fallback nor a mask.
 */
#include "vectorise/vectorise.h"

#include "analysis/loops.h"
#include "analysis/slice.h"

enum { MOST_VISITS = 64, LARGEST_COPY = 80 };

typedef enum Guess { RARELY, UNKNOWN, MOSTLY } Guess;

static bool follows_from_ids(const Vectoriser *vectoriser, Node *node)
{
    if (!is_inside(node, vectoriser->region) || id_dimension(node) >= 0)
        return true;
    if (node->op == OP_GET)
        return is_invariant(node, vectoriser->region);
    return has_trait(node, PURE) && (node->type == BOOL || lane_stride(vectoriser, node).pattern != VARYING);
}

static bool can_hoist(const Vectoriser *vectoriser, Node *value)
{
    if (!vectoriser->guarded_gang)
        return false;
    Slice slice = slice_of(value, vectoriser->region->body);
    for (int i = 0; i < slice.count; i++)
        if (!follows_from_ids(vectoriser, slice.nodes[i]))
            return false;
    return slice.is_whole;
}

static void add_guard(Vectoriser *vectoriser, Node *condition)
{
    APPEND(vectoriser->work->scratch, vectoriser->hoisted_guards, condition);
}

static bool is_known_before_gang(const Vectoriser *vectoriser, Node *value)
{
    Slice slice = slice_of(value, vectoriser->guarded_gang->body);
    for (int i = 0; i < slice.count; i++)
        if (is_inside(slice.nodes[i], vectoriser->guarded_gang) && !has_trait(slice.nodes[i], PURE))
            return false;
    return slice.is_whole;
}

/* In `a[i / n * n + k]`, the address changes round a loop but its guard doesn't. */
Node *hoist_guard(Vectoriser *vectoriser, Node *pointer, Node *guard)
{
    if (!guard || !vectoriser->guarded_gang)
        return guard;
    if (!can_hoist(vectoriser, pointer) && !is_known_before_gang(vectoriser, guard))
        return guard;
    add_guard(vectoriser, guard);
    return NULL;
}

static Guess guess(const Vectoriser *vectoriser, const Node *condition)
{
    if (lane_stride(vectoriser, condition).pattern == UNIFORM)
        return UNKNOWN;
    if (condition->op == OP_EQ || condition->op == OP_NE)
        return condition->op == OP_EQ ? RARELY : MOSTLY;
    if (condition->op == OP_NOT)
        return MOSTLY - guess(vectoriser, condition->operands[0]);
    if (condition->op != OP_AND && condition->op != OP_OR)
        return UNKNOWN;
    Guess left = guess(vectoriser, condition->operands[0]), right = guess(vectoriser, condition->operands[1]);
    return (left < right) == (condition->op == OP_AND) ? left : right;
}

static const Block *likely_side(const Vectoriser *vectoriser, const Node *branch)
{
    Guess likely = guess(vectoriser, branch->operands[0]);
    bool is_taken = likely == UNKNOWN
                        ? !ends_in_break(branch->body) && count_nodes(branch->body) >= count_nodes(branch->otherwise)
                        : likely == MOSTLY;
    return is_taken ? branch->body : branch->otherwise;
}

static bool compares_lines(const Vectoriser *vectoriser, const Node *condition, int *visits)
{
    if (lane_stride(vectoriser, condition).pattern != VARYING)
        return true;
    if (++*visits > MOST_VISITS || condition->type != BOOL || !has_trait(condition, PURE))
        return false;
    for (int i = 0; i < condition->operand_count; i++)
        if (!compares_lines(vectoriser, condition->operands[i], visits))
            return false;
    return true;
}

const Block *side_worth_a_copy(const Vectoriser *vectoriser, const Node *branch)
{
    int visits = 0;
    if (vectoriser->mask.vectors[0] || !compares_lines(vectoriser, branch->operands[0], &visits) ||
        !is_enabled(vectoriser->work->compilation, "hoist-guards"))
        return NULL;
    const Block *side = likely_side(vectoriser, branch);
    bool touches_memory = contains_op(side, OP_LOAD) || contains_op(side, OP_STORE);
    return touches_memory && count_nodes(side) <= LARGEST_COPY ? side : NULL;
}

const Block *hoist_branch(Vectoriser *vectoriser, const Node *branch)
{
    if (vectoriser->mask.vectors[0] || !can_hoist(vectoriser, branch->operands[0]))
        return NULL;
    const Block *side = likely_side(vectoriser, branch);
    add_guard(vectoriser, in_every_lane(vectoriser, branch->operands[0], side == branch->body, 0));
    return side;
}

/* Copies a tree of pure nodes, each once. */
static Node *copy_out(Vectoriser *vectoriser, Builder *builder, Node *value, const Node *gang, NodeList *copied)
{
    if (!is_inside(value, gang) || value->copy)
        return value->copy ? value->copy : value;
    Node *operands[3];
    for (int i = 0; i < value->operand_count; i++)
        operands[i] = copy_out(vectoriser, builder, value->operands[i], gang, copied);
    value->copy = build_like(builder, value, operands);
    value->copy->is_speculative |= value->parent != gang->body && scalar_bytes(value->type) < 8;
    APPEND(vectoriser->work->scratch, *copied, value);
    return value->copy;
}

void test_hoisted_guards(Vectoriser *vectoriser, Node *gang)
{
    Builder builder = builder_before(vectoriser->work->arena, vectoriser->work->function, gang);
    NodeList copied = {0};
    for (int i = 0; i < vectoriser->hoisted_guards.count; i++) {
        Node *holds = copy_out(vectoriser, &builder, vectoriser->hoisted_guards.items[i], gang, &copied);
        bool is_new = true;
        for (int j = 0; j < i; j++)
            is_new &= vectoriser->hoisted_guards.items[j] != vectoriser->hoisted_guards.items[i];
        if (is_new)
            gang->operands[0] = build_binary(&builder, OP_AND, gang->operands[0], holds);
    }
    inherit_name(gang->operands[0], "gang_is_plain");
    for (int i = 0; i < copied.count; i++)
        copied.items[i]->copy = NULL;
}
