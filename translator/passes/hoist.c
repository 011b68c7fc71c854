/* Moves costly operations out of the loops and regions in which their operands don't change.
 *
 * Needs:  nothing.
 * Leaves: cheap invariants where the source has them, for the C compiler to move.
 */
#include "analysis/loops.h"
#include "passes/passes.h"

enum { LARGEST_LOOP = 4000 }; /* the search is quadratic */

static bool is_costly(const Node *node)
{
    bool divides =
        (node->op == OP_DIV || node->op == OP_REM) && (is_float(node->type) || node->operands[1]->op != OP_CONSTANT);
    return divides || node->op == OP_SQRT || node->op == OP_RSQRT || node->op == OP_CALL_MATH || node->op == OP_CALL;
}

static bool hoist_from(Work *work, Node *loop)
{
    NodeList costly = {0};
    bool changed = false;
    if (count_nodes(loop->body) > LARGEST_LOOP)
        return false;
    FOR_EACH_NESTED (node, loop->body) {
        resolve_operands(node);
        if (is_costly(node))
            APPEND(work->scratch, costly, node);
    }
    for (int i = 0; i < costly.count; i++) {
        if (!is_invariant(costly.items[i], loop))
            continue;
        replace_node(costly.items[i], invariant_before(work->arena, work->function, costly.items[i], loop));
        FOR_EACH_NESTED (node, loop->body)
            resolve_operands(node);
        changed = true;
    }
    return changed;
}

bool hoist_invariants(Work *work)
{
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body)
        changed |= repeats(node) && hoist_from(work, node);
    return changed;
}
