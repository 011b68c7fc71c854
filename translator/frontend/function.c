/* Lowers functions and calls, in the calling convention of ir.h. A function is lowered when it is first called. */
#include "frontend/lowering.h"

#include "frontend/attributes.h"
#include "frontend/builtins.h"
#include "frontend/ceilings.h"
#include "frontend/structure.h"
#include "frontend/text.h"

#include <string.h>

typedef struct Definition {
    Function *function;
    bool is_complete;
} Definition;

void enter_definition(Lowering *lowering)
{
    if (++lowering->frontend->definition_depth > MAX_DEFINITION_DEPTH)
        FAIL(lowering, "calls and definitions nest deeper than the limit of %d", MAX_DEFINITION_DEPTH);
}

static bool is_returned_in_memory(const Type *type)
{
    return type->kind == TYPE_VECTOR || is_aggregate(type);
}

static const Type *result_type_of(Unit *unit, CXCursor function)
{
    return translate_type(unit, clang_getCursorResultType(function), location_of(unit, function));
}

/* Whether `cursor` only ever reads `parameter`. `is_read` says that its own value is loaded and nothing more. */
static bool only_reads(Lowering *lowering, CXCursor cursor, CXCursor parameter, bool is_read)
{
    if (cursor.kind == CXCursor_DeclRefExpr)
        return is_read || !clang_equalCursors(clang_getCursorReferenced(cursor), parameter);
    Cursors children = children_of(lowering->unit, cursor);
    bool passes_on = cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_ParenExpr ||
                     cursor.kind == CXCursor_ArraySubscriptExpr || cursor.kind == CXCursor_UnexposedExpr;
    bool is_cast = is_implicit_cast(cursor);
    for (int i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        bool decays = is_implicit_cast(child) &&
                      clang_getArraySize(clang_getCanonicalType(clang_getCursorType(last_operand(child)))) >= 0;
        bool is_loaded = is_cast || (passes_on && is_read);
        if (!only_reads(lowering, decays ? last_operand(child) : child, parameter,
                        is_loaded && (!decays || cursor.kind == CXCursor_ArraySubscriptExpr)))
            return false;
    }
    return true;
}

static void lower_parameter(Lowering *lowering, CXCursor parameter, CXCursor body)
{
    Builder *builder = lowering->builder;
    bool in_kernel = builder->function->is_kernel;
    builder->location = location_of(lowering->unit, parameter);
    const char *name = name_of(lowering->unit, parameter);
    const Type *type = declared_type(lowering->unit, parameter);
    if (!*name)
        name = "unnamed";
    if (in_kernel)
        add_to_signature(lowering, parameter, name, type);
    Value value = {.type = type};
    if (is_aggregate(type) || (in_kernel && type->kind == TYPE_VECTOR))
        value = place_at(type, build_parameter(builder, POINTER, name), in_kernel ? SPACE_CONSTANT : SPACE_PRIVATE);
    else
        for (int i = 0; i < width_of(type); i++)
            value.parts[i] = build_parameter(builder, type->scalar, name);
    if (is_aggregate(type) && (!in_kernel || only_reads(lowering, body, parameter, false))) {
        declare_alias(lowering, parameter, &value);
    } else {
        Value place = declare_object(lowering, parameter);
        store(lowering, &place, &value);
    }
}

static void lower_body(Frontend *frontend, Unit *unit, CXCursor definition, Function *function)
{
    Arena *arena = unit->arena;
    Builder builder = builder_at_end(arena, function, &function->body);
    Lowering lowering = {frontend, unit, arena, &builder, .result_type = result_type_of(unit, definition)};
    if (is_returned_in_memory(lowering.result_type))
        lowering.result_address = build_parameter(&builder, POINTER, "result");
    else if (lowering.result_type->kind != TYPE_VOID)
        add_result(arena, function,
                   add_variable(arena, function, function->is_library ? "result" : function->name,
                                lowering.result_type->scalar));
    Cursors children = children_of(unit, definition);
    CXCursor body = children.items[children.count - 1];
    if (body.kind != CXCursor_CompoundStmt)
        FAIL(&lowering, "'%s' has no body", function->name);
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++)
        lower_parameter(&lowering, clang_Cursor_getArgument(definition, (unsigned)i), body);
    builder.location = function->location;
    lowering.return_target = build_block(&builder);
    enter_block(&lowering, lowering.return_target->body);
    lower_statement(&lowering, body);
    structure_control_flow(arena, function, lowering.has_statement_expression);
    frontend->operation_count += function->node_count;
    APPEND(arena, frontend->module->functions, function);
}

