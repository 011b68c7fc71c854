/* Lowers statements. No value outlives the statement that made it, so a label may stand between any two. */
#include "frontend/lowering.h"

#include "frontend/ceilings.h"
#include "frontend/text.h"

/* A part that the loop lacks is a null cursor. */
typedef struct LoopParts {
    CXCursor condition, body, step;
    bool tests_last;
} LoopParts;

static void lower_inside(Lowering *lowering, Block *block, CXCursor statement)
{
    Block *outer = enter_block(lowering, block);
    lower_statement(lowering, statement);
    enter_block(lowering, outer);
}

static void lower_if(Lowering *lowering, const Cursors *children)
{
    Node *branch = build_if(lowering->builder, lower_condition(lowering, children->items[0]));
    lower_inside(lowering, branch->body, children->items[1]);
    if (children->count > 2)
        lower_inside(lowering, branch->otherwise, children->items[2]);
}

static void lower_loop_test(Lowering *lowering, CXCursor condition, Node *loop)
{
    if (clang_Cursor_isNull(condition))
        return;
    lowering->builder->location = location_of(lowering->unit, condition);
    Node *is_done = build_unary(lowering->builder, OP_NOT, lower_condition(lowering, condition));
    if (is_done->op != OP_CONSTANT)
        build_break_if(lowering->builder, is_done, loop);
    else if (is_done->bits)
        build_break(lowering->builder, loop);
}

static void lower_loop(Lowering *lowering, LoopParts parts)
{
    Node *loop = build_loop(lowering->builder);
    Node *outer_break = lowering->break_target, *outer_continue = lowering->continue_target;
    Block *outer = enter_block(lowering, loop->body);
    /* Compilers disagree about which loop a jump in the header leaves. */
    lowering->break_target = lowering->continue_target = NULL;
    if (!parts.tests_last)
        lower_loop_test(lowering, parts.condition, loop);
    lowering->break_target = loop;
    lowering->continue_target = build_block(lowering->builder);
    lower_inside(lowering, lowering->continue_target->body, parts.body);
    lowering->break_target = lowering->continue_target = NULL;
    if (parts.tests_last)
        lower_loop_test(lowering, parts.condition, loop);
    if (!clang_Cursor_isNull(parts.step))
        lower_statement(lowering, parts.step);
    lowering->break_target = outer_break;
    lowering->continue_target = outer_continue;
    enter_block(lowering, outer);
}

/* libclang lists only the parts that are there, so place each by the header's semicolons. */
static void lower_for(Lowering *lowering, CXCursor statement, const Cursors *children)
{
    const char *header = next_token(next_token(text_start(lowering->unit, statement)));
    const char *first = find_outside_brackets(header, ';'), *second = find_outside_brackets(next_token(first), ';');
    LoopParts parts = {clang_getNullCursor(), children->items[children->count - 1], clang_getNullCursor(), false};
    for (int i = 0; i < children->count - 1; i++) {
        const char *start = text_start(lowering->unit, children->items[i]);
        if (start < first)
            lower_statement(lowering, children->items[i]);
        else
            *(start < second ? &parts.condition : &parts.step) = children->items[i];
    }
    lower_loop(lowering, parts);
}

static void lower_return(Lowering *lowering, const Cursors *children)
{
    Builder *builder = lowering->builder;
    if (children->count) {
        Value value = lower_expression(lowering, children->items[0]);
        value = convert(lowering, &value, lowering->result_type);
        Value place = place_at(lowering->result_type, lowering->result_address, SPACE_PRIVATE);
        if (place.address)
            store(lowering, &place, &value);
        else if (builder->function->results.count)
            build_set(builder, builder->function->results.items[0], value.parts[0]);
    }
    build_break(builder, lowering->return_target);
}

static void lower_declarations(Lowering *lowering, const Cursors *declarations)
{
    for (int i = 0; i < declarations->count; i++) {
        CXCursor declaration = declarations->items[i];
        if (declaration.kind == CXCursor_VarDecl)
            declare_variable(lowering, declaration);
        else if (starts_with_word(text_start(lowering->unit, declaration), "__label__"))
            FAIL(lowering, "local labels are not supported");
        else
            note_declaration(lowering->unit, declaration);
    }
}

