/* Removes what has no effect on memory, control flow or the result.
 *
 * Needs:  nothing.
 * Leaves: only variables and objects that are in use, numbered afresh.
 */
#include "analysis/liveness.h"
#include "analysis/memory.h"
#include "passes/passes.h"

typedef struct Marker {
    Work *work;
    bool *is_needed;       /* by node id */
    NodeList *assignments; /* by variable id, until the variable is needed */
    NodeList pending;
} Marker;

static void need(Marker *marker, Node *node)
{
    if (node && !marker->is_needed[node->id]) {
        marker->is_needed[node->id] = true;
        APPEND(marker->work->scratch, marker->pending, node);
    }
}

static void need_variable(Marker *marker, const Variable *variable)
{
    NodeList *assignments = &marker->assignments[variable->id];
    while (assignments->count)
        need(marker, assignments->items[--assignments->count]);
}

/* Whether it stores to a private object that nothing can read. */
static bool is_unseen_store(const ObjectUse *uses, const Node *node)
{
    const Object *object = node->op == OP_STORE ? private_object(node->operands[0]) : NULL;
    return object && !uses[object->id].is_loaded && !uses[object->id].escapes.count;
}

static void mark(Marker *marker)
{
    Function *function = marker->work->function;
    Liveness liveness = find_liveness(marker->work->scratch, function);
    const ObjectUse *uses = find_object_uses(marker->work->scratch, function);
    FOR_EACH_NESTED (node, &function->body) {
        if (assigns_variable(node) && (!liveness.is_dead[node->id] || node->variable->is_shared))
            APPEND(marker->work->scratch, marker->assignments[node->variable->id], node);
        else if ((has_effect(node) && !is_unseen_store(uses, node)) || node->op == OP_BREAK || node->op == OP_LOOP)
            need(marker, node);
    }
    for (int i = 0; i < function->results.count; i++)
        need_variable(marker, function->results.items[i]);
    while (marker->pending.count) {
        Node *node = marker->pending.items[--marker->pending.count];
        need(marker, owner_of(node));
        for (int i = 0; i < node->operand_count; i++)
            need(marker, node->operands[i]);
        if (node->op == OP_GET)
            need_variable(marker, node->variable);
    }
}

static bool sweep(const Marker *marker, Block *block)
{
    bool changed = false;
    FOR_EACH_NODE (node, block) {
        if (!marker->is_needed[node->id]) {
            remove_node(node);
            changed = true;
            continue;
        }
        changed |= node->body && sweep(marker, node->body);
        changed |= node->otherwise && sweep(marker, node->otherwise);
    }
    return changed;
}

static void renumber(Work *work)
{
    Function *function = work->function;
    bool *uses_variable = NEW_ARRAY(work->scratch, bool, function->variables.count);
    bool *uses_object = NEW_ARRAY(work->scratch, bool, function->objects.count);
    FOR_EACH_NESTED (node, &function->body) {
        if (names_variable(node))
            uses_variable[node->variable->id] = true;
        if (node->op == OP_ADDRESS && (node->object->space == SPACE_PRIVATE || node->object->space == SPACE_LOCAL))
            uses_object[node->object->id] = true;
    }
    int variables = 0, objects = 0;
    for (int i = 0; i < function->variables.count; i++) {
        Variable *variable = function->variables.items[i];
        if (uses_variable[i] || variable->is_result) {
            variable->id = variables;
            function->variables.items[variables++] = variable;
        }
    }
    for (int i = 0; i < function->objects.count; i++) {
        if (uses_object[i]) {
            function->objects.items[i]->id = objects;
            function->objects.items[objects++] = function->objects.items[i];
        }
    }
    function->variables.count = variables;
    function->objects.count = objects;
}

bool remove_dead_code(Work *work)
{
    Marker marker = {work,
                     NEW_ARRAY(work->scratch, bool, work->function->node_count),
                     NEW_ARRAY(work->scratch, NodeList, work->function->variables.count),
                     {0}};
    mark(&marker);
    bool changed = sweep(&marker, &work->function->body);
    renumber(work);
    return changed;
}
