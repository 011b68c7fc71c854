/* Moves a pure value into the one branch that uses it.
 *
 * Needs:  no dead code.
 * Leaves: the indices of a rarely needed gather inside its own branch.
 */
#include "passes/passes.h"

/* The side of an IF in `home` that holds `user`; `home` itself if there is none. */
static Block *branch_under(Block *home, Block *user)
{
    Block *block = user;
    while (block != home && block->owner->parent != home)
        block = block->owner->parent;
    return block != home && block->owner->op == OP_IF ? block : home;
}

static bool sink_in(Block *block, Block **wanted_in)
{
    bool changed = false;
    for (Node *node = block->last, *previous = NULL; node; node = previous) {
        previous = node->previous;
        changed |= node->otherwise && sink_in(node->otherwise, wanted_in);
        changed |= node->body && sink_in(node->body, wanted_in);
        Block *branch = wanted_in[node->id];
        if (branch && branch != block && has_trait(node, PURE) && is_vector(node)) {
            move_nodes(node, node->next, branch, branch->first);
            changed = true;
        }
        for (int i = 0; i < node->operand_count; i++) {
            const Node *operand = node->operands[i];
            if (!operand->parent)
                continue;
            Block *wanted = branch_under(operand->parent, node->parent);
            wanted_in[operand->id] =
                !wanted_in[operand->id] || wanted_in[operand->id] == wanted ? wanted : operand->parent;
        }
    }
    return changed;
}

bool sink_values(Work *work)
{
    return sink_in(&work->function->body, NEW_ARRAY(work->scratch, Block *, work->function->node_count));
}
