/* Keeps in a variable what a loop reads or accumulates at one address: `y[row] += ...`.
 *
 * Needs:  simplified values.
 * Leaves: the load before the loop and the store after it, inside a test that the loop runs at all.
 */
#include "analysis/loops.h"
#include "analysis/memory.h"
#include "passes/passes.h"

enum { LARGEST_LOOP = 1000 }; /* the search is quadratic */

static bool jumps_past(const Block *block, const Node *construct)
{
    FOR_EACH_NESTED (node, block)
        if (node->op == OP_BREAK && node->target != construct && !is_inside(node->target, construct))
            return true;
    return false;
}

static bool may_jump(const Node *node)
{
    return node->op == OP_BREAK || (node->body && jumps_past(node->body, node)) ||
           (node->otherwise && jumps_past(node->otherwise, node));
}

static bool is_same_access(const Node *node, const Node *store)
{
    return is_access(node) && !node->is_volatile && node->operands[0] == store->operands[0] &&
           accessed_type(node) == accessed_type(store);
}

static bool can_accumulate(const Memory *memory, const Node *loop, const Node *store)
{
    FOR_EACH_NESTED (node, loop->body)
        if (!is_same_access(node, store) && may_conflict(memory, store, node))
            return false;
    return !jumps_past(loop->body, loop);
}

static void guard_entry(Work *work, Node *loop, const Node *exit)
{
    Builder builder = builder_before(work->arena, work->function, loop);
    Node *skips = recompute(&builder, exit->operands[0], loop);
    Node *guard = build_if(&builder, build_unary(&builder, OP_NOT, skips));
    move_nodes(loop, loop->next, guard->body, NULL);
}

static Node *load_before(Work *work, Node *loop, const Node *access)
{
    Builder builder = builder_before(work->arena, work->function, loop);
    Node *pointer = recompute(&builder, access->operands[0], loop);
    return build_load(&builder, accessed_type(access), pointer, access->space);
}

static void accumulate(Work *work, Node *loop, const Node *store)
{
    const char *name = root_of(store->operands[0])->name;
    Variable *total = add_variable(work->arena, work->function,
                                   arena_format(work->arena, "%s_held", name ? name : "value"), accessed_type(store));
    Node *first = load_before(work, loop, store);
    Builder builder = builder_before(work->arena, work->function, loop);
    build_set(&builder, total, first);
    builder.before = loop->next;
    build_store(&builder, first->operands[0], build_get(&builder, total), store->space);

    NodeList accesses = {0};
    FOR_EACH_NESTED (node, loop->body)
        if (is_same_access(node, store))
            APPEND(work->scratch, accesses, node);
    for (int i = 0; i < accesses.count; i++) {
        Node *access = accesses.items[i];
        builder = builder_before(work->arena, work->function, access);
        if (access->op == OP_LOAD) {
            replace_node(access, build_get(&builder, total));
        } else {
            build_set(&builder, total, access->operands[1]);
            remove_node(access);
        }
    }
}

/* Lists the accesses that can leave the loop, among those that every round makes. */
static NodeList find_candidates(const Work *work, const Memory *memory, const Node *loop)
{
    Effects effects = effects_of(work->scratch, work->function, loop->body);
    /* In a loop that only reads, the C compiler moves the loads; but a limit in memory would hide the loop's form. */
    const Node *passed_exit = effects.stores.count || effects.synchronises ? loop_exit(loop) : NULL;
    NodeList candidates = {0};
    for (Node *node = loop->body->first; node && (node == passed_exit || !may_jump(node)); node = node->next) {
        if (!is_access(node) || node->is_volatile || !is_invariant(node->operands[0], loop))
            continue;
        if (node->op == OP_LOAD ? !may_be_written(memory, node, loop, &effects) : can_accumulate(memory, loop, node))
            APPEND(work->scratch, candidates, node);
    }
    return candidates;
}

static bool improve_loop(Work *work, const Memory *memory, Node *loop)
{
    /* With an exit in its head, the loop may end before its first access. */
    const Node *exit = loop_exit(loop);
    bool changed = false, is_guarded = false;
    for (NodeList found; (found = find_candidates(work, memory, loop)).count; exit = loop_exit(loop)) {
        if (exit && !is_guarded)
            guard_entry(work, loop, exit);
        is_guarded |= exit != NULL;
        for (int i = 0; i < found.count; i++) {
            Node *access = found.items[i];
            resolve_operands(access);
            if (access->op == OP_LOAD)
                replace_node(access, load_before(work, loop, access));
            else if (access->parent) /* or it went with an earlier store to the same place */
                accumulate(work, loop, access);
            FOR_EACH_NESTED (node, loop->body)
                resolve_operands(node);
        }
        changed = true;
    }
    return changed;
}

static bool is_worth_a_search(const Node *node)
{
    return node->op == OP_LOOP && count_nodes(node->body) <= LARGEST_LOOP && !contains_op(node->body, OP_BARRIER);
}

/* Of loads, only those from `constant` memory count: they tend to hold the sizes and strides that shape the loop. */
int count_promotions(const Work *work, const Memory *memory)
{
    int count = 0;
    FOR_EACH_NESTED (node, &work->function->body) {
        NodeList found = is_worth_a_search(node) ? find_candidates(work, memory, node) : (NodeList){0};
        for (int i = 0; i < found.count; i++)
            count += found.items[i]->op == OP_STORE || accessed_space(work->function, found.items[i]) == SPACE_CONSTANT;
    }
    return count;
}

bool promote_scalars(Work *work)
{
    Memory memory = analyse_memory(work->scratch, work->function);
    NodeList loops = {0};
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body)
        if (is_worth_a_search(node))
            APPEND(work->scratch, loops, node);
    for (int i = loops.count - 1; i >= 0; i--)
        changed |= improve_loop(work, &memory, loops.items[i]);
    return changed;
}
