/* Gives warp-synchronous code the answer that it has on a GPU.
 *
 * Such code reads what other work-items wrote to `volatile local` memory, with no barrier between. It relies on all the
 * work-items of a warp loading before any stores, and storing before any loads again.
 *
 * Needs:  a kernel with its calls inlined and its waits found.
 * Leaves: a barrier on each side of every such store, among the work-items that make it.
 */
#include "analysis/divergence.h"
#include "passes/passes.h"

enum { REMEMBERED_STORES = 16 };

typedef struct Finder {
    Memory memory;
    Divergence divergence;
    Node *stores[REMEMBERED_STORES]; /* since the last barrier */
    int store_count;
} Finder;

static bool is_volatile_local(const Function *kernel, const Node *node, Op op)
{
    return node->op == op && node->is_volatile && !node->is_atomic && accessed_space(kernel, node) == SPACE_LOCAL;
}

static void note_store(Finder *finder, Node *node)
{
    if (is_volatile_local(finder->memory.function, node, OP_STORE) && varies(&finder->divergence, node->operands[0]))
        finder->stores[finder->store_count++ % REMEMBERED_STORES] = node;
}

static bool may_read_neighbours(const Finder *finder, const Node *load)
{
    Index read = access_index(finder->memory.function, load);
    for (int i = 0; i < finder->store_count && i < REMEMBERED_STORES; i++) {
        Index written = access_index(finder->memory.function, finder->stores[i]);
        if (may_alias(&finder->memory, load, finder->stores[i]) &&
            (!same_terms(&read, &written) || read.constant != written.constant))
            return true;
    }
    return false;
}

static const Node *first_trusting_load(Work *work)
{
    const Function *kernel = work->function;
    Finder finder = {.memory = analyse_memory(work->scratch, kernel),
                     .divergence = find_divergence(work->scratch, kernel)};
    FOR_EACH_NESTED (node, &kernel->body) {
        if (node->op == OP_BARRIER)
            finder.store_count = 0;
        if (node->op == OP_LOOP && !contains_op(node->body, OP_BARRIER)) /* a round follows the stores of the last */
            FOR_EACH_NESTED (inner, node->body)
                note_store(&finder, inner);
        note_store(&finder, node);
        if (is_volatile_local(kernel, node, OP_LOAD) && may_read_neighbours(&finder, node))
            return node;
    }
    return NULL;
}

bool keep_lockstep(Work *work)
{
    Function *kernel = work->function;
    NodeList stores = {0};
    FOR_EACH_NESTED (node, &kernel->body)
        if (is_volatile_local(kernel, node, OP_STORE))
            APPEND(work->scratch, stores, node);
    const Node *load = stores.count && !kernel->waits ? first_trusting_load(work) : NULL;
    if (!load)
        return false;
    warn(
        work->compilation, load->location,
        "this may read what another work-item wrote since the last barrier, so work-items run in lockstep here as on a "
        "GPU; portable code has barrier(CLK_LOCAL_MEM_FENCE) between the write and the read");
    for (int i = 0; i < stores.count; i++) {
        Builder builder = builder_before(work->arena, kernel, stores.items[i]);
        build_node(&builder, OP_BARRIER, VOID, 0, NULL)->is_lockstep = true;
        builder.before = stores.items[i]->next;
        build_node(&builder, OP_BARRIER, VOID, 0, NULL)->is_lockstep = true;
    }
    return true;
}