Node *find_label(Lowering *lowering, const char *name)
{
    Node *label = table_get(&lowering->labels, name);
    if (!label) {
        label = build_node(lowering->builder, OP_LABEL, VOID, 0, NULL);
        remove_node(label);
        table_put(lowering->arena, &lowering->labels, name, label);
    }
    return label;
}

void place_label(Lowering *lowering, Node *label)
{
    if (++lowering->label_count > MAX_LABELS)
        FAIL(lowering, "'%s' has more labels than the limit of %d", lowering->builder->function->name, MAX_LABELS);
    label->location = lowering->builder->location;
    insert_node(lowering->builder->block, NULL, label);
}

static void lower_label(Lowering *lowering, CXCursor statement, const Cursors *children)
{
    const char *name = name_of(lowering->unit, statement);
    Node *label = find_label(lowering, name);
    label->name = name;
    place_label(lowering, label);
    lower_statement(lowering, children->items[children->count - 1]);
}

static void lower_by_kind(Lowering *lowering, CXCursor statement)
{
    Cursors children = children_of(lowering->unit, statement);
    CXCursor *child = children.items, none = clang_getNullCursor();
    switch (statement.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedStmt: /* one with attributes */
    case CXCursor_NullStmt:
        for (int i = 0; i < children.count; i++)
            lower_statement(lowering, child[i]);
        break;
    case CXCursor_DeclStmt: lower_declarations(lowering, &children); break;
    case CXCursor_IfStmt: lower_if(lowering, &children); break;
    case CXCursor_WhileStmt: lower_loop(lowering, (LoopParts){child[0], child[1], none, false}); break;
    case CXCursor_DoStmt: lower_loop(lowering, (LoopParts){child[1], child[0], none, true}); break;
    case CXCursor_ForStmt: lower_for(lowering, statement, &children); break;
    case CXCursor_SwitchStmt: lower_switch(lowering, statement); break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: lower_case(lowering, statement); break;
    case CXCursor_ReturnStmt: lower_return(lowering, &children); break;
    case CXCursor_LabelStmt: lower_label(lowering, statement, &children); break;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt: {
        Node *target = statement.kind == CXCursor_BreakStmt ? lowering->break_target : lowering->continue_target;
        if (!target)
            FAIL(lowering, "a jump out of a loop's header is not supported");
        build_break(lowering->builder, target);
        break;
    }
    case CXCursor_GotoStmt: {
        Node *label = find_label(lowering, name_of(lowering->unit, child[0]));
        build_node(lowering->builder, OP_GOTO, VOID, 0, NULL)->target = label;
        break;
    }
    case CXCursor_GCCAsmStmt:
        FAIL(lowering, "inline assembly, such as PTX, is not supported; use the portable code beside it");
    default: FAIL(lowering, "this statement is not supported");
    }
}

void lower_statement(Lowering *lowering, CXCursor statement)
{
    Location outer = lowering->builder->location;
    lowering->builder->location = location_of(lowering->unit, statement);
    if (++lowering->statement_depth > MAX_STATEMENT_DEPTH)
        FAIL(lowering, "statements nest deeper than the limit of %d", MAX_STATEMENT_DEPTH);
    if (is_expression(statement))
        lower_expression(lowering, statement);
    else
        lower_by_kind(lowering, statement);
    lowering->statement_depth--;
    lowering->builder->location = outer;
}

/* A block of its own keeps its labels apart from the values of the expression around it. */
Value lower_statement_expression(Lowering *lowering, CXCursor expression)
{
    const Type *type = type_of(lowering, expression);
    Cursors statements = children_of(lowering->unit, children_of(lowering->unit, expression).items[0]);
    Value result = type->kind == TYPE_VOID ? void_value() : new_temporary(lowering, "value", type);
    lowering->has_statement_expression = true;
    Block *outer = enter_block(lowering, build_block(lowering->builder)->body);
    for (int i = 0; i < statements.count - (result.address != NULL); i++)
        lower_statement(lowering, statements.items[i]);
    if (result.address) {
        CXCursor last = statements.items[statements.count - 1];
        if (!is_expression(last))
            FAIL(lowering, "end this block with a plain expression");
        Value value = lower_expression(lowering, last);
        store(lowering, &result, &value);
    }
    enter_block(lowering, outer);
    return load(lowering, &result);
}
