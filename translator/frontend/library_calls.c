/* Finds built-ins in the library, and parses only the files that it needs. */
#include "frontend/builtins.h"

#include "frontend/text.h"
#include "library/library.h"

#include <string.h>

typedef struct Overload {
    Unit *unit;
    CXCursor definition;
    LIST(const Type *) parameters;
} Overload;

typedef LIST(Overload) Overloads;

static Unit *library_unit(Frontend *frontend, int index)
{
    Unit *unit = &frontend->library[index];
    if (!unit->tree) {
        const char *text = library_files[index].text;
        open_unit(unit, frontend->compilation, arena_copy(&frontend->compilation->arena, text, strlen(text)), NULL);
        require_no_errors(unit);
    }
    return unit;
}

/* Whether the text has the name, a list in brackets, and then a body. */
static bool defines(const char *text, const char *name)
{
    for (; (text = strstr(text, name)); text++) {
        const char *bracket = next_token(text);
        if (starts_with_word(text, name) && *bracket == '(' &&
            *next_token(find_outside_brackets(next_token(bracket), ')')) == '{')
            return true;
    }
    return false;
}

static void add_overloads(Unit *unit, const char *name, Overloads *overloads)
{
    for (int i = 0; i < unit->functions.count; i++) {
        Overload overload = {.unit = unit, .definition = unit->functions.items[i]};
        if (strcmp(name_of(unit, overload.definition), name) != 0)
            continue;
        for (int k = 0; k < clang_Cursor_getNumArguments(overload.definition); k++)
            APPEND(unit->arena, overload.parameters,
                   declared_type(unit, clang_Cursor_getArgument(overload.definition, (unsigned)k)));
        APPEND(unit->arena, *overloads, overload);
    }
}

static const Overloads *overloads_of(Lowering *lowering, const char *name)
{
    Frontend *frontend = lowering->frontend;
    Overloads *overloads = table_get(&frontend->overloads, name);
    if (overloads)
        return overloads;
    overloads = NEW(lowering->arena, Overloads);
    const char *defined = after_prefix(name, "builtin_") ? name : arena_format(lowering->arena, "builtin_%s", name);
    for (int i = 0; i < library_file_count && !overloads->count; i++)
        if (defines(library_files[i].text, defined))
            add_overloads(library_unit(frontend, i), defined, overloads);
    table_put(lowering->arena, &frontend->overloads, name, overloads);
    return overloads;
}

static bool accepts(const Type *parameter, const Type *argument)
{
    if (argument->kind == TYPE_SAMPLER)
        return parameter->scalar == U32 && parameter->kind != TYPE_VECTOR;
    if (argument->kind == TYPE_IMAGE)
        return parameter->kind == TYPE_POINTER && parameter->element->kind == TYPE_STRUCT;
    if (argument->kind == TYPE_POINTER)
        return parameter->kind == TYPE_POINTER && parameter->element == argument->element;
    return parameter == argument;
}

static const Overload *find_overload(const Overloads *overloads, int count, const Value *arguments)
{
    for (int i = 0; i < overloads->count; i++) {
        const Overload *overload = &overloads->items[i];
        bool fits = overload->parameters.count == count;
        for (int k = 0; fits && k < count; k++)
            fits = accepts(overload->parameters.items[k], arguments[k].type);
        if (fits)
            return overload;
    }
    return NULL;
}

static Value component_of(Lowering *lowering, const Value *argument, int component)
{
    const Type *type = argument->type;
    if (type->kind == TYPE_VECTOR)
        return scalar_value(argument->parts[component]);
    if (type->kind != TYPE_POINTER || type->element->kind != TYPE_VECTOR)
        return *argument;
    const Type *element = type->element->element;
    return (Value){.type = pointer_type(lowering->arena, element, type->space),
                   .parts = {build_byte_offset(lowering->builder, argument->parts[0], component * element->bytes)}};
}

Value call_library(Lowering *lowering, const char *name, int count, const Value *arguments)
{
    const Overloads *overloads = overloads_of(lowering, name);
    const Overload *overload = find_overload(overloads, count, arguments);
    if (overload)
        return call_definition(lowering, overload->unit, overload->definition, arguments);
    int width = 1;
    for (int i = 0; i < count; i++)
        width = arguments[i].type->kind == TYPE_VECTOR ? width_of(arguments[i].type) : width;
    Value result = {0}, *components = NEW_ARRAY(lowering->arena, Value, count);
    for (int component = 0; component < width; component++) {
        for (int i = 0; i < count; i++)
            components[i] = component_of(lowering, &arguments[i], component);
        overload = overload ? overload : find_overload(overloads, count, components);
        if (!overload)
            FAIL(lowering, "'%s' is not supported%s", name, overloads->count ? " for these types" : "");
        result.parts[component] = call_definition(lowering, overload->unit, overload->definition, components).parts[0];
    }
    result.type = vector_type(result.parts[0]->type, width);
    return result;
}

Value lower_library_call(const Call *call)
{
    const char *name = call->name;
    if (call->count && call->arguments[0].type->kind == TYPE_IMAGE) {
        const char *kind = after_prefix(call->arguments[0].type->name, "image");
        name = arena_format(call->lowering->arena, "%s_%.*s", name, (int)(strlen(kind) - strlen("_t")), kind);
    }
    return call_library(call->lowering, name, call->count, call->arguments);
}

Value lower_relation(const Call *call)
{
    Value result = lower_library_call(call);
    result.type = call->type;
    for (int i = 0; i < width_of(call->type); i++)
        result.parts[i] = from_truth(call->lowering, truth_of(call->lowering, result.parts[i]), call->type);
    return result;
}

Value lower_libm_call(const Call *call)
{
    Node **operands = NEW_ARRAY(call->lowering->arena, Node *, call->count);
    for (int i = 0; i < call->count; i++)
        operands[i] = scalar_argument(call, i);
    Node *result = build_node(call->builder, OP_CALL_MATH, call->type->scalar, call->count, operands);
    result->symbol = call->suffix;
    return scalar_value(result);
}
