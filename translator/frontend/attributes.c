#include "frontend/attributes.h"

#include "frontend/text.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_TYPE_ALIGNMENT = 128, LARGEST_SUB_GROUP = 64 };

/* Where the declaration's attributes of this name start, with or without underscores; inherited ones included. */
static StringList find_attributes(Unit *unit, CXCursor declaration, const char *name)
{
    StringList found = {0};
    Cursors children = clang_Cursor_hasAttrs(declaration) ? children_of(unit, declaration) : (Cursors){0};
    for (int i = 0; i < children.count; i++) {
        if (!clang_isAttribute(children.items[i].kind))
            continue;
        const char *start = text_start(unit, children.items[i]);
        if (after_prefix(start + strspn(start, "_"), name))
            APPEND(unit->arena, found, start);
    }
    return found;
}

bool is_kernel(Unit *unit, CXCursor function)
{
    return find_attributes(unit, function, "kernel").count > 0;
}

bool is_noinline(Unit *unit, CXCursor function)
{
    return find_attributes(unit, function, "noinline").count > 0;
}

/* Has clang work the expression out, at the end of a copy of the program. */
static bool evaluate_by_parsing(Unit *unit, const char *start, const char *end, uint64_t *value)
{
    char *text = arena_format(unit->arena, "%s\nconstant unsigned long __ocl2c_value = (%.*s);\n", unit->text,
                              (int)(end - start), start);
    Unit copy;
    open_unit(&copy, unit->compilation, text, unit->options);
    Cursors declarations = children_of(&copy, clang_getTranslationUnitCursor(copy.tree));
    CXEvalResult result = clang_Cursor_Evaluate(declarations.items[declarations.count - 1]);
    bool is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_known ? clang_EvalResult_getAsUnsigned(result) : 0;
    clang_EvalResult_dispose(result);
    close_unit(&copy);
    return is_known;
}

/* Reads the argument that follows the bracket or comma at `*token`, and moves to the one after it. */
static uint64_t read_argument(Unit *unit, CXCursor declaration, const char **token)
{
    const char *start = next_token(*token), *end = find_outside_brackets(start, ',');
    *token = end;
    const char *digits = start + strspn(start, "( ");
    char *rest = NULL;
    uint64_t value = strtoull(digits, &rest, 0);
    if ((rest == digits || rest + strspn(rest, "uUlL) ") < end) && !evaluate_by_parsing(unit, start, end, &value))
        fail(unit->compilation, location_of(unit, declaration),
             "write '%.*s' in this attribute with numbers and program-scope names only", (int)(end - start), start);
    return value;
}

void read_required_size(Unit *unit, CXCursor kernel, uint64_t size[3])
{
    StringList found = find_attributes(unit, kernel, "reqd_work_group_size");
    if (!found.count)
        return;
    /* Clang prints the sizes as plain numbers, which saves parsing again; but not those of an earlier declaration. */
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(kernel);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *printed =
        strstr(take_string(unit, clang_getCursorPrettyPrinted(kernel, policy)), "(reqd_work_group_size(");
    clang_PrintingPolicy_dispose(policy);
    const char *token = next_token(printed ? printed + 1 : found.items[0]);
    for (int i = 0; i < 3; i++)
        size[i] = read_argument(unit, kernel, &token);
}

int required_sub_group_size(Unit *unit, CXCursor kernel)
{
    StringList found = find_attributes(unit, kernel, "intel_reqd_sub_group_size");
    const char *token = found.count ? next_token(found.items[0]) : NULL;
    uint64_t size = token ? read_argument(unit, kernel, &token) : 1;
    if (size > LARGEST_SUB_GROUP || size & (size - 1))
        fail(unit->compilation, location_of(unit, kernel), "a sub-group's size must be a power of two up to %d",
             LARGEST_SUB_GROUP);
    return (int)size;
}

const char *kernel_attributes(Unit *unit, CXCursor kernel)
{
    static const char *const names[] = {"reqd_work_group_size", "work_group_size_hint", "vec_type_hint"};
    Record text = {.arena = unit->arena};
    for (int i = 0; i < COUNT_OF(names); i++) {
        StringList found = find_attributes(unit, kernel, names[i]);
        if (!found.count)
            continue;
        record_append(&text, " ", text.size != 0);
        const char *end = find_outside_brackets(next_token(next_token(found.items[0])), ')');
        for (const char *token = found.items[0]; token <= end && *token; token = next_token(token))
            record_append(&text, token, (size_t)(token_end(token) - token));
    }
    record_append(&text, "", 1);
    return text.data;
}

int64_t alignment_of_variable(Unit *unit, CXCursor variable)
{
    int64_t alignment = clang_Type_getAlignOf(clang_getCursorType(variable));
    StringList found = find_attributes(unit, variable, "aligned");
    for (int i = 0; i < found.count; i++) {
        const char *token = next_token(found.items[i]);
        int64_t asked = *token == '(' ? (int64_t)read_argument(unit, variable, &token) : LARGEST_TYPE_ALIGNMENT;
        alignment = asked > alignment ? asked : alignment;
    }
    return alignment;
}
