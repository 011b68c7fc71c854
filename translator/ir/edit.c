#include "ir/edit.h"

void inherit_name(Node *value, const char *name)
{
    if (!value->name && value->parent && value->op != OP_GET)
        value->name = name;
}

void replace_node(Node *node, Node *value)
{
    inherit_name(value, node->name);
    node->replacement = value;
    remove_node(node);
}

void replace_uses(Function *function, const Node *parameter, Node *value)
{
    FOR_EACH_NESTED (node, &function->body)
        for (int i = 0; i < node->operand_count; i++)
            if (node->operands[i] == parameter)
                node->operands[i] = value;
}

void resolve_operands(Node *node)
{
    for (int i = 0; i < node->operand_count; i++)
        while (node->operands[i]->replacement)
            node->operands[i] = node->operands[i]->replacement;
}

void resolve_function(Function *function)
{
    FOR_EACH_NESTED (node, &function->body)
        resolve_operands(node);
}

Node *build_like(Builder *builder, const Node *node, Node *const *operands)
{
    Node *copy = build_node(builder, node->op, node->type, node->operand_count, operands);
    Node links = *copy;
    *copy = *node;
    copy->id = links.id;
    copy->operands = links.operands;
    copy->parent = links.parent;
    copy->previous = links.previous;
    copy->next = links.next;
    copy->body = links.body;
    copy->otherwise = links.otherwise;
    copy->copy = copy->replacement = NULL;
    copy->has_range = false;
    if (!copy->location.file)
        copy->location = builder->location;
    return copy;
}

static Object *twin_of(Module *module, Function *function, const Object *object)
{
    const Object *origin = object->origin ? object->origin : object;
    for (int i = 0; i < function->objects.count && object->space == SPACE_LOCAL; i++)
        if (function->objects.items[i]->origin == origin)
            return function->objects.items[i];
    Object *twin = add_object(module, function, object->name, object->type, object->space);
    twin->alignment = object->alignment;
    twin->location = object->location;
    twin->is_library = object->is_library;
    twin->origin = origin;
    return twin;
}

Copier copier_from(Module *module, Builder builder, const Function *source)
{
    Copier copier = {builder, NEW_ARRAY(builder.arena, Variable *, source->variables.count),
                     NEW_ARRAY(builder.arena, Object *, source->objects.count)};
    for (int i = 0; i < source->variables.count; i++) {
        const Variable *variable = source->variables.items[i];
        copier.variables[i] = add_variable(builder.arena, builder.function, variable->name, variable->type);
        copier.variables[i]->is_declared = variable->is_declared;
        copier.variables[i]->is_library = variable->is_library || source->is_library;
    }
    for (int i = 0; i < source->objects.count; i++)
        copier.objects[i] = twin_of(module, builder.function, source->objects.items[i]);
    return copier;
}

static void copy_node(Copier *copier, Node *node)
{
    Node *copy = node->copy = build_like(&copier->builder, node, node->operands);
    bool is_foreign = copier->variables != NULL;
    resolve_operands(copy);
    for (int i = 0; i < copy->operand_count; i++) {
        Node *operand = copy->operands[i];
        if (operand->copy)
            copy->operands[i] = operand->copy;
        else if (is_foreign && operand->op == OP_CONSTANT)
            copy->operands[i] = build_bits(&copier->builder, operand->type, operand->bits);
    }
    if (node->op == OP_BREAK && node->target->copy)
        copy->target = node->target->copy;
    if (is_foreign && names_variable(node))
        copy->variable = copier->variables[node->variable->id];
    if (is_foreign && node->op == OP_ADDRESS &&
        (node->object->space == SPACE_PRIVATE || node->object->space == SPACE_LOCAL))
        copy->object = copier->objects[node->object->id];
    for (int side = 0; side < 2; side++) {
        const Block *block = side ? node->otherwise : node->body;
        if (!block)
            continue;
        Copier inner = *copier;
        inner.builder = builder_inside(&copier->builder, side ? copy->otherwise : copy->body);
        copy_nodes(&inner, block->first, NULL);
    }
}

void copy_nodes(Copier *copier, Node *first, const Node *end)
{
    for (Node *node = first; node != end; node = node->next)
        copy_node(copier, node);
}

void forget_copies(Node *first, const Node *end)
{
    for (Node *node = first; node != end; node = node->next) {
        node->copy = NULL;
        if (node->body)
            forget_copies(node->body->first, NULL);
        if (node->otherwise)
            forget_copies(node->otherwise->first, NULL);
    }
}

