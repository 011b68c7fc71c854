/* Lowers `switch` to a chain of IFs inside a BLOCK, or to jumps if control can enter it in other ways too. */
#include "frontend/lowering.h"

typedef struct Switch {
    Lowering *lowering;
    Node *selector;
    Cursors cases; /* at any depth, the default among them */
    int nested_switches;
    bool has_labels;
} Switch;

static bool is_case(CXCursor statement)
{
    return statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt;
}

static CXCursor labelled_statement(Unit *unit, CXCursor label)
{
    Cursors children = children_of(unit, label);
    return children.items[children.count - 1];
}

static enum CXChildVisitResult find_cases(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Switch *choice = data;
    choice->has_labels |= cursor.kind == CXCursor_LabelStmt;
    if (is_case(cursor) && !choice->nested_switches)
        APPEND(choice->lowering->arena, choice->cases, cursor);
    if (cursor.kind != CXCursor_SwitchStmt)
        return clang_isStatement(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    choice->nested_switches++;
    clang_visitChildren(cursor, find_cases, choice);
    choice->nested_switches--;
    return CXChildVisit_Continue;
}

static Node *either(Builder *builder, Node *first, Node *second)
{
    return first ? build_binary(builder, OP_OR, first, second) : second;
}

static Node *compare_with(const Switch *choice, Op op, CXCursor bound)
{
    Builder *builder = choice->lowering->builder;
    Node *number = build_convert(builder, choice->selector->type, lower_constant(choice->lowering, bound));
    return build_binary(builder, op, choice->selector, number);
}

static Node *matches(const Switch *choice, CXCursor label)
{
    Builder *builder = choice->lowering->builder;
    if (label.kind == CXCursor_DefaultStmt) {
        Node *any = NULL;
        for (int i = 0; i < choice->cases.count; i++)
            if (choice->cases.items[i].kind == CXCursor_CaseStmt)
                any = either(builder, any, matches(choice, choice->cases.items[i]));
        return any ? build_unary(builder, OP_NOT, any) : build_bits(builder, BOOL, true);
    }
    Cursors children = children_of(choice->lowering->unit, label);
    if (children.count == 2)
        return compare_with(choice, OP_EQ, children.items[0]);
    Node *is_past_start = compare_with(choice, OP_GE, children.items[0]);
    return build_binary(builder, OP_AND, is_past_start, compare_with(choice, OP_LE, children.items[1]));
}

/* Whether the body starts with a case, and all others stand directly in it. */
static bool is_plain(const Switch *choice, const Cursors *statements)
{
    int count = 0;
    for (int i = 0; i < statements->count; i++)
        for (CXCursor label = statements->items[i]; is_case(label);
             label = labelled_statement(choice->lowering->unit, label))
            count++;
    return !choice->has_labels && count == choice->cases.count && count && is_case(statements->items[0]);
}

static bool falls_through(const Block *block)
{
    return !block->last || (block->last->op != OP_BREAK && block->last->op != OP_GOTO);
}

static void lower_as_chain(const Switch *choice, const Cursors *statements)
{
    Lowering *lowering = choice->lowering;
    Node *group = NULL;
    for (int i = 0; i < statements->count; i++) {
        CXCursor statement = statements->items[i];
        if (is_case(statement)) {
            enter_block(lowering, lowering->break_target->body);
            lowering->builder->location = location_of(lowering->unit, statement);
            Node *runs = group && falls_through(group->body) ? group->operands[0] : NULL;
            for (; is_case(statement); statement = labelled_statement(lowering->unit, statement))
                runs = either(lowering->builder, runs, matches(choice, statement));
            group = build_if(lowering->builder, runs);
            enter_block(lowering, group->body);
        }
        lower_statement(lowering, statement);
    }
}

static Node *label_of_case(Lowering *lowering, CXCursor label)
{
    return find_label(lowering,
                      arena_format(lowering->arena, "%td", text_start(lowering->unit, label) - lowering->unit->text));
}

static void lower_as_jumps(const Switch *choice, CXCursor body)
{
    Lowering *lowering = choice->lowering;
    for (int i = 0; i < choice->cases.count; i++) {
        Node *label = label_of_case(lowering, choice->cases.items[i]);
        Node *branch = build_if(lowering->builder, matches(choice, choice->cases.items[i]));
        Builder taken = builder_inside(lowering->builder, branch->body);
        build_node(&taken, OP_GOTO, VOID, 0, NULL)->target = label;
    }
    build_break(lowering->builder, lowering->break_target);
    lower_statement(lowering, body);
}

void lower_case(Lowering *lowering, CXCursor statement)
{
    place_label(lowering, label_of_case(lowering, statement));
    lower_statement(lowering, labelled_statement(lowering->unit, statement));
}

void lower_switch(Lowering *lowering, CXCursor statement)
{
    Cursors children = children_of(lowering->unit, statement);
    CXCursor body = children.items[1];
    Node *whole = build_block(lowering->builder), *outer_break = lowering->break_target;
    Block *outer = enter_block(lowering, whole->body);
    Switch choice = {.lowering = lowering, .selector = lower_loaded(lowering, children.items[0]).parts[0]};
    clang_visitChildren(statement, find_cases, &choice);
    lowering->break_target = whole;
    Cursors statements =
        body.kind == CXCursor_CompoundStmt ? children_of(lowering->unit, body) : (Cursors){&body, 1, 1};
    if (is_plain(&choice, &statements))
        lower_as_chain(&choice, &statements);
    else
        lower_as_jumps(&choice, body);
    enter_block(lowering, outer);
    lowering->break_target = outer_break;
}
