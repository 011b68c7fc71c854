/* Moves stores to global memory past the loads that follow them, as in `hx[i] -= ...; hy[i] -= ...`.
 *
 * Large arrays tend to start at the same place in a page. A CPU then takes `hy[i]` for the `hx[i]` that it has just
 * stored, and waits. Once buffers are known not to overlap, equal loads on both sides of a store become one, too.
 *
 * Needs:  simplified values.
 * Leaves: stores in their old order.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

enum { MOST_WAITING = 6 }; /* each holds a register */

typedef struct Waiting {
    Node *stores[MOST_WAITING];
    int count;
} Waiting;

static bool is_plain_global(const Memory *memory, const Node *node, Op op)
{
    return node->op == op && !node->is_volatile &&
           (accesses_buffer(memory->function, node) || accessed_space(memory->function, node) == SPACE_GLOBAL);
}

static bool can_wait_for(const Memory *memory, const Waiting *waiting, const Node *node)
{
    if (node->body || node->op == OP_BREAK || node->is_volatile)
        return false;
    if (is_plain_global(memory, node, OP_STORE))
        return waiting->count < MOST_WAITING;
    for (int i = 0; i < waiting->count; i++)
        if (may_conflict(memory, waiting->stores[i], node))
            return false;
    return true;
}

/* Returns how many loads overtake a store, or would without `is_trial`. */
static int sink_in(const Memory *memory, const Block *block, bool is_trial)
{
    Waiting waiting = {0};
    int loads = 0;
    FOR_EACH_NODE (node, block) {
        loads += node->body ? sink_in(memory, node->body, is_trial) : 0;
        loads += node->otherwise ? sink_in(memory, node->otherwise, is_trial) : 0;
        if (!can_wait_for(memory, &waiting, node))
            waiting.count = 0;
        if (is_plain_global(memory, node, OP_STORE))
            waiting.stores[waiting.count++] = node;
        if (waiting.count == 0 || !is_plain_global(memory, node, OP_LOAD))
            continue;
        loads++;
        for (int i = waiting.count - 1; i >= 0 && !is_trial; i--)
            move_nodes(waiting.stores[i], waiting.stores[i]->next, node->parent, node->next);
    }
    return loads;
}

int count_overtaking_loads(const Memory *memory)
{
    return sink_in(memory, &memory->function->body, true);
}

bool sink_stores(Work *work)
{
    Memory memory = analyse_memory(work->scratch, work->function);
    return sink_in(&memory, &work->function->body, false) > 0;
}