Function *copy_function(Module *module, Function *source)
{
    Arena *arena = &module->compilation->arena;
    Function *function = NEW(arena, Function);
    *function = (Function){.name = source->name, .location = source->location, .is_kernel = source->is_kernel};
    function->signature = source->signature;
    function->is_library = source->is_library;
    function->is_noinline = source->is_noinline;
    function->facts = source->facts;
    function->has_whole_groups = source->has_whole_groups;
    function->phase = source->phase;
    function->waits = source->waits;
    function->sees_groups = source->sees_groups;
    for (int d = 0; d < 3; d++)
        function->required_size[d] = source->required_size[d];
    Copier copier = copier_from(module, builder_at_end(arena, function, &function->body), source);
    for (int i = 0; i < source->parameters.count; i++) {
        Node *parameter = source->parameters.items[i];
        parameter->copy = build_parameter(&copier.builder, parameter->type, parameter->name);
    }
    copy_nodes(&copier, source->body.first, NULL);
    forget_copies(source->body.first, NULL);
    for (int i = 0; i < source->parameters.count; i++)
        source->parameters.items[i]->copy = NULL;
    for (int i = 0; i < source->results.count; i++)
        add_result(arena, function, copier.variables[source->results.items[i]->id]);
    return function;
}

static Node *copy_operands_first(Builder *builder, Node *value, const Node *construct)
{
    if (!is_inside(value, construct))
        return value;
    if (!value->copy) {
        Node **operands = NEW_ARRAY(builder->arena, Node *, value->operand_count);
        for (int i = 0; i < value->operand_count; i++)
            operands[i] = copy_operands_first(builder, value->operands[i], construct);
        value->copy = build_like(builder, value, operands);
    }
    return value->copy;
}

static void forget_operand_copies(Node *value, const Node *construct)
{
    if (!value->copy || !is_inside(value, construct))
        return;
    value->copy = NULL;
    for (int i = 0; i < value->operand_count; i++)
        forget_operand_copies(value->operands[i], construct);
}

Node *recompute(Builder *builder, Node *value, const Node *construct)
{
    Node *copy = copy_operands_first(builder, value, construct);
    forget_operand_copies(value, construct);
    return copy;
}

int count_nodes(const Block *block)
{
    int count = 0;
    FOR_EACH_NESTED (node, block)
        count++;
    return count;
}

bool contains_op(const Block *block, Op op)
{
    FOR_EACH_NESTED (node, block)
        if (node->op == op)
            return true;
    return false;
}

const Node *first_wait(const Block *block)
{
    FOR_EACH_NESTED (node, block)
        if (node->waits)
            return node;
    return NULL;
}

bool holds_wait(const Node *node)
{
    return node->waits || (node->body && first_wait(node->body)) || (node->otherwise && first_wait(node->otherwise));
}

bool needs_kernel(const Function *function)
{
    for (int i = 0; i < function->objects.count; i++)
        if (function->objects.items[i]->space == SPACE_LOCAL)
            return true;
    return contains_op(&function->body, OP_BARRIER) || contains_op(&function->body, OP_QUERY);
}

bool ends_in_break(const Block *block)
{
    const Node *last = block->last;
    if (last && last->op == OP_IF)
        return ends_in_break(last->body) && ends_in_break(last->otherwise);
    return last && last->op == OP_BREAK;
}

Node *exit_target(const Node *node)
{
    if (node->op != OP_IF || node->otherwise->first || !node->body->first || node->body->first->op != OP_BREAK)
        return NULL;
    return node->body->first->target;
}

Node *owner_of(const Node *node)
{
    return node->parent ? node->parent->owner : NULL;
}

Node *region_of(const Node *node)
{
    Node *around = owner_of(node);
    while (around && around->op != OP_REGION)
        around = owner_of(around);
    return around;
}

bool is_in_loop(const Node *node)
{
    for (node = owner_of(node); node; node = owner_of(node))
        if (node->op == OP_LOOP)
            return true;
    return false;
}

void order_dimensions(const Function *kernel, int order[3])
{
    order[2] = kernel->lane_dimension;
    order[1] = kernel->row_dimension >= 0 ? kernel->row_dimension : (order[2] + 1) % 3;
    order[0] = 3 - order[1] - order[2];
}

int id_dimension(const Node *node)
{
    bool is_id = node->op == OP_QUERY && (node->query == QUERY_GLOBAL_ID || node->query == QUERY_LOCAL_ID ||
                                          node->query == QUERY_GLOBAL_INDEX || node->query == QUERY_GANG_SLOT);
    return is_id ? node->index : -1;
}

bool belongs_to_item(const Node *node)
{
    return id_dimension(node) >= 0 || (node->op == OP_QUERY && node->query == QUERY_GANG_SLOTS) ||
           is_stack_address(node);
}

bool is_pure(const Node *node)
{
    return has_trait(node, PURE) ? !belongs_to_item(node) : node->op == OP_CALL && node->callee->is_pure;
}

bool can_speculate(const Node *node)
{
    return has_trait(node, PURE) || (is_pure(node) && !node->callee->needs_mask);
}

Op opposite_comparison(const Node *comparison)
{
    static const Op opposite[OP_COUNT] = {
        [OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE, [OP_LE] = OP_GT, [OP_GT] = OP_LE, [OP_GE] = OP_LT};
    bool orders = comparison->op != OP_EQ && comparison->op != OP_NE;
    return orders && is_float(comparison->operands[0]->type) ? 0 : opposite[comparison->op];
}

bool writes_memory(const Node *node)
{
    return has_trait(node, WRITES) && !is_pure(node);
}

bool has_effect(const Node *node)
{
    return writes_memory(node) || node->is_volatile || node->op == OP_PREFETCH;
}
