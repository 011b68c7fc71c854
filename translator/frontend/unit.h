/* A text that libclang has parsed, and the questions that the front end asks of its tree. */
#ifndef OCL2C_FRONTEND_UNIT_H
#define OCL2C_FRONTEND_UNIT_H

#include "frontend/survey.h"
#include "ir/ir.h"
#include "support/table.h"

#include <clang-c/Index.h>

typedef LIST(CXCursor) Cursors;

/* A piece of the user's program, or one file of the built-in library. */
typedef struct Unit {
    Compilation *compilation;
    Arena *arena;
    CXIndex index;
    CXTranslationUnit tree;
    const char *text;
    const StringList *options; /* NULL for the library */
    bool is_library;
    ContractionChanges contraction;
    Cursors functions; /* the definitions, in order */
    Table declared;    /* by declaration_key: the CXCursor that says most about a function or variable */
    Table type_names;  /* by declaration_key: the first typedef of a struct or union */
    Table types;       /* what translate_type has made */
    Table lowered;     /* by declaration_key: functions and static variables */
    Table file_names;
    int type_depth;
} Unit;

/* Parses preprocessed text into a zeroed unit, which must be closed even if this fails. */
void open_unit(Unit *unit, Compilation *compilation, char *text, const StringList *options);
void close_unit(Unit *unit);

/* Fails with the first error, if the text has one. */
bool has_errors(Unit *unit);
void require_no_errors(Unit *unit);
/* Fails with the reason if an error comes from a part of OpenCL that ocl2c leaves out. */
void explain_missing_features(Unit *unit);

/* libclang files one kind of expression among the statements. */
static inline bool is_expression(CXCursor cursor)
{
    return clang_isExpression(cursor.kind) || cursor.kind == CXCursor_BuiltinBitCastExpr;
}

Cursors children_of(Unit *unit, CXCursor cursor);
/* The children that are expressions. */
Cursors operands_of(Unit *unit, CXCursor cursor);
/* The last of them; a null cursor if there is none. */
CXCursor last_operand(CXCursor cursor);
/* Skips parentheses and implicit conversions. */
CXCursor bare_expression(CXCursor cursor);
bool is_implicit_cast(CXCursor cursor);

char *take_string(Unit *unit, CXString string);
char *name_of(Unit *unit, CXCursor cursor);
Location location_of(Unit *unit, CXCursor cursor);
const char *text_start(const Unit *unit, CXCursor cursor);
const char *text_end(const Unit *unit, CXCursor cursor);

/* Text without macros declares each thing at an offset of its own. */
typedef struct Key {
    char text[24];
} Key;
Key declaration_key(CXCursor declaration);
void *look_up(const Table *table, Key key);
void remember(Unit *unit, Table *table, Key key, void *value);
void note_declaration(Unit *unit, CXCursor declaration);

#endif
