#include "ir/ir.h"

const OpInfo op_info[OP_COUNT] = {
#define OP(enumerator, name, operands, traits, symbol) {name, operands, traits, symbol},
#include "ir/ops.def"
#undef OP
};

Node *next_nested(const Node *node, const Block *root)
{
    if (node->body && node->body->first)
        return node->body->first;
    if (node->otherwise && node->otherwise->first)
        return node->otherwise->first;
    while (!node->next) {
        const Block *block = node->parent;
        if (block == root)
            return NULL;
        node = block->owner;
        if (block == node->body && node->otherwise && node->otherwise->first)
            return node->otherwise->first;
    }
    return node->next;
}

void insert_node(Block *block, Node *before, Node *node)
{
    node->parent = block;
    node->next = before;
    node->previous = before ? before->previous : block->last;
    *(node->previous ? &node->previous->next : &block->first) = node;
    *(before ? &before->previous : &block->last) = node;
}

void remove_node(Node *node)
{
    *(node->previous ? &node->previous->next : &node->parent->first) = node->next;
    *(node->next ? &node->next->previous : &node->parent->last) = node->previous;
    node->parent = NULL;
    node->previous = node->next = NULL;
}

void move_nodes(Node *first, const Node *end, Block *block, Node *before)
{
    while (first && first != end) {
        Node *next = first->next;
        remove_node(first);
        insert_node(block, before, first);
        first = next;
    }
}

bool is_inside(const Node *node, const Node *ancestor)
{
    while (node && node->parent) {
        node = node->parent->owner;
        if (node == ancestor)
            return true;
    }
    return false;
}

bool stands_in(const Node *node, const Block *block)
{
    while (node && node->parent && node->parent != block)
        node = node->parent->owner;
    return node && node->parent;
}

Variable *add_variable(Arena *arena, Function *function, const char *name, Scalar type)
{
    Variable *variable = NEW(arena, Variable);
    *variable = (Variable){.id = function->variables.count, .name = name, .type = type};
    APPEND(arena, function->variables, variable);
    return variable;
}

Object *add_object(Module *module, Function *function, const char *name, const Type *type, Space space)
{
    Arena *arena = &module->compilation->arena;
    Object *object = NEW(arena, Object);
    *object = (Object){.name = name, .type = type, .space = space, .alignment = type->alignment};
    if (space == SPACE_GLOBAL || space == SPACE_CONSTANT) {
        object->id = module->objects.count;
        APPEND(arena, module->objects, object);
    } else {
        object->id = function->objects.count;
        APPEND(arena, function->objects, object);
    }
    return object;
}

void add_result(Arena *arena, Function *function, Variable *variable)
{
    variable->is_result = true;
    APPEND(arena, function->results, variable);
}

Scalar result_type(const Function *function)
{
    return function->results.count ? function->results.items[0]->type : VOID;
}
