/* Gives each unrelated use of a variable a variable of its own, such as one `i` that counts two loops.
 *
 * Needs:  nothing.
 * Leaves: variables that vary, or live across a barrier, only where they must.
 */
#include "analysis/liveness.h"
#include "passes/passes.h"

#include <string.h>

/* A web is a set of assignments that reach a common read. Webs are numbered: first one for each variable's value on
 * entry, then one for each node. A state holds the current web of each variable. */
typedef struct Splitter {
    Work *work;
    Liveness liveness;
    int variables;
    int *leader;  /* by web, as a union-find forest */
    int **at_end; /* by the id of a LOOP or BLOCK: the state of its first BREAK */
    LIST(int *) spare_states;
} Splitter;

static int find(const Splitter *splitter, int web)
{
    while (splitter->leader[web] != web)
        web = splitter->leader[web] = splitter->leader[splitter->leader[web]];
    return web;
}

static int *copy_state(Splitter *splitter, const int *state)
{
    int *copy = splitter->spare_states.count ? splitter->spare_states.items[--splitter->spare_states.count]
                                             : NEW_ARRAY(splitter->work->scratch, int, splitter->variables);
    return memcpy(copy, state, sizeof *state * (size_t)splitter->variables);
}

static void join(const Splitter *splitter, const int *one, const int *other, const uint64_t *live)
{
    for (int word = 0; 64 * word < splitter->variables; word++) {
        for (uint64_t bits = live[word]; bits; bits &= bits - 1) {
            int variable = 64 * word + __builtin_ctzll(bits);
            splitter->leader[find(splitter, one[variable])] = find(splitter, other[variable]);
        }
    }
}

static void arrive_after(Splitter *splitter, const Node *construct, const int *state)
{
    if (splitter->at_end[construct->id])
        join(splitter, state, splitter->at_end[construct->id], splitter->liveness.after[construct->id]);
    else
        splitter->at_end[construct->id] = copy_state(splitter, state);
}

static void walk(Splitter *splitter, const Block *block, int *state);

static void walk_nested(Splitter *splitter, const Node *node, int *state)
{
    int *entry = copy_state(splitter, state);
    walk(splitter, node->body, state);
    if (node->op == OP_LOOP)
        join(splitter, state, entry, splitter->liveness.at_body[node->id]);
    else if (!ends_in_break(node->body))
        arrive_after(splitter, node, state);
    if (node->op == OP_IF) {
        walk(splitter, node->otherwise, entry);
        if (!ends_in_break(node->otherwise))
            arrive_after(splitter, node, entry);
    }
    APPEND(splitter->work->scratch, splitter->spare_states, entry);
    if (splitter->at_end[node->id]) {
        memcpy(state, splitter->at_end[node->id], sizeof *state * (size_t)splitter->variables);
        APPEND(splitter->work->scratch, splitter->spare_states, splitter->at_end[node->id]);
    }
}

static void walk(Splitter *splitter, const Block *block, int *state)
{
    FOR_EACH_NODE (node, block) {
        if (node->op == OP_SET)
            state[node->variable->id] = splitter->variables + node->id;
        else if (node->op == OP_GET)
            splitter->leader[splitter->variables + node->id] = state[node->variable->id];
        else if (node->op == OP_BREAK)
            arrive_after(splitter, node->target, state);
        else if (node->body)
            walk_nested(splitter, node, state);
    }
}

bool split_variables(Work *work)
{
    Function *function = work->function;
    int variables = function->variables.count, webs = variables + function->node_count;
    if (variables == 0)
        return false;
    Splitter splitter = {work,
                         find_liveness(work->scratch, function),
                         variables,
                         NEW_ARRAY(work->scratch, int, webs),
                         NEW_ARRAY(work->scratch, int *, function->node_count),
                         {0}};
    for (int web = 0; web < webs; web++)
        splitter.leader[web] = web;
    walk(&splitter, &function->body, copy_state(&splitter, splitter.leader));

    Variable **owners = NEW_ARRAY(work->scratch, Variable *, webs);
    FOR_EACH_NESTED (node, &function->body) {
        if (!names_variable(node) || node->variable->is_result)
            continue;
        Variable **owner = &owners[find(&splitter, variables + node->id)];
        if (!*owner)
            *owner = add_variable(work->arena, function, node->variable->name, node->variable->type);
        (*owner)->is_library = node->variable->is_library;
        (*owner)->is_declared = node->variable->is_declared;
        node->variable = *owner;
    }
    return true;
}
