#include "analysis/pointers.h"

#include "analysis/index.h"
#include "ir/edit.h"

typedef struct Tracer {
    Arena *arena;
    Pointers result;
} Tracer;

static const Targets anywhere = {.is_open = true};

static void let_escape(Tracer *tracer, const Targets *targets)
{
    for (int i = 0; targets && i < targets->count; i++)
        if (!targets->items[i].object)
            tracer->result.escapes[targets->items[i].parameter] = true;
}

static Targets *made(Tracer *tracer, Targets **place)
{
    if (!*place)
        *place = NEW(tracer->arena, Targets);
    return *place;
}

/* Returns whether the set grew. */
static bool merge(Tracer *tracer, Targets **place, const Targets *more)
{
    if (!more || (more->count == 0 && !more->is_open))
        return false;
    Targets *targets = made(tracer, place);
    int count = targets->count;
    bool was_open = targets->is_open;
    targets->is_open |= more->is_open;
    for (int i = 0; i < more->count; i++) {
        int at = 0;
        while (at < targets->count && !same_allocation(targets->items[at], more->items[i]))
            at++;
        if (at == MOST_TARGETS) {
            let_escape(tracer, more);
            targets->is_open = true;
        } else if (at == targets->count) {
            targets->items[targets->count++] = more->items[i];
        }
    }
    return targets->count != count || targets->is_open != was_open;
}

static const Targets *known(const Tracer *tracer, const Node *value)
{
    if (value->op == OP_CONSTANT)
        return value->type == POINTER ? &anywhere : NULL;
    return tracer->result.of_node[value->id];
}

static Targets of_object(const Object *object)
{
    return (Targets){1, false, {{.object = object, .parameter = -1}}};
}

/* The only pointer in an image's description is that to its pixels. */
static Targets loaded_from(const Function *function, const Targets *address)
{
    Targets loaded = address ? *address : anywhere;
    for (int i = 0; i < loaded.count; i++) {
        Allocation *item = &loaded.items[i];
        if (loaded.is_open || item->object || item->is_pixels ||
            function->signature.items[item->parameter].type->kind != TYPE_IMAGE)
            return anywhere;
        item->is_pixels = true;
    }
    return loaded;
}

static void trace_result(Tracer *tracer, const Node *node)
{
    Targets **result = &tracer->result.of_node[node->id], targets;
    switch (node->op) {
    case OP_GET: *result = made(tracer, &tracer->result.of_variable[node->variable->id]); return;
    case OP_OFFSET:
        if (node->operands[0]->op != OP_CONSTANT) {
            *result = tracer->result.of_node[node->operands[0]->id];
            return;
        }
        break;
    case OP_ADDRESS:
        targets = of_object(node->object);
        merge(tracer, result, &targets);
        return;
    case OP_LOAD:
        if (node->type == POINTER) {
            targets = loaded_from(tracer->result.function, known(tracer, node->operands[0]));
            merge(tracer, result, &targets);
        }
        return;
    case OP_SUB: { /* the distance between two addresses points nowhere */
        const Targets *right = known(tracer, node->operands[1]);
        if (right && right->count)
            return;
        break;
    }
    default: break;
    }
    for (int i = 0; i < node->operand_count && has_trait(node, PURE); i++)
        merge(tracer, result, known(tracer, node->operands[i]));
    if (node->type == POINTER && node->op != OP_SELECT)
        merge(tracer, result, &anywhere);
}

/* Returns whether a variable gained a target. */
static bool trace_node(Tracer *tracer, const Node *node)
{
    if (node->op == OP_SET)
        return merge(tracer, &tracer->result.of_variable[node->variable->id], known(tracer, node->operands[0]));
    if (node->op == OP_STORE)
        let_escape(tracer, known(tracer, node->operands[1]));
    for (int i = 0; i < node->operand_count && (node->op == OP_CALL || node->op == OP_BITCAST); i++)
        let_escape(tracer, known(tracer, node->operands[i]));
    if (node->type == POINTER || node->type == U64 || node->type == I64)
        trace_result(tracer, node);
    return false;
}

Pointers trace_pointers(Arena *arena, const Function *function)
{
    int nodes = function->node_count, variables = function->variables.count;
    Tracer tracer = {arena,
                     {function, nodes, variables, NEW_ARRAY(arena, Targets *, nodes),
                      NEW_ARRAY(arena, Targets *, variables), NEW_ARRAY(arena, bool, function->parameters.count)}};
    for (int i = 0; i < function->parameters.count; i++) {
        const Node *parameter = function->parameters.items[i];
        Targets targets = {1, !function->is_kernel, {{.parameter = i}}};
        if (parameter->type == POINTER)
            merge(&tracer, &tracer.result.of_node[parameter->id], &targets);
    }
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_NESTED (node, &function->body)
            changed |= trace_node(&tracer, node);
    }
    return tracer.result;
}

Targets targets_of(const Pointers *pointers, Node *pointer)
{
    const Node *root = root_of(pointer);
    const Targets *targets = NULL;
    if (root->op == OP_ADDRESS)
        return of_object(root->object);
    if (root->op == OP_GET && root->variable->id < pointers->known_variables)
        targets = pointers->of_variable[root->variable->id];
    else if (root->op != OP_CONSTANT && root->id < pointers->known_nodes)
        targets = pointers->of_node[root->id];
    return targets && targets->count ? *targets : anywhere;
}
