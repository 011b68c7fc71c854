/* Moves stores to global memory past the loads that follow them, as in `hx[i] -= ...; hy[i] -= ...`.
 *
 * Large arrays tend to start at the same place in a page. A CPU then takes `hy[i]` for the `hx[i]` that it has just
 * stored, and waits. Once buffers are known not to overlap, equal loads on both sides of a store become one, too.
 *
 * Needs:  simplified values.
 * Leaves: stores in their old order. Where only a possible overlap stood in the way, the version assumes there is none.
 */
#include "analysis/sum.h"
#include "passes/passes.h"

#include <ocl2c/kernel.h>

enum {
    LARGEST_KERNEL = 400, /* nodes; another version doubles the C compiler's time */
    LEAST_LOADS = 3,      /* that repay another version */
    MOST_WAITING = 6,     /* each holds a register */
};

typedef struct Waiting {
    Node *stores[MOST_WAITING];
    int count;
} Waiting;

static bool is_plain_global(const Function *function, const Node *node, Op op)
{
    return node->op == op && !node->is_volatile && accessed_space(function, node) == SPACE_GLOBAL;
}

static bool can_wait_for(const Function *function, const Waiting *waiting, const Node *node)
{
    if (node->body || node->op == OP_BREAK || node->is_volatile)
        return false;
    if (is_plain_global(function, node, OP_STORE))
        return waiting->count < MOST_WAITING;
    for (int i = 0; i < waiting->count && has_trait(node, READS | WRITES) && !is_pure(node); i++)
        if (may_overlap(function, waiting->stores[i], node))
            return false;
    return true;
}

/* Returns how many loads overtake a store, or would without `is_trial`. */
static int delay_in(const Function *function, Block *block, bool is_trial)
{
    Waiting waiting = {0};
    int loads = 0;
    FOR_EACH_NODE (node, block) {
        loads += node->body ? delay_in(function, node->body, is_trial) : 0;
        loads += node->otherwise ? delay_in(function, node->otherwise, is_trial) : 0;
        if (!can_wait_for(function, &waiting, node))
            waiting.count = 0;
        if (is_plain_global(function, node, OP_STORE))
            waiting.stores[waiting.count++] = node;
        if (waiting.count == 0 || !is_plain_global(function, node, OP_LOAD))
            continue;
        loads++;
        for (int i = waiting.count - 1; i >= 0 && !is_trial; i--)
            move_nodes(waiting.stores[i], waiting.stores[i]->next, block, node->next);
    }
    return loads;
}

bool delay_stores(Work *work)
{
    Function *function = work->function;
    unsigned assumptions = function->assumptions;
    if (work->may_assume & OCL2C_ASSUMES_DISJOINT && count_nodes(&function->body) <= LARGEST_KERNEL) {
        int anyway = delay_in(function, &function->body, true);
        function->assumptions |= OCL2C_ASSUMES_DISJOINT;
        if (delay_in(function, &function->body, true) < anyway + LEAST_LOADS)
            function->assumptions = assumptions;
    }
    return delay_in(function, &function->body, false) > 0;
}
