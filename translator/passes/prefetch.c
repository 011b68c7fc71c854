/* Asks early for the memory that a later group will touch, where groups step down the rows of an array.
 *
 * Groups run with their first id fastest. If that id picks the row, as it does on one side of a transposition, each
 * group meets lines that the CPU cannot foresee.
 *
 * Needs:  regions, and the lane dimension.
 * Leaves: a PREFETCH before each such contiguous access.
 */
#include "analysis/strides.h"
#include "analysis/sum.h"
#include "passes/passes.h"

enum { GROUPS_AHEAD = 2, DEEPEST_ADDRESS = 8 };

typedef enum Dependence { NONE, ON_GROUP, ON_GROUP_TIMES_PITCH } Dependence;

static bool is_group_id(const Node *value)
{
    return value->op == OP_QUERY && value->query == QUERY_GROUP_ID && value->index == 0;
}

static Dependence dependence_of(const Node *value, int depth)
{
    Dependence most = is_group_id(value) ? ON_GROUP : NONE;
    for (int i = 0; i < value->operand_count && depth > 0 && has_trait(value, PURE); i++) {
        Dependence operand = dependence_of(value->operands[i], depth - 1);
        const Node *factor = value->op == OP_MUL ? value->operands[!i] : NULL;
        if (operand && factor && (factor->op == OP_CONVERT ? factor->operands[0] : factor)->op == OP_PARAMETER)
            operand = ON_GROUP_TIMES_PITCH;
        most = operand > most ? operand : most;
    }
    return most;
}

static Node *for_later_group(Builder *builder, Node *value, int depth)
{
    if (is_group_id(value))
        return build_binary(builder, OP_ADD, value, build_integer(builder, U64, GROUPS_AHEAD));
    if (!dependence_of(value, depth))
        return value;
    Node *operands[3];
    for (int i = 0; i < value->operand_count; i++)
        operands[i] = for_later_group(builder, value->operands[i], depth - 1);
    Node *later = build_like(builder, value, operands);
    later->is_speculative = true;
    later->name = NULL;
    return later;
}

bool prefetch_for_later_groups(Work *work)
{
    Function *function = work->function;
    if (!function->sees_groups || function->row_dimension < 0)
        return false;
    Strides strides = find_lane_strides(work->scratch, function);
    NodeList accesses = {0};
    FOR_EACH_NESTED (node, &function->body) {
        if (is_access(node) && accessed_space(function, node) == SPACE_GLOBAL &&
            has_step(stride_of(&strides, node->operands[0]), scalar_bytes(accessed_type(node))) &&
            dependence_of(node->operands[0], DEEPEST_ADDRESS) == ON_GROUP_TIMES_PITCH)
            APPEND(work->scratch, accesses, node);
    }
    bool changed = false;
    for (int i = 0; i < accesses.count; i++) {
        if (is_in_loop(accesses.items[i])) /* by the time the loop ends, the lines would be gone again */
            continue;
        Builder builder = builder_before(work->arena, function, accesses.items[i]);
        Node *later = for_later_group(&builder, accesses.items[i]->operands[0], DEEPEST_ADDRESS);
        build_node(&builder, OP_PREFETCH, VOID, 1, &later);
        changed = true;
    }
    return changed;
}
