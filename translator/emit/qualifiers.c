/* Decides which pointers point to const in C: all that need not be writable, since C adds `const` without a cast. */
#include "emit/writer.h"

typedef struct Marker {
    Arena *arena;
    Writable writable;
    NodeList *assigned; /* by variable id: the values that it is given */
    NodeList pending;
} Marker;

static void mark(Marker *marker, Node *pointer)
{
    if (pointer->type != POINTER || marker->writable.nodes[pointer->id])
        return;
    marker->writable.nodes[pointer->id] = true;
    APPEND(marker->arena, marker->pending, pointer);
}

static void mark_variable(Marker *marker, const Variable *variable)
{
    if (marker->writable.variables[variable->id])
        return;
    marker->writable.variables[variable->id] = true;
    const NodeList *values = &marker->assigned[variable->id];
    for (int i = 0; i < values->count; i++)
        mark(marker, values->items[i]);
}

/* A pointer that comes from memory or from a number starts anew, whatever it was before. */
static void mark_sources(Marker *marker, const Node *pointer)
{
    if (pointer->op == OP_GET)
        mark_variable(marker, pointer->variable);
    for (int i = 0; i < pointer->operand_count && (pointer->op == OP_OFFSET || pointer->op == OP_SELECT); i++)
        mark(marker, pointer->operands[i]);
}

static void mark_arguments(Marker *marker, const Node *call, const NamedFunction *callee)
{
    for (int i = 0; i < call->operand_count; i++)
        if (callee->writable.nodes[call->callee->parameters.items[i]->id])
            mark(marker, call->operands[i]);
}

static bool is_declared_writable(const KernelParameter *parameter)
{
    const Type *type = parameter->type;
    return type->kind == TYPE_POINTER &&
           (parameter->is_written || !(type->is_constant || type->space == SPACE_CONSTANT));
}

Writable find_writable_pointers(const Writer *writer, const Function *function)
{
    Arena *arena = writer->arena;
    Marker marker = {
        .arena = arena,
        .writable = {NEW_ARRAY(arena, bool, function->node_count), NEW_ARRAY(arena, bool, function->variables.count)},
        .assigned = NEW_ARRAY(arena, NodeList, function->variables.count),
    };
    for (int i = 0; function->is_kernel && i < function->parameters.count; i++)
        if (is_declared_writable(&function->signature.items[i]))
            mark(&marker, function->parameters.items[i]);
    FOR_EACH_NESTED (node, &function->body) {
        if (node->op == OP_STORE || node->op == OP_VECTOR_STORE || node->op == OP_ATOMIC)
            mark(&marker, node->operands[0]);
        else if (node->op == OP_CALL)
            mark_arguments(&marker, node, named_function(writer, node->callee));
        else if (node->op == OP_SET && node->variable->type == POINTER)
            APPEND(arena, marker.assigned[node->variable->id], node->operands[0]);
    }
    for (int i = 0; i < function->results.count; i++)
        mark_variable(&marker, function->results.items[i]);
    while (marker.pending.count)
        mark_sources(&marker, marker.pending.items[--marker.pending.count]);
    return marker.writable;
}
