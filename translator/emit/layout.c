#include "emit/layout.h"

#include "analysis/liveness.h"

enum { LONGEST_EXPRESSION = 10 };

typedef struct Planner {
    const Function *function;
    Layout layout;
    int *writes_before;   /* by position */
    int *next_assignment; /* by variable id, during the walk back */
    bool keeps_lines;
} Planner;

Scalar element_of(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    if (type->scalar != VOID && type->kind != TYPE_IMAGE)
        return type->scalar == BOOL ? U8 : type->scalar == POINTER ? U64 : type->scalar;
    Scalar element = type->fields.count ? element_of(type->fields.items[0].type) : U8;
    for (int i = 0; i < type->fields.count; i++)
        if (element_of(type->fields.items[i].type) != element)
            return U8;
    return type->bytes % scalar_bytes(element) ? U8 : element;
}

bool moves_by(const Node *offset, Scalar element)
{
    const Node *index = offset->operands[1];
    return (uint64_t)offset->scale * (index->op == OP_CONSTANT ? index->bits : 1) % (unsigned)scalar_bytes(element) ==
           0;
}

static NodeLayout *layout_of(const Planner *planner, const Node *node)
{
    return &planner->layout.nodes[node->id];
}

static Scalar pointee_of(Planner *planner, const Node *node)
{
    Scalar first = node->operand_count ? layout_of(planner, node->operands[node->op == OP_SELECT])->pointee : VOID;
    first = first == VOID ? U8 : first;
    if (names_variable(node)) {
        Scalar *pointee = &planner->layout.variables[node->variable->id].pointee;
        return *pointee = *pointee == VOID ? first : *pointee;
    }
    if (node->op == OP_ADDRESS)
        return element_of(node->object->type);
    return node->op == OP_SELECT || (node->op == OP_OFFSET && moves_by(node, first)) ? first : U8;
}

static bool is_cast(const Node *node)
{
    return node->op == OP_SPLAT || (node->op == OP_CONVERT && !is_vector(node) && is_integer(node->type) &&
                                    is_integer(node->operands[0]->type));
}

/* So short and unchanging that it is repeated at each use. */
static bool is_trivial(const Node *node)
{
    if (node->operand_count == 0)
        return has_trait(node, PURE);
    bool scales_lanes =
        node->op == OP_MUL && node->operands[0]->op == OP_LANE_COUNT && node->operands[1]->op == OP_CONSTANT;
    return !node->name && (scales_lanes || (is_cast(node) && is_trivial(node->operands[0])));
}

static bool is_word(const Node *node)
{
    return is_trivial(node) || node->name || node->op == OP_GET;
}

/* `a[i]` or `(i64)i` reads better twice than a name for it does. */
static bool is_short(const Node *node)
{
    if (node->name || (node->op != OP_OFFSET && !is_cast(node)))
        return false;
    const Node *first = node->operands[0], *last = node->operands[node->operand_count - 1];
    if (is_cast(node))
        return is_word(first);
    return (is_word(first) || (is_trivial(last) && is_short(first))) && (is_word(last) || is_short(last));
}

static int number_block(Planner *planner, const Block *block, int position)
{
    FOR_EACH_NODE (node, block) {
        NodeLayout *layout = layout_of(planner, node);
        layout->position = position++;
        planner->writes_before[position] = planner->writes_before[layout->position] + has_effect(node);
        layout->pointee = pointee_of(planner, node);
        for (int i = 0; i < node->operand_count; i++)
            layout_of(planner, node->operands[i])->uses++;
        position = node->body ? number_block(planner, node->body, position) : position;
        position = node->otherwise ? number_block(planner, node->otherwise, position) : position;
        layout->end = position;
    }
    return position;
}

/* Cuts an expression that grows too long at its largest operands. */
static void measure(Planner *planner, const Node *node)
{
    NodeLayout *layout = layout_of(planner, node);
    for (;;) {
        NodeLayout *largest = NULL;
        layout->size = is_trivial(node) || node->op == OP_GET || node->op == OP_SPLAT || node->op == OP_SET ? 0
                       : op_info[node->op].symbol || node->op == OP_OFFSET                                  ? 1
                                                                                                            : 2;
        for (int i = 0; i < node->operand_count; i++) {
            NodeLayout *operand = layout_of(planner, node->operands[i]);
            if (operand->uses > 1 || node->operands[i]->name)
                continue;
            layout->size += operand->size > 0 ? operand->size : 0;
            largest = !largest || operand->size > largest->size ? operand : largest;
        }
        if (layout->size <= LONGEST_EXPRESSION || !largest || largest->size <= 0)
            return;
        largest->size = -1;
    }
}

static bool can_wait_until(const Planner *planner, const Node *node, int position)
{
    int own = layout_of(planner, node)->position;
    if (is_pure(node) || (position == own + 1 && !planner->keeps_lines))
        return true;
    if (planner->keeps_lines && node->location.line != layout_of(planner, node)->first_user->location.line)
        return false;
    return !has_effect(node) && planner->writes_before[position] == planner->writes_before[own];
}

static bool has_type_of_variable(const Planner *planner, const Node *value, const Node *set)
{
    const Writable *writable = &planner->layout.writable;
    return value->type != POINTER || (layout_of(planner, set)->pointee == layout_of(planner, value)->pointee &&
                                      writable->variables[set->variable->id] == writable->nodes[value->id]);
}

