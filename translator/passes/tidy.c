/* Says the same control flow with fewer jumps.
 *
 * Needs:  nothing.
 * Leaves: no code after a BREAK, no BLOCK that nothing leaves, and `if (c) break;` to the end of the enclosing code
 *         turned into a plain `if (!c)`.
 */
#include "passes/passes.h"

/* Beyond this, an early exit stays a jump: C compilers limit nesting, and so do readers. */
enum { DEEPEST_NESTING = 20 };

typedef struct Tidier {
    Work *work;
    int *breaks; /* by node id: how many leave it */
    bool changed;
} Tidier;

static void discard(Tidier *tidier, Node *node)
{
    if (node->op == OP_BREAK)
        tidier->breaks[node->target->id]--;
    for (int side = 0; side < 2; side++) {
        Block *block = side ? node->otherwise : node->body;
        while (block && block->last)
            discard(tidier, block->last);
    }
    remove_node(node);
    tidier->changed = true;
}

/* Whether running off the end of `block` arrives where a BREAK to `target` does. */
static bool falls_to(const Block *block, const Node *target)
{
    for (const Node *around = block->owner; around && !repeats(around); around = owner_of(around)) {
        if (around == target ||
            (around->next && around->next->op == OP_BREAK && around->next->target == target && around->op == OP_BLOCK))
            return true;
        if (around->next)
            return false;
    }
    return false;
}

static bool skips_the_rest(const Node *branch, const Block *side)
{
    return side->last && side->last->op == OP_BREAK && falls_to(branch->parent, side->last->target);
}

static void swap_sides(Tidier *tidier, Node *branch)
{
    Builder builder = builder_before(tidier->work->arena, tidier->work->function, branch);
    Block *body = branch->body;
    branch->operands[0] = build_unary(&builder, OP_NOT, branch->operands[0]);
    branch->body = branch->otherwise;
    branch->otherwise = body;
    tidier->changed = true;
}

static void tidy_block(Tidier *tidier, Block *block, int depth);

static void tidy_branch(Tidier *tidier, Node *branch, int depth)
{
    bool body_skips = skips_the_rest(branch, branch->body);
    if (branch->next && depth < DEEPEST_NESTING && (body_skips || skips_the_rest(branch, branch->otherwise)))
        move_nodes(branch->next, NULL, body_skips ? branch->otherwise : branch->body, NULL);
    tidy_block(tidier, branch->body, depth + 1);
    tidy_block(tidier, branch->otherwise, depth + 1);
    const Node *lone = branch->otherwise->first;
    if (lone && (!branch->body->first || (lone->op == OP_BREAK && !ends_in_break(branch->body))))
        swap_sides(tidier, branch);
    if (branch->otherwise->first && ends_in_break(branch->body)) {
        move_nodes(branch->otherwise->first, NULL, branch->parent, branch->next);
        tidier->changed = true;
    }
}

static void tidy_block(Tidier *tidier, Block *block, int depth)
{
    for (Node *node = block->first, *next = NULL; node; node = next) {
        if (node->op == OP_IF)
            tidy_branch(tidier, node, depth);
        else if (node->body)
            tidy_block(tidier, node->body, depth + 1);
        bool jumps =
            node->op == OP_BREAK || (node->op == OP_IF && ends_in_break(node->body) && ends_in_break(node->otherwise));
        while (jumps && block->last != node)
            discard(tidier, block->last);
        next = node->next;
        if (node->op == OP_BREAK && falls_to(block, node->target)) {
            discard(tidier, node);
        } else if (node->op == OP_BLOCK && tidier->breaks[node->id] == 0) {
            move_nodes(node->body->first, NULL, block, node);
            discard(tidier, node);
        } else if (node->op == OP_LOOP && ends_in_break(node->body)) {
            node->op = OP_BLOCK;
            tidier->changed = true;
        }
    }
}

bool tidy_control(Work *work)
{
    Tidier tidier = {work, NEW_ARRAY(work->scratch, int, work->function->node_count), false};
    FOR_EACH_NESTED (node, &work->function->body)
        if (node->op == OP_BREAK)
            tidier.breaks[node->target->id]++;
    tidy_block(&tidier, &work->function->body, 0);
    return tidier.changed;
}
