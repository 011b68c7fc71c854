#include "frontend/unit.h"

#include "frontend/dialect.h"

#include <string.h>

char *take_string(Unit *unit, CXString string)
{
    char *copy = arena_format(unit->arena, "%s", clang_getCString(string));
    clang_disposeString(string);
    return copy;
}

char *name_of(Unit *unit, CXCursor cursor)
{
    return take_string(unit, clang_getCursorSpelling(cursor));
}

static Location presumed_location(Unit *unit, CXSourceLocation place)
{
    CXString file;
    unsigned line = 0, column = 0;
    clang_getPresumedLocation(place, &file, &line, &column);
    char *name = table_get(&unit->file_names, clang_getCString(file));
    if (name) {
        clang_disposeString(file);
    } else {
        name = take_string(unit, file);
        table_put(unit->arena, &unit->file_names, name, name);
    }
    return line ? (Location){name, (int)line, (int)column} : (Location){0};
}

Location location_of(Unit *unit, CXCursor cursor)
{
    return unit->is_library ? (Location){0} : presumed_location(unit, clang_getCursorLocation(cursor));
}

static unsigned offset_of(CXSourceLocation place)
{
    unsigned offset = 0;
    clang_getFileLocation(place, NULL, NULL, NULL, &offset);
    return offset;
}

const char *text_start(const Unit *unit, CXCursor cursor)
{
    return unit->text + offset_of(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

const char *text_end(const Unit *unit, CXCursor cursor)
{
    return unit->text + offset_of(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

typedef struct Gathering {
    Arena *arena;
    Cursors found;
    bool only_expressions;
} Gathering;

static enum CXChildVisitResult gather(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    Gathering *gathering = data;
    if (!gathering->only_expressions || is_expression(child))
        APPEND(gathering->arena, gathering->found, child);
    return CXChildVisit_Continue;
}

Cursors children_of(Unit *unit, CXCursor cursor)
{
    Gathering gathering = {.arena = unit->arena};
    clang_visitChildren(cursor, gather, &gathering);
    return gathering.found;
}

Cursors operands_of(Unit *unit, CXCursor cursor)
{
    Gathering gathering = {.arena = unit->arena, .only_expressions = true};
    clang_visitChildren(cursor, gather, &gathering);
    return gathering.found;
}

static enum CXChildVisitResult keep_last(CXCursor child, CXCursor parent, CXClientData last)
{
    (void)parent;
    if (is_expression(child))
        *(CXCursor *)last = child;
    return CXChildVisit_Continue;
}

CXCursor last_operand(CXCursor cursor)
{
    CXCursor last = clang_getNullCursor();
    clang_visitChildren(cursor, keep_last, &last);
    return last;
}

/* libclang does not name an implicit cast, but it is the only hidden node that adds no token to its operand. */
bool is_implicit_cast(CXCursor cursor)
{
    return cursor.kind == CXCursor_UnexposedExpr &&
           clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(last_operand(cursor)));
}

CXCursor bare_expression(CXCursor cursor)
{
    while (cursor.kind == CXCursor_ParenExpr || is_implicit_cast(cursor))
        cursor = last_operand(cursor);
    return cursor;
}

Key declaration_key(CXCursor declaration)
{
    Key key;
    snprintf(key.text, sizeof key.text, "%x",
             offset_of(clang_getCursorLocation(clang_getCanonicalCursor(declaration))));
    return key;
}

void *look_up(const Table *table, Key key)
{
    return table_get(table, key.text);
}

void remember(Unit *unit, Table *table, Key key, void *value)
{
    table_put(unit->arena, table, arena_copy(unit->arena, key.text, strlen(key.text)), value);
}

static void note_typedef(Unit *unit, CXCursor declaration)
{
    CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(declaration));
    if (type.kind != CXType_Record)
        return;
    Key key = declaration_key(clang_getTypeDeclaration(type));
    if (!look_up(&unit->type_names, key))
        remember(unit, &unit->type_names, key, name_of(unit, declaration));
}

void note_declaration(Unit *unit, CXCursor declaration)
{
    if (declaration.kind == CXCursor_TypedefDecl)
        note_typedef(unit, declaration);
    if (declaration.kind != CXCursor_FunctionDecl && declaration.kind != CXCursor_VarDecl)
        return;
    Key key = declaration_key(declaration);
    CXCursor *known = look_up(&unit->declared, key);
    if (!known) {
        known = NEW(unit->arena, CXCursor);
        *known = declaration;
        remember(unit, &unit->declared, key, known);
    } else if (clang_isCursorDefinition(declaration) ||
               (!clang_isCursorDefinition(*known) && clang_Cursor_getStorageClass(declaration) != CX_SC_Extern)) {
        *known = declaration;
    }
    if (declaration.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(declaration))
        APPEND(unit->arena, unit->functions, declaration);
}

void open_unit(Unit *unit, Compilation *compilation, char *text, const StringList *options)
{
    *unit = (Unit){.compilation = compilation,
                   .arena = &compilation->arena,
                   .text = text,
                   .options = options,
                   .is_library = !options};
    unit->contraction = survey_text(compilation, text);
    StringList arguments = parser_arguments(compilation, options);
    struct CXUnsavedFile file = {"preprocessed.cl", text, strlen(text)};
    unit->index = clang_createIndex(0, 0);
    if (clang_parseTranslationUnit2(unit->index, file.Filename, arguments.items, arguments.count, &file, 1,
                                    CXTranslationUnit_None, &unit->tree) != CXError_Success)
        fail(compilation, (Location){0}, "libclang could not parse '%s'", compilation->options.input);
    Cursors declarations = children_of(unit, clang_getTranslationUnitCursor(unit->tree));
    for (int i = 0; i < declarations.count; i++)
        note_declaration(unit, declarations.items[i]);
}

void close_unit(Unit *unit)
{
    clang_disposeTranslationUnit(unit->tree);
    clang_disposeIndex(unit->index);
}

typedef struct Complaint {
    Location location;
    const char *message; /* NULL for a mere warning */
} Complaint;

static Complaint complaint_at(Unit *unit, unsigned index)
{
    CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, index);
    Complaint complaint = {presumed_location(unit, clang_getDiagnosticLocation(diagnostic)), NULL};
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
        complaint.message = take_string(unit, clang_getDiagnosticSpelling(diagnostic));
    clang_disposeDiagnostic(diagnostic);
    return complaint;
}

bool has_errors(Unit *unit)
{
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit->tree); i < count; i++)
        if (complaint_at(unit, i).message)
            return true;
    return false;
}

