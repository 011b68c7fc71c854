/* Three rewrites remove every jump:
 *
 * 1. A jump into a nested statement sets a flag and jumps to that statement, whose body starts by testing the flag.
 *    Then every label stands in a block around its jumps.
 * 2. A label with jumps from further down starts a loop, and they jump to the end of its body instead. The loop may
 *    swallow other labels, so step 1 runs again. Then every jump goes forwards.
 * 3. A label ends a BLOCK that holds all of its jumps, and they become breaks.
 */
#include "frontend/structure.h"

#include "ir/build.h"

typedef struct Label {
    Node *node;
    NodeList forward, backward; /* its jumps, in order */
    bool is_passed;
} Label;

typedef LIST(Label *) LabelList;

/* While this runs, a LABEL's `variable` is its flag, and a nesting node's `target` is the label just before it. */
typedef struct Structuring {
    Arena *arena;
    Function *function;
    bool jumps_from_expressions;
} Structuring;

static Builder before(const Structuring *structuring, Node *node)
{
    return builder_before(structuring->arena, structuring->function, node);
}

static Node *build_label(Builder *builder)
{
    return build_node(builder, OP_LABEL, VOID, 0, NULL);
}

static void set_flag(Builder *builder, Variable *flag, bool value)
{
    build_set(builder, flag, build_bits(builder, BOOL, value));
}

/* The node of `block` that is or holds `node`; NULL if there is none. */
static Node *ancestor_in(const Block *block, Node *node)
{
    while (node && node->parent != block)
        node = node->parent->owner;
    return node;
}

static Variable *entry_flag(const Structuring *structuring, Node *label)
{
    if (label->variable)
        return label->variable;
    label->variable = add_variable(structuring->arena, structuring->function, "entering", BOOL);
    Builder builder = before(structuring, structuring->function->body.first);
    set_flag(&builder, label->variable, false);
    builder = before(structuring, label->parent->first);
    builder = builder_inside(&builder, build_if(&builder, build_get(&builder, label->variable))->body);
    set_flag(&builder, label->variable, false);
    build_node(&builder, OP_GOTO, VOID, 0, NULL)->target = label;
    return label->variable;
}

/* An IF then takes its condition from a variable, which a jump sets to choose the branch. */
static Node *entry_label(const Structuring *structuring, Node *owner)
{
    if (owner->target)
        return owner->target;
    Builder builder = before(structuring, owner);
    Variable *branch = NULL;
    if (owner->op == OP_IF) {
        branch = add_variable(structuring->arena, structuring->function, "branch", BOOL);
        build_set(&builder, branch, owner->operands[0]);
    }
    owner->target = build_label(&builder);
    if (branch)
        owner->operands[0] = build_get(&builder, branch);
    return owner->target;
}

static void enter_by_flags(const Structuring *structuring)
{
    NodeList jumps = {0};
    FOR_EACH_NESTED (node, &structuring->function->body)
        if (node->op == OP_GOTO)
            APPEND(structuring->arena, jumps, node);
    for (int i = 0; i < jumps.count; i++) {
        Node *jump = jumps.items[i];
        Builder builder = before(structuring, jump);
        while (!ancestor_in(jump->target->parent, jump)) {
            Block *block = jump->target->parent;
            set_flag(&builder, entry_flag(structuring, jump->target), true);
            jump->target = entry_label(structuring, block->owner);
            if (block->owner->op == OP_IF)
                set_flag(&builder, block->owner->operands[0]->variable, block == block->owner->body);
        }
    }
}

/* Also forgets the flags and entry labels, which hold only as long as nothing moves. */
static LabelList list_labels(const Structuring *structuring)
{
    LabelList labels = {0};
    Label *by_id = NEW_ARRAY(structuring->arena, Label, structuring->function->node_count);
    FOR_EACH_NESTED (node, &structuring->function->body) {
        if (node->op == OP_LABEL) {
            by_id[node->id].node = node;
            by_id[node->id].is_passed = true;
            APPEND(structuring->arena, labels, &by_id[node->id]);
        }
        if (node->op == OP_LABEL || has_trait(node, NESTS))
            node->target = NULL;
        if (node->op == OP_GOTO) {
            Label *label = &by_id[node->target->id];
            APPEND(structuring->arena, *(label->is_passed ? &label->backward : &label->forward), node);
        }
    }
    return labels;
}

static void make_loop(const Structuring *structuring, const Label *label)
{
    Node *end = ancestor_in(label->node->parent, label->backward.items[label->backward.count - 1])->next;
    while (structuring->jumps_from_expressions && end && end->op != OP_LABEL)
        end = end->next;
    Builder builder = before(structuring, label->node->next);
    builder.location = label->node->location;
    Node *loop = build_loop(&builder);
    move_nodes(loop->next, end, loop->body, NULL);
    builder = builder_inside(&builder, loop->body);
    build_break(&builder, loop);
    Node *again = build_label(&builder);
    for (int i = 0; i < label->backward.count; i++)
        label->backward.items[i]->target = again;
}

static void make_block(const Structuring *structuring, const Label *label)
{
    Node *first = ancestor_in(label->node->parent, label->forward.items[0]);
    Builder builder = before(structuring, first);
    Node *block = build_block(&builder);
    block->name = label->node->name;
    move_nodes(first, label->node, block->body, NULL);
    for (int i = 0; i < label->forward.count; i++) {
        label->forward.items[i]->op = OP_BREAK;
        label->forward.items[i]->target = block;
    }
}

static void remove_jumps(const Structuring *structuring)
{
    enter_by_flags(structuring);
    LabelList labels = list_labels(structuring);
    for (int i = labels.count - 1; i >= 0; i--)
        if (labels.items[i]->backward.count)
            make_loop(structuring, labels.items[i]);
    enter_by_flags(structuring);
    labels = list_labels(structuring);
    for (int i = 0; i < labels.count; i++) {
        if (labels.items[i]->forward.count)
            make_block(structuring, labels.items[i]);
        remove_node(labels.items[i]->node);
    }
}

void structure_control_flow(Arena *arena, Function *function, bool jumps_from_expressions)
{
    bool has_labels = false;
    FOR_EACH_NESTED (node, &function->body)
        has_labels |= node->op == OP_LABEL;
    if (has_labels)
        remove_jumps(&(Structuring){arena, function, jumps_from_expressions});
    FOR_EACH_NESTED (node, &function->body)
        while (node->op == OP_BREAK && node->next)
            remove_node(node->next);
}
