/* Computes both sides of a small branch and selects between the results.
 *
 * Needs:  simplified values, so that no side reads a variable after setting it.
 * Leaves: `&&`, `||` and `?:` on cheap operands as plain operations.
 */
#include "passes/passes.h"

enum { MOST_OPERATIONS = 8, MOST_ASSIGNMENTS = 12 };

static bool is_cheap(const Node *node)
{
    switch (node->op) {
    case OP_DIV:
    case OP_REM:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_CALL_MATH:
    case OP_OFFSET: /* C forbids even an unused offset from a null pointer */ return false;
    default: return has_trait(node, PURE);
    }
}

static Node *assignment_in(const Block *block, const Node *end, const Variable *variable)
{
    for (Node *node = block->first; node != end; node = node->next)
        if (node->op == OP_SET && node->variable == variable)
            return node;
    return NULL;
}

static bool can_flatten(const Node *branch)
{
    int operations = 0, assignments = 0;
    for (int side = 0; side < 2; side++) {
        const Block *block = side ? branch->otherwise : branch->body;
        FOR_EACH_NODE (node, block) {
            if (names_variable(node) ? node->variable->is_shared || assignment_in(block, node, node->variable)
                                     : !is_cheap(node))
                return false;
            if (node->op == OP_SET && is_vector(node)) /* the condition is a scalar, which cannot pick lanes */
                return false;
            operations += !names_variable(node);
            assignments += node->op == OP_SET;
            if (operations > MOST_OPERATIONS || assignments > MOST_ASSIGNMENTS)
                return false;
        }
    }
    return true;
}

static void flatten(Work *work, Node *branch)
{
    Builder builder = builder_before(work->arena, work->function, branch);
    for (int side = 0; side < 2; side++) {
        FOR_EACH_NODE (node, side ? branch->otherwise : branch->body) {
            node->is_speculative = true;
            if (node->op != OP_SET)
                move_nodes(node, node->next, branch->parent, branch);
        }
    }
    while (branch->body->first || branch->otherwise->first) {
        Variable *variable = (branch->body->first ? branch->body->first : branch->otherwise->first)->variable;
        Node *values[2];
        for (int side = 0; side < 2; side++) {
            Node *set = assignment_in(side ? branch->otherwise : branch->body, NULL, variable);
            values[side] = set ? set->operands[0] : build_get(&builder, variable);
            if (set && values[side]->name == variable->name)
                values[side]->name = NULL;
            if (set)
                remove_node(set);
        }
        build_set(&builder, variable, build_select(&builder, branch->operands[0], values[0], values[1]));
    }
    remove_node(branch);
}

static bool flatten_in(Work *work, Block *block)
{
    bool changed = false;
    FOR_EACH_NODE (node, block) {
        changed |= node->body && flatten_in(work, node->body);
        changed |= node->otherwise && flatten_in(work, node->otherwise);
        if (node->op == OP_IF && can_flatten(node)) {
            flatten(work, node);
            changed = true;
        }
    }
    return changed;
}

bool flatten_branches(Work *work)
{
    return flatten_in(work, &work->function->body);
}