void require_no_errors(Unit *unit)
{
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit->tree); i < count; i++) {
        Complaint complaint = complaint_at(unit, i);
        if (complaint.message)
            fail(unit->compilation, complaint.location, "%s%s", unit->is_library ? "in the built-in library: " : "",
                 complaint.message);
    }
}

void explain_missing_features(Unit *unit)
{
    static const char no_half[] = "half arithmetic needs `#pragma OPENCL EXTENSION cl_khr_fp16 : enable`";
    static const char no_pipes[] = "pipes are not supported";
    static const char no_enqueue[] = "blocks and device-side enqueue are not supported";
    static const struct {
        const char *symptom, *reason;
    } features[] = {
        {"half' is not allowed", no_half},
        {"cl_khr_fp16", no_half},
        {"'pipe'", no_pipes},
        {"_pipe'", no_pipes},
        {"blocks support", no_enqueue},
        {"'enqueue_kernel'", no_enqueue},
        {"'queue_t'", no_enqueue},
        {"'ndrange_", no_enqueue},
        {"'get_default_queue'", no_enqueue},
    };
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit->tree); i < count; i++) {
        Complaint complaint = complaint_at(unit, i);
        for (int k = 0; complaint.message && k < COUNT_OF(features); k++)
            if (strstr(complaint.message, features[k].symptom))
                fail(unit->compilation, complaint.location, "%s", features[k].reason);
    }
}