static Function *new_function(Unit *unit, CXCursor definition)
{
    Function *function = NEW(unit->arena, Function);
    const char *name = name_of(unit, definition), *builtin = unit->is_library ? after_prefix(name, "builtin_") : NULL;
    *function = (Function){
        .name = builtin ? builtin : name, .location = location_of(unit, definition), .is_library = unit->is_library};
    return function;
}

void lower_kernel(Frontend *frontend, Unit *unit, CXCursor definition)
{
    Function *kernel = new_function(unit, definition);
    if (table_get(&frontend->kernels, kernel->name))
        fail(frontend->compilation, kernel->location, "another kernel is named '%s' too, so a launch could not choose",
             kernel->name);
    table_put(unit->arena, &frontend->kernels, kernel->name, kernel);
    kernel->is_kernel = true;
    read_required_size(unit, definition, kernel->required_size);
    kernel->sub_group_size = required_sub_group_size(unit, definition);
    kernel->attributes = kernel_attributes(unit, definition);
    lower_body(frontend, unit, definition, kernel);
}

/* A kernel that is called becomes a plain function too. */
static Function *find_function(Lowering *caller, Unit *unit, CXCursor definition)
{
    Key key = declaration_key(definition);
    Definition *known = look_up(&unit->lowered, key);
    if (known && !known->is_complete) {
        const char *name = known->function->name, *through = caller->builder->function->name;
        FAIL(caller, "'%s' calls itself%s; OpenCL C does not allow recursion", name,
             strcmp(name, through) == 0 ? "" : arena_format(caller->arena, " through '%s'", through));
    }
    if (!known) {
        known = NEW(caller->arena, Definition);
        known->function = new_function(unit, definition);
        known->function->is_noinline = is_noinline(unit, definition);
        remember(unit, &unit->lowered, key, known);
        enter_definition(caller);
        lower_body(caller->frontend, unit, definition, known->function);
        caller->frontend->definition_depth--;
        known->is_complete = true;
    }
    return known->function;
}

Value call_definition(Lowering *lowering, Unit *unit, CXCursor definition, const Value *arguments)
{
    Function *callee = find_function(lowering, unit, definition);
    Value result = {.type = result_type_of(unit, definition)};
    NodeList operands = {0};
    if (is_returned_in_memory(result.type)) {
        result = new_temporary(lowering, callee->name, result.type);
        APPEND(lowering->arena, operands, result.address);
    }
    for (const Value *argument = arguments; operands.count < callee->parameters.count; argument++)
        for (int i = 0; i < width_of(argument->type); i++)
            APPEND(lowering->arena, operands, argument->address ? argument->address : argument->parts[i]);
    result.parts[0] = build_node(lowering->builder, OP_CALL, result_type(callee), operands.count, operands.items);
    result.parts[0]->callee = callee;
    return load(lowering, &result);
}

/* `declaration` is the caller's own, and the definition may be in another piece. */
static Value call_function(Lowering *lowering, CXCursor call, CXCursor declaration, const Export *callee)
{
    int count = clang_Cursor_getNumArguments(declaration);
    if (clang_Cursor_getNumArguments(call) != count)
        FAIL(lowering, "'%s' takes %d arguments", name_of(lowering->unit, declaration), count);
    Value *arguments = NEW_ARRAY(lowering->arena, Value, count);
    for (unsigned i = 0; i < (unsigned)count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(declaration, i);
        Value value = lower_expression(lowering, clang_Cursor_getArgument(call, i));
        arguments[i] = convert(lowering, &value, declared_type(lowering->unit, parameter));
        if (is_aggregate(value.type))
            arguments[i] = copy_to_temporary(lowering, name_of(lowering->unit, parameter), &value);
    }
    Value result = call_definition(lowering, callee->unit, callee->definition, arguments);
    result.type = result_type_of(lowering->unit, declaration);
    return result;
}

Value lower_call(Lowering *lowering, CXCursor call)
{
    CXCursor callee = clang_getCursorReferenced(bare_expression(operands_of(lowering->unit, call).items[0]));
    if (callee.kind != CXCursor_FunctionDecl)
        FAIL(lowering, "blocks and device-side enqueue are not supported");
    CXCursor definition = clang_getCursorDefinition(callee);
    if (!clang_Cursor_isNull(definition))
        return call_function(lowering, call, definition, &(Export){lowering->unit, definition});
    /* Clang declares built-ins unseen, all but printf. */
    const char *name = name_of(lowering->unit, callee);
    if (!lowering->unit->is_library && strcmp(name, "printf") != 0 &&
        look_up(&lowering->unit->declared, declaration_key(callee)) &&
        !clang_Location_isInSystemHeader(clang_getCursorLocation(callee)))
        return call_function(lowering, call, callee, import_name(lowering, callee));
    return lower_builtin(lowering, name, call);
}
