/* Finds built-ins in the library, and parses only those that it needs. */
#include "frontend/builtins.h"

#include "frontend/text.h"
#include "library/library.h"

#include <string.h>

enum { MOST_EXTRACTS = 4 }; /* of one file; a program that needs more is quicker with the whole */

typedef struct Overload {
    Unit *unit;
    CXCursor definition;
    LIST(const Type *) parameters;
} Overload;

typedef LIST(Overload) Overloads;

/* The opening brace, if the name is followed by a list in brackets and then a body; else NULL. */
static const char *body_after(const char *name)
{
    const char *bracket = next_token(name);
    const char *body = *bracket == '(' ? next_token(find_outside_brackets(next_token(bracket), ')')) : bracket;
    return *bracket == '(' && *body == '{' ? body : NULL;
}

static bool defines(const char *text, const char *name)
{
    for (; (text = strstr(text, name)); text++)
        if (starts_with_word(text, name) && body_after(text))
            return true;
    return false;
}

/* Leaves only declarations of the other built-ins, so that a call of one is looked up like the program's own. */
static void keep_one_builtin(char *text, const char *name)
{
    for (const char *word = text; (word = strstr(word, "builtin_")); word++) {
        const char *body = starts_with_word(word, name) || is_word_character(word[-1]) ? NULL : body_after(word);
        if (body) {
            word = find_outside_brackets(next_token(body), '}');
            memset(text + (body - text), ' ', (size_t)(word - body));
            text[word - text] = ';';
        }
    }
}

static Unit *library_unit(Frontend *frontend, int index, const char *name)
{
    Arena *arena = &frontend->compilation->arena;
    UnitList *units = &frontend->library[index];
    if (units->count > MOST_EXTRACTS)
        return units->items[MOST_EXTRACTS];
    char *text = arena_copy(arena, library_files[index].text, strlen(library_files[index].text));
    if (units->count < MOST_EXTRACTS)
        keep_one_builtin(text, name);
    Unit *unit = NEW(arena, Unit);
    APPEND(arena, *units, unit);
    open_unit(unit, frontend->compilation, text, NULL);
    require_no_errors(unit);
    return unit;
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
    const char *defined = after_prefix(name, "builtin_") ? name : arena_format(lowering->arena, "builtin_%s", name);
    Overloads *overloads = table_get(&frontend->overloads, defined);
    if (overloads)
        return overloads;
    overloads = NEW(lowering->arena, Overloads);
    for (int i = 0; i < library_file_count && !overloads->count; i++)
        if (defines(library_files[i].text, defined))
            add_overloads(library_unit(frontend, i, defined), defined, overloads);
    table_put(lowering->arena, &frontend->overloads, defined, overloads);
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

/* Reflection needs no built-in's body, and one that takes only numbers has every overload that clang declares. */
static bool may_stay_opaque(const Call *call, const char *name)
{
    bool is_arithmetic = call->lowering->frontend->compilation->options.reflects && call->type->kind != TYPE_VOID;
    for (int i = 0; i < call->count; i++)
        is_arithmetic &= call->arguments[i].type->kind == TYPE_SCALAR || call->arguments[i].type->kind == TYPE_VECTOR;
    const char *defined = arena_format(call->lowering->arena, "builtin_%s", name);
    Frontend *frontend = call->lowering->frontend;
    for (int i = 0; is_arithmetic && i < library_file_count && !table_get(&frontend->opaque, defined); i++)
        if (defines(library_files[i].text, defined))
            table_put(call->lowering->arena, &frontend->opaque, defined, frontend);
    return is_arithmetic && table_get(&frontend->opaque, defined);
}

Value call_builtin(const Call *call, const char *name)
{
    if (!may_stay_opaque(call, name))
        return call_library(call->lowering, name, call->count, call->arguments);
    Value result = {.type = call->type};
    Node *first = call->count ? call->arguments[0].parts[0] : NULL;
    for (int i = 0; i < width_of(call->type); i++) {
        result.parts[i] = build_node(call->builder, OP_CALL_MATH, call->type->scalar, first != NULL, &first);
        result.parts[i]->symbol = name;
    }
    return result;
}

Value lower_library_call(const Call *call)
{
    const char *name = call->name;
    if (call->count && call->arguments[0].type->kind == TYPE_IMAGE) {
        const char *kind = after_prefix(call->arguments[0].type->name, "image");
        name = arena_format(call->lowering->arena, "%s_%.*s", name, (int)(strlen(kind) - strlen("_t")), kind);
    }
    return call_builtin(call, name);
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
