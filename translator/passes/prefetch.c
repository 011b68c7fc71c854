/* Asks early for the memory that a later group will touch, where groups step down the rows of an array.
 *
 * Groups run with their first id fastest. If that id picks the row, as it does on one side of a transposition, each
 * group meets lines that the CPU cannot foresee.
 *
 * Needs:  regions, and the lane dimension.
 * Leaves: a PREFETCH before each such contiguous access.
 */
#include "analysis/memory.h"
#include "analysis/slice.h"
#include "analysis/strides.h"
#include "passes/passes.h"

enum { GROUPS_AHEAD = 2 };

/* The group's first id, if the address moves by a whole pitch with it; else NULL. */
static Node *id_that_picks_row(const Function *function, Node *pointer)
{
    Slice slice = slice_of(pointer, NULL);
    for (int i = 0; i < slice.count; i++) {
        Node *node = slice.nodes[i];
        if (node->op != OP_QUERY || node->query != QUERY_GROUP_ID || node->index != 0)
            continue;
        Node *pitch = stride_over(function, pointer, node).pitch;
        return pitch && !is_size_of_range(pitch) ? node : NULL;
    }
    return NULL;
}

bool prefetch_for_later_groups(Work *work)
{
    Function *function = work->function;
    if (!function->sees_groups || function->row_dimension < 0)
        return false;
    Strides strides = find_lane_strides(work->scratch, function);
    bool changed = false;
    FOR_EACH_NESTED (node, &function->body) {
        /* By the time a loop ends, the lines would be gone again. */
        if (!is_access(node) || accessed_space(function, node) != SPACE_GLOBAL || is_in_loop(node) ||
            !has_step(stride_of(&strides, node->operands[0]), scalar_bytes(accessed_type(node))))
            continue;
        Node *id = id_that_picks_row(function, node->operands[0]);
        if (!id)
            continue;
        Builder builder = builder_before(work->arena, function, node);
        Node *later_id = build_binary(&builder, OP_ADD, id, build_integer(&builder, U64, GROUPS_AHEAD));
        Node *later = build_substituted(&builder, node->operands[0], id, later_id);
        build_node(&builder, OP_PREFETCH, VOID, 1, &later);
        changed = true;
    }
    return changed;
}
