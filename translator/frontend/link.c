/* Joins the names of a program's pieces, as a linker would. */
#include "frontend/lowering.h"

static const char *linked_name(Unit *unit, CXCursor declaration)
{
    const char *mangled = take_string(unit, clang_Cursor_getMangling(declaration));
    return *mangled ? mangled : name_of(unit, declaration);
}

static bool is_definition(CXCursor declaration)
{
    if (declaration.kind == CXCursor_FunctionDecl)
        return clang_isCursorDefinition(declaration);
    return clang_isCursorDefinition(declaration) || clang_Cursor_getStorageClass(declaration) != CX_SC_Extern;
}

static void export_name(Frontend *frontend, Unit *unit, CXCursor definition)
{
    const char *name = linked_name(unit, definition);
    const Export *rival = table_get(&frontend->exports, name);
    if (rival && rival->unit != unit && !clang_Cursor_isFunctionInlined(definition) &&
        !clang_Cursor_isFunctionInlined(rival->definition)) {
        Location first = location_of(rival->unit, rival->definition);
        fail(frontend->compilation, location_of(unit, definition),
             "'%s' is also defined in another part of the program, at %s:%d", name_of(unit, definition), first.file,
             first.line);
    }
    if (rival && clang_Cursor_isFunctionInlined(definition))
        return;
    Export *export = NEW(unit->arena, Export);
    *export = (Export){unit, definition};
    table_put(unit->arena, &frontend->exports, name, export);
}

void export_names(Frontend *frontend, Unit *unit)
{
    Cursors declarations = children_of(unit, clang_getTranslationUnitCursor(unit->tree));
    for (int i = 0; i < declarations.count; i++) {
        CXCursor declaration = declarations.items[i];
        if ((declaration.kind == CXCursor_FunctionDecl || declaration.kind == CXCursor_VarDecl) &&
            clang_getCursorLinkage(declaration) == CXLinkage_External && is_definition(declaration))
            export_name(frontend, unit, declaration);
    }
}

/* Each piece has its own Type for a struct, and may leave an array's length out. */
static bool types_agree(const Type *declared, const Type *defined)
{
    if (declared->kind != defined->kind)
        return false;
    if (declared->kind == TYPE_ARRAY)
        return types_agree(declared->element, defined->element) &&
               (!declared->count || declared->count == defined->count);
    return declared->scalar == defined->scalar && declared->count == defined->count &&
           declared->bytes == defined->bytes;
}

static const Type *type_at(Unit *unit, CXCursor declaration, int argument)
{
    if (declaration.kind == CXCursor_VarDecl)
        return declared_type(unit, declaration);
    if (argument < 0)
        return translate_type(unit, clang_getCursorResultType(declaration), location_of(unit, declaration));
    return declared_type(unit, clang_Cursor_getArgument(declaration, (unsigned)argument));
}

static bool declarations_agree(Unit *unit, CXCursor declaration, const Export *export)
{
    int count = clang_Cursor_getNumArguments(declaration);
    if (declaration.kind != export->definition.kind || count != clang_Cursor_getNumArguments(export->definition))
        return false;
    for (int argument = -1; argument < 0 || argument < count; argument++)
        if (!types_agree(type_at(unit, declaration, argument), type_at(export->unit, export->definition, argument)))
            return false;
    return true;
}

const Export *import_name(Lowering *lowering, CXCursor declaration)
{
    Unit *unit = lowering->unit;
    const Export *export = clang_getCursorLinkage(declaration) == CXLinkage_External
                               ? table_get(&lowering->frontend->exports, linked_name(unit, declaration))
                               : NULL;
    if (!export)
        FAIL(lowering, "'%s' is declared but never defined", name_of(unit, declaration));
    if (!declarations_agree(unit, declaration, export)) {
        Location place = location_of(export->unit, export->definition);
        FAIL(lowering, "'%s' is defined with another type in another part of the program, at %s:%d",
             name_of(unit, declaration), place.file, place.line);
    }
    return export;
}
