/* Finds the loops that may wait for another work-item: locks, compare-and-swap loops, and spins on a flag.
 *
 * A loop waits if what decides its end includes news from others. Work-items then run one at a time and in order, so
 * that whatever an earlier one was to do is done.
 *
 * Needs:  the effects of the function and of its callees.
 * Leaves: `waits` on such loops, on calls of functions that have one, and on the function.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

typedef struct Finder {
    Work *work;
    Memory memory;
    NodeList writes;
    const Node *loop;
    const Node **deciding_nodes, **deciding_variables; /* by id: the last loop whose end they bear on */
    NodeList loads;                                    /* those that decide */
    bool grew, hears_news, moves_on;
} Finder;

static bool is_increment(const Node *node)
{
    return node->op == OP_ATOMIC && node->atomic == ATOMIC_ADD && node->operands[1]->op == OP_CONSTANT &&
           node->operands[1]->bits - 1 < INT32_MAX;
}

static bool may_change(const Finder *finder, const Node *write, const Node *access)
{
    return write->op == OP_CALL || may_alias(&finder->memory, access, write);
}

/* A counter that only ever rises hands out tickets, as for a queue of work, and can tell nobody to stop waiting. An
 * unknown amount might be zero, so the loop must then have work to show. */
static bool takes_ticket(const Finder *finder, const Node *node)
{
    bool adds_unknown = node->op == OP_ATOMIC && node->atomic == ATOMIC_ADD && node->operands[1]->op != OP_CONSTANT;
    bool is_ticket = finder->work->function->is_kernel &&
                     (adds_unknown ? contains_op(finder->loop->body, OP_STORE) : is_increment(node));
    for (int i = 0; i < finder->writes.count && is_ticket; i++) {
        const Node *write = finder->writes.items[i];
        is_ticket = write == node || is_increment(write) || !may_change(finder, write, node);
    }
    return is_ticket;
}

static bool others_may_write(const Finder *finder, const Node *load)
{
    bool is_written = !finder->work->function->is_kernel;
    for (int i = 0; i < finder->writes.count && !is_written; i++)
        is_written = may_change(finder, finder->writes.items[i], load);
    return is_written && accessed_space(finder->work->function, load) != SPACE_PRIVATE;
}

static bool may_bring_news(const Finder *finder, const Node *node)
{
    if (node->op == OP_LOAD)
        return node->is_volatile && accessed_space(finder->work->function, node) != SPACE_PRIVATE;
    return node->op == OP_ATOMIC || (node->op == OP_CALL && !is_pure(node));
}

static bool decides(const Finder *finder, const Node *node)
{
    return finder->deciding_nodes[node->id] == finder->loop;
}

static void note_deciding(Finder *finder, Node *node)
{
    if (!is_inside(node, finder->loop) || decides(finder, node))
        return;
    finder->deciding_nodes[node->id] = finder->loop;
    finder->grew = true;
    finder->moves_on |= node->op == OP_SET || writes_memory(node);
    finder->hears_news |= may_bring_news(finder, node) && !takes_ticket(finder, node);
    if (node->op == OP_GET)
        finder->deciding_variables[node->variable->id] = finder->loop;
    if (node->op == OP_LOAD)
        APPEND(finder->work->scratch, finder->loads, node);
    for (int i = 0; i < node->operand_count; i++)
        note_deciding(finder, node->operands[i]);
    note_deciding(finder, owner_of(node));
}

static bool feeds_deciding_load(const Finder *finder, const Node *write)
{
    for (int i = 0; i < finder->loads.count; i++)
        if (may_change(finder, write, finder->loads.items[i]))
            return true;
    return false;
}

static bool bears_on_end(const Finder *finder, const Node *node)
{
    switch (node->op) {
    case OP_BREAK: return !is_inside(node->target, finder->loop) || decides(finder, node->target);
    case OP_SET: return finder->deciding_variables[node->variable->id] == finder->loop;
    case OP_STORE:
    case OP_ATOMIC:
    case OP_CALL: return !is_pure(node) && feeds_deciding_load(finder, node);
    default: return false;
    }
}

static bool may_wait(Finder *finder, const Node *loop)
{
    bool has_fence = contains_op(loop->body, OP_FENCE), listens = has_fence;
    FOR_EACH_NESTED (node, loop->body)
        listens |= may_bring_news(finder, node);
    finder->loop = loop;
    finder->loads.count = 0;
    finder->hears_news = finder->moves_on = false;
    do {
        finder->grew = false;
        FOR_EACH_NESTED (node, loop->body)
            if (!decides(finder, node) && bears_on_end(finder, node))
                note_deciding(finder, node);
    } while (finder->grew && (listens || !finder->moves_on));
    /* A plain load brings news too, behind a fence or where nothing else could end the loop. */
    for (int i = 0; i < finder->loads.count && (has_fence || !finder->moves_on); i++) {
        Node *load = finder->loads.items[i];
        if (others_may_write(finder, load))
            finder->hears_news = load->is_volatile = true;
    }
    return finder->hears_news;
}

bool find_waits(Work *work)
{
    Function *function = work->function;
    Finder finder = {.work = work,
                     .memory = analyse_memory(work->scratch, function),
                     .deciding_nodes = NEW_ARRAY(work->scratch, const Node *, function->node_count),
                     .deciding_variables = NEW_ARRAY(work->scratch, const Node *, function->variables.count)};
    finder.memory.assumes_disjoint = true; /* nobody signals by passing one buffer twice */
    FOR_EACH_NESTED (node, &function->body)
        if ((node->op == OP_STORE || node->op == OP_ATOMIC || node->op == OP_CALL) && !is_pure(node))
            APPEND(work->scratch, finder.writes, node);
    FOR_EACH_NESTED (node, &function->body) {
        node->waits = node->op == OP_LOOP ? may_wait(&finder, node) : node->op == OP_CALL && node->callee->waits;
        function->waits |= node->waits;
    }
    return false;
}
