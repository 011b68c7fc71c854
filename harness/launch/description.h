/* A launch description as it was written; docs/launches.md gives the format. launch.h binds it to a kernel. */
#ifndef OCL2C_HARNESS_DESCRIPTION_H
#define OCL2C_HARNESS_DESCRIPTION_H

#include "launch/expression.h"

#define DESCRIPTION_HEADER "ocl2c launch 1"

typedef struct Tolerance {
    double ulp, scaled_ulp, relative, absolute;
    double outliers; /* a fraction */
    bool has_bounds, covers_integers, is_unordered, is_ignored;
} Tolerance;

typedef enum StatementKind {
    STATEMENT_LAUNCH,
    STATEMENT_KERNEL,
    STATEMENT_SOURCE,
    STATEMENT_OPTIONS,
    STATEMENT_GLOBAL,
    STATEMENT_LOCAL,
    STATEMENT_OFFSET,
    STATEMENT_SEED,
    STATEMENT_TOLERANCE,
    STATEMENT_EXPECT,
    STATEMENT_SKIP,
    STATEMENT_SWEEP,
    STATEMENT_VALUE,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    Place place;
    const char *name; /* what it is about: an argument, parameter or device; otherwise empty */
    const char *word; /* a launch's or kernel's name, or the reason for a skip */
    const char *path; /* of a file, from the working directory */
    int path_column;  /* where the path starts in the statement's text */
    ExpressionList shape, values;
    const Layout *type;
    Tolerance tolerance;
    bool is_null, is_span;
} Statement;

typedef struct Section {
    const char *name; /* NULL if the description has no `launch` lines */
    Place place;
    LIST(Statement *) statements;
    Table by_subject;
} Section;

typedef struct Description {
    const char *path; /* of the description, or of a bare .cl file */
    const char *name, *source;
    bool is_bare;
    StringList options; /* each one word, with -I folders from the working directory */
    Section command_line, shared;
    LIST(Section *) launches;
    Table mentioned; /* names that expressions use */
} Description;

Description *parse_description(Session *session, const char *path, const char *text);
/* `path` is a description, or a .cl file, which uses the description beside it if there is one. */
Description *read_description(Session *session, const char *path);

/* Parses `place.text` into a section. */
void add_statement(Session *session, Description *description, Section *section, Place place);
Section *add_launch(Session *session, Description *description, const char *name, Place place);

/* The statement that holds for a launch, or NULL. */
const Statement *find_statement(Session *session, const Description *description, const Section *launch,
                                StatementKind kind, const char *name);

#endif
