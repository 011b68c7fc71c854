/* Keeps the counter of a search uniform, as in `while (j < n && text[i + j] == word[j]) j++;`.
 *
 * Each lane stops at its own `j`, but those still searching share one. A twin counts for them and indexes memory; the
 * variable itself only notes how far each lane got.
 *
 * Needs:  simplified values.
 * Leaves: a twin that is dead after the loop, and so needs no mask.
 */
#include "analysis/loops.h"
#include "analysis/slice.h"
#include "analysis/strides.h"
#include "passes/passes.h"

enum { LARGEST_LOOP = 1000 }; /* the search is quadratic */

/* The GET in `counter = counter + step`, if the step is uniform but only some lanes take it. */
static const Node *masked_count(const Function *function, const Divergence *divergence, const Node *set)
{
    Advance advance;
    bool counts = set->op == OP_SET && varies(divergence, set) && match_advance(function, set, &advance);
    return counts && advance.read->parent == set->parent && is_uniform_index(divergence, &advance.step) ? advance.read
                                                                                                        : NULL;
}

static bool wants_twin(const Node *loop, const Node *set, const Node *read)
{
    bool indexes = false;
    FOR_EACH_NESTED (node, loop->body) {
        if (node->op == OP_BARRIER || (node != set && node->op == OP_SET && node->variable == set->variable))
            return false;
        indexes |= is_access(node) && derives_from(node->operands[0], read);
    }
    return indexes;
}

static void add_twin(Work *work, Node *set)
{
    Node *loop = owner_of(set);
    Variable *counter = set->variable;
    const char *name = arena_format(work->arena, "%s_now", counter->name ? counter->name : "index");
    Variable *twin = add_variable(work->arena, work->function, name, counter->type);
    Builder builder = builder_before(work->arena, work->function, loop);
    build_set(&builder, twin, build_get(&builder, counter));
    FOR_EACH_NESTED (node, loop->body)
        if (node->op == OP_GET && node->variable == counter)
            node->variable = twin;
    builder = builder_before(work->arena, work->function, set);
    build_set(&builder, twin, set->operands[0]);
}

bool add_uniform_counters(Work *work)
{
    Divergence divergence = find_divergence(work->scratch, work->function);
    NodeList sets = {0};
    FOR_EACH_NESTED (loop, &work->function->body) {
        if (loop->op != OP_LOOP || count_nodes(loop->body) > LARGEST_LOOP)
            continue;
        FOR_EACH_NODE (node, loop->body) {
            const Node *read = masked_count(work->function, &divergence, node);
            if (read && wants_twin(loop, node, read))
                APPEND(work->scratch, sets, node);
        }
    }
    for (int i = 0; i < sets.count; i++)
        add_twin(work, sets.items[i]);
    return sets.count > 0;
}
