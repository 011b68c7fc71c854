/* Keeps in a variable what a loop reads or accumulates at one address: `y[row] += ...`.
 *
 * Needs:  simplified values.
 * Leaves: the load before the loop and the store after it, inside a test that the loop runs at all. Where only a
 *         possible overlap of two buffers stood in the way, the version assumes that there is none.
 */
#include "analysis/loops.h"
#include "analysis/sum.h"
#include "passes/passes.h"

#include <ocl2c/kernel.h>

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

static bool owns_address(const Function *function, const Node *loop, const Node *store)
{
    FOR_EACH_NESTED (node, loop->body)
        if (has_trait(node, READS | WRITES) && !is_pure(node) && !is_same_access(node, store) &&
            may_overlap(function, store, node))
            return false;
    return true;
}

static bool can_accumulate(Work *work, const Node *loop, const Node *store)
{
    unsigned assumptions = work->function->assumptions;
    if (jumps_past(loop->body, loop))
        return false;
    if (owns_address(work->function, loop, store))
        return true;
    work->function->assumptions |= work->may_assume & OCL2C_ASSUMES_DISJOINT;
    if (owns_address(work->function, loop, store))
        return true;
    work->function->assumptions = assumptions;
    return false;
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

static bool writes_anything(const Node *loop)
{
    FOR_EACH_NESTED (node, loop->body)
        if (writes_memory(node))
            return true;
    return false;
}

/* The first access that can leave the loop, among those that every round makes. */
static Node *find_candidate(Work *work, const Node *loop, const Node *exit, bool *needs_guard)
{
    /* In a loop that only reads, the C compiler moves the loads; but a limit in memory would hide the loop's form. */
    bool only_head = !writes_anything(loop);
    *needs_guard = false;
    FOR_EACH_NODE (node, loop->body) {
        if (node == exit && !only_head)
            *needs_guard = true;
        else if (may_jump(node))
            return NULL;
        if (!is_access(node) || node->is_volatile || !is_invariant(node->operands[0], loop))
            continue;
        if (node->op == OP_LOAD ? !may_be_written(work->function, node, loop->body) : can_accumulate(work, loop, node))
            return node;
    }
    return NULL;
}

static bool improve_loop(Work *work, Node *loop)
{
    bool changed = false, is_guarded = false, needs_guard = false;
    for (Node *access = NULL; (access = find_candidate(work, loop, loop_exit(loop), &needs_guard));) {
        if (needs_guard && !is_guarded)
            guard_entry(work, loop, loop_exit(loop));
        is_guarded |= needs_guard;
        if (access->op == OP_LOAD)
            replace_node(access, load_before(work, loop, access));
        else
            accumulate(work, loop, access);
        FOR_EACH_NESTED (node, loop->body)
            resolve_operands(node);
        changed = true;
    }
    return changed;
}

bool keep_in_registers(Work *work)
{
    NodeList loops = {0};
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body)
        if (node->op == OP_LOOP && count_nodes(node->body) <= LARGEST_LOOP && !contains_op(node->body, OP_BARRIER))
            APPEND(work->scratch, loops, node);
    for (int i = loops.count - 1; i >= 0; i--)
        changed |= improve_loop(work, loops.items[i]);
    return changed;
}