/* Returns the position at which the node is computed. */
static int choose_form(Planner *planner, const Node *node)
{
    NodeLayout *layout = layout_of(planner, node);
    const Node *user = layout->first_user;
    if (is_trivial(node)) {
        layout->form = FORM_INLINE;
    } else if (is_short(node)) {
        layout->form = FORM_INLINE;
        for (int i = 0; i < node->operand_count; i++) {
            NodeLayout *operand = layout_of(planner, node->operands[i]);
            operand->last_use = operand->last_use > layout->last_use ? operand->last_use : layout->last_use;
        }
    } else if (node->op == OP_GET && layout->last_use <= layout->next_assignment) {
        layout->form = FORM_VARIABLE;
        layout->holder = node->variable;
    } else if (!user || user->parent != node->parent || node->op == OP_GET || node->fields > 1 ||
               has_several_results(node) || !can_wait_until(planner, node, layout->first_use)) {
        layout->form = FORM_STATEMENT;
    } else if (user->op == OP_SET && layout->last_use <= layout_of(planner, user)->next_assignment &&
               has_type_of_variable(planner, node, user)) {
        layout->form = FORM_VARIABLE;
        layout->holder = user->variable;
        return layout->first_use;
    } else if (layout->uses == 1 && !node->name && layout->size >= 0 && !has_effect(node)) {
        layout->form = FORM_INLINE;
        return layout->first_use;
    }
    return layout->position;
}

static void note_use(Planner *planner, const Node *value, const Node *user, int position)
{
    NodeLayout *layout = layout_of(planner, value);
    int last = position;
    for (const Block *block = user->parent; value->parent && block != value->parent; block = block->owner->parent)
        if (block->owner->op == OP_LOOP)
            last = layout_of(planner, block->owner)->end;
    if (!layout->first_user || position < layout->first_use) {
        layout->first_user = user;
        layout->first_use = position;
    }
    layout->last_use = last > layout->last_use ? last : layout->last_use;
}

static void choose_forms(Planner *planner, const Block *block)
{
    for (const Node *node = block->last; node; node = node->previous) {
        NodeLayout *layout = layout_of(planner, node);
        if (node->otherwise)
            choose_forms(planner, node->otherwise);
        if (node->body)
            choose_forms(planner, node->body);
        if (names_variable(node)) {
            int *next = &planner->next_assignment[node->variable->id];
            layout->next_assignment = *next ? *next : INT32_MAX;
            *next = assigns_variable(node) ? layout->position : *next;
        }
        int position = choose_form(planner, node);
        for (int i = 0; i < node->operand_count; i++)
            note_use(planner, node->operands[i], node, position);
    }
}

static void note_mention(Planner *planner, const Node *node)
{
    VariableLayout *variable = &planner->layout.variables[node->variable->id];
    const NodeLayout *layout = layout_of(planner, node);
    variable->variable = node->variable;
    if (node->op == OP_SET) {
        variable->last_value = node->operands[0];
        variable->first_value = variable->first_value ? variable->first_value : variable->last_value;
    }
    variable->first = variable->first ? variable->first : node;
    while (owner_of(variable->first) && layout->position >= layout_of(planner, variable->first->parent->last)->end)
        variable->first = owner_of(variable->first);
    int last = layout->last_use > layout->position ? layout->last_use : layout->position;
    variable->last_use = last > variable->last_use ? last : variable->last_use;
}

/* A variable whose first mention doesn't set it is declared beforehand, outside any loop that it goes round. */
static void place_declarations(Planner *planner, Arena *arena)
{
    const Function *function = planner->function;
    Liveness liveness = find_liveness(arena, function);
    FOR_EACH_NESTED (node, &function->body)
        if (names_variable(node))
            note_mention(planner, node);
    for (int i = function->variables.count - 1; i >= 0; i--) {
        VariableLayout *variable = &planner->layout.variables[i];
        if (!variable->first || variable->first->op == OP_SET || variable->variable->is_result)
            continue;
        for (const Node *around = owner_of(variable->first); around; around = owner_of(around))
            if (around->op == OP_LOOP && is_live(liveness.at_body[around->id], variable->variable))
                variable->first = around;
        variable->next_declared = layout_of(planner, variable->first)->declared_before;
        layout_of(planner, variable->first)->declared_before = variable;
    }
}

Layout lay_out_function(Arena *arena, const Function *function, Writable writable, bool keeps_lines)
{
    Planner planner = {function,
                       {NEW_ARRAY(arena, NodeLayout, function->node_count),
                        NEW_ARRAY(arena, VariableLayout, function->variables.count), writable},
                       NEW_ARRAY(arena, int, function->node_count + 1),
                       NEW_ARRAY(arena, int, function->variables.count),
                       keeps_lines};
    for (int i = 0; i < function->parameters.count; i++) {
        const Type *type = function->is_kernel ? function->signature.items[i].type : NULL;
        layout_of(&planner, function->parameters.items[i])->pointee =
            type ? element_of(type->kind == TYPE_POINTER ? type->element : type) : U8;
    }
    for (int i = 0; i < function->results.count; i++)
        planner.layout.variables[function->results.items[i]->id].pointee = U8;
    number_block(&planner, &function->body, 0);
    FOR_EACH_NESTED (node, &function->body)
        measure(&planner, node);
    choose_forms(&planner, &function->body);
    place_declarations(&planner, arena);
    return planner.layout;
}
