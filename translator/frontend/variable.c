/* Gives each variable its object. Those that outlive a call are lowered when first used. */
#include "frontend/lowering.h"

#include "frontend/attributes.h"

#include <string.h>

/* An object, or else a place whose address is a parameter. */
typedef struct Symbol {
    Object *object;
    Node *address;
    Space space;
} Symbol;

static void add_symbol(Lowering *lowering, CXCursor declaration, Symbol symbol)
{
    Symbol *kept = NEW(lowering->arena, Symbol);
    *kept = symbol;
    remember(lowering->unit, &lowering->symbols, declaration_key(declaration), kept);
}

static Object *new_variable(Lowering *lowering, CXCursor declaration, Space space)
{
    const Type *type = declared_type(lowering->unit, declaration);
    Object *object = new_object(lowering, name_of(lowering->unit, declaration), type, space);
    int64_t alignment = alignment_of_variable(lowering->unit, declaration);
    if (declaration.kind == CXCursor_VarDecl && type->kind != TYPE_SAMPLER && alignment > object->alignment)
        object->alignment = alignment;
    return object;
}

Value declare_object(Lowering *lowering, CXCursor declaration)
{
    bool is_local = declaration.kind == CXCursor_VarDecl && space_of(clang_getCursorType(declaration)) == SPACE_LOCAL;
    Object *object = new_variable(lowering, declaration, is_local ? SPACE_LOCAL : SPACE_PRIVATE);
    add_symbol(lowering, declaration, (Symbol){.object = object});
    return place_of(lowering, object);
}

void declare_alias(Lowering *lowering, CXCursor declaration, const Value *place)
{
    add_symbol(lowering, declaration, (Symbol){.address = place->address, .space = place->space});
}

static bool is_static(CXCursor variable)
{
    return variable.kind == CXCursor_VarDecl && (clang_Cursor_hasVarDeclGlobalStorage(variable) ||
                                                 space_of(clang_getCursorType(variable)) == SPACE_CONSTANT);
}

/* A condition is stored as a number, which takes the variable's name and is soon folded away. */
static void name_stored_condition(const Node *store, const Value *place)
{
    if (!store || store->op != OP_STORE || store->operands[0] != place->address || place->type->kind != TYPE_SCALAR)
        return;
    const Node *number = store->operands[1];
    Node *condition = number->op == OP_CONVERT ? number->operands[0] : NULL;
    if (!condition || condition->type != BOOL || !condition->parent || condition->name)
        return;
    condition->name = place->address->object->name;
    if (condition->op == OP_GET && !condition->variable->name) { /* of `a && b`, whose parts must not take the name */
        condition->variable->name = condition->name;
        condition->variable->is_library = true;
    }
}

void declare_variable(Lowering *lowering, CXCursor declaration)
{
    if (is_static(declaration))
        return;
    lowering->builder->location = location_of(lowering->unit, declaration);
    Value place = declare_object(lowering, declaration);
    place.is_volatile = clang_isVolatileQualifiedType(clang_getCanonicalType(clang_getCursorType(declaration)));
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    if (clang_Cursor_isNull(initialiser))
        return;
    initialise_place(lowering, &place, initialiser);
    name_stored_condition(lowering->builder->block->last, &place);
}

/* The initialiser is lowered into a function that is thrown away: the builder folds all that matters. */
static Object *lower_static_variable(Lowering *outer, Unit *unit, CXCursor declaration)
{
    Object *object = look_up(&unit->lowered, declaration_key(declaration));
    if (object)
        return object;
    const CXCursor *known = look_up(&unit->declared, declaration_key(declaration));
    CXCursor definition = known ? *known : declaration, initialiser = clang_Cursor_getVarDeclInitializer(definition);
    if (clang_Cursor_isNull(initialiser) && clang_Cursor_getStorageClass(definition) == CX_SC_Extern) {
        const Export *export = import_name(outer, declaration);
        return lower_static_variable(outer, export->unit, export->definition);
    }
    Function *scratch = NEW(outer->arena, Function);
    scratch->location = location_of(unit, definition);
    Builder builder = builder_at_end(outer->arena, scratch, &scratch->body);
    Lowering lowering = {outer->frontend, unit, outer->arena, &builder, .is_static = true};
    bool is_global = space_of(clang_getCursorType(definition)) == SPACE_GLOBAL;
    object = new_variable(&lowering, definition, is_global ? SPACE_GLOBAL : SPACE_CONSTANT);
    remember(unit, &unit->lowered, declaration_key(declaration), object);
    enter_definition(outer);
    if (!clang_Cursor_isNull(initialiser))
        initialise_object(&lowering, object, initialiser);
    outer->frontend->definition_depth--;
    return object;
}

/* Clang lets a static initialiser use the value of a private `const`. */
static Value lower_private_constant(Lowering *lowering, CXCursor declaration)
{
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    if (!lowering->is_static || clang_Cursor_isNull(initialiser))
        FAIL(lowering, "'%s' cannot be used here", name_of(lowering->unit, declaration));
    Object *object = new_variable(lowering, declaration, SPACE_CONSTANT);
    add_symbol(lowering, declaration, (Symbol){.object = object});
    initialise_object(lowering, object, initialiser);
    return place_of(lowering, object);
}

Value find_variable(Lowering *lowering, CXCursor declaration)
{
    Key key = declaration_key(declaration);
    const Symbol *symbol = look_up(&lowering->symbols, key);
    if (symbol)
        return symbol->object ? place_of(lowering, symbol->object)
                              : place_at(type_of(lowering, declaration), symbol->address, symbol->space);
    if (!is_static(declaration))
        return lower_private_constant(lowering, declaration);
    Value place = place_of(lowering, lower_static_variable(lowering, lowering->unit, declaration));
    const Type *own = declared_type(lowering->unit, declaration);
    if (own->kind != TYPE_ARRAY || own->count) /* the object may have another piece's Type for a struct */
        place.type = own;
    return place;
}

Object *string_object(Lowering *lowering, const char *text, size_t length)
{
    bool is_plain = strlen(text) == length;
    Object *object = is_plain ? table_get(&lowering->frontend->strings, text) : NULL;
    if (object)
        return object;
    const Type *type = array_type(lowering->arena, scalar_type(I8), (int64_t)length + 1);
    object = new_object(lowering, "string", type, SPACE_CONSTANT);
    char *copy = arena_copy(lowering->arena, text, length);
    object->initial = (unsigned char *)copy;
    object->is_string = is_plain;
    if (is_plain)
        table_put(lowering->arena, &lowering->frontend->strings, copy, object);
    return object;
}
