/* The parts of the writer of kernels' code. */
#ifndef OCL2C_EMIT_WRITER_H
#define OCL2C_EMIT_WRITER_H

#include "emit/layout.h"
#include "support/table.h"

typedef struct NamedWidth {
    Width width;
    const char *suffix; /* of its types: "v", "v2" */
    const char *lanes;  /* "LANES", "LANES2" */
} NamedWidth;

typedef struct NamedFunction {
    const Function *function;
    const char *name;
    Writable writable;
    const char **result_names;
    const char *results_type; /* the struct that it returns, if it has several */
} NamedFunction;

/* Each once, in the order they were added. */
typedef struct Lines {
    StringList list;
    Table has;
} Lines;

/* The code for one kind of CPU. */
typedef struct Section {
    const char *suffix; /* of its functions */
    Lines vocabulary;
    LIST(NamedWidth) widths;
    LIST(NamedFunction) functions;
} Section;

typedef struct Writer {
    const Module *module;
    Arena *arena;
    FILE *out;
    Section section;
    int width_count;
    Table names; /* C names that are in scope, each with the next suffix to try */
    StringList scope;
    const char **object_names; /* of the module's objects, by id, once used */
    Lines preamble;            /* definitions that all sections share */

    /* Of the function being written. */
    const Function *function;
    Layout layout;
    const char *query_names[QUERY_COUNT][3];
    const char **local_object_names;
    Table source_names, written_comments;
    int depth, commented_line, label_count;
    const Node *loop;      /* the innermost, for `break` */
    const Node *continued; /* the BLOCK that `continue` leaves */
} Writer;

/* Tighter binding is higher. */
typedef enum Precedence {
    CONDITIONAL,
    LOGICAL,
    BITWISE,
    RELATIONAL,
    SHIFT,
    ADDITIVE,
    MULTIPLICATIVE,
    UNARY,
    PRIMARY
} Precedence;

typedef struct Expression {
    const char *text;
    Precedence precedence;
    bool is_int; /* C takes it for an int, though its type is wider */
} Expression;

/* names.c */
void add_line(Arena *arena, Lines *lines, const char *line);
void reserve_name(Writer *writer, const char *name);
const char *claim_global_name(Writer *writer, const char *name);
const char *claim_local_name(Writer *writer, const char *name);
/* The same, but it leaves the function's own values the names that note_source_names found. */
const char *claim_made_up_name(Writer *writer, const char *name);
void note_source_names(Writer *writer);
/* Frees the local names claimed since the scope had this many. */
void close_scope(Writer *writer, int count);
/* NULL until it is written in this section. */
const NamedFunction *named_function(const Writer *writer, const Function *function);
const NamedWidth *named_width(Writer *writer, Width width);
const char *type_name(Writer *writer, Scalar type, Width width);
/* The name of a function of <ocl2c/simd.h>, which is added to the section's vocabulary. */
const char *vocabulary(Writer *writer, const char *operation, Scalar type, Width width);
const char *conversion_name(Writer *writer, const Node *conversion);

/* value_names.c */
const char *suggest_name(const Writer *writer, const Node *node);
/* A name, small number or short formula that says what the value is; NULL if there is none. */
const char *describe_value(const Writer *writer, const Node *node);
/* What kind of value it is: "sum", "bits". */
const char *noun_for(const Node *node);
const Node *without_casts(const Node *node);
/* The value of a constant or of its splat; else NaN. */
double number_in(const Node *node);

/* condition_names.c */
const char *condition_name(const Writer *writer, const Node *condition);
/* For a BOOL variable that is given these values, as `a && b` is where `b` has to wait. */
const char *flag_name(const Writer *writer, const Node *first_value, const Node *last_value);

/* qualifiers.c: the function's callees must be written already. */
Writable find_writable_pointers(const Writer *writer, const Function *function);

/* comments.c */
void write_comment_at(Writer *writer, Location location);
void write_comments(Writer *writer, const Node *statement);

/* data.c */
const char *literal(Arena *arena, Scalar type, uint64_t bits);
const char *object_name(Writer *writer, const Object *object);
void write_objects(Writer *writer);

/* expression.c */
const char *format(const Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The text, in brackets unless it binds at least this tightly. */
const char *bound(const Writer *writer, Expression expression, Precedence precedence);
/* What stands for `node` where it is used, and what computes it. */
Expression use(Writer *writer, Node *node);
Expression compute(Writer *writer, Node *node);
Expression negated(Writer *writer, Node *condition);
/* As an I64, though C may see a narrower type that holds the same value. */
Expression use_as_long(Writer *writer, Node *node);
const char *use_in_full(Writer *writer, Node *node);
/* The C operator that compute() writes for a binary node, or NULL. */
const char *operator_of(Writer *writer, Node *node);

/* memory.c */
Scalar pointee_in_c(const Writer *writer, const Node *pointer);
/* "const " or "", for what the pointer points to. */
const char *qualifier_of(const Writer *writer, const Node *pointer);
Expression pointer_to(Writer *writer, Node *pointer, Scalar element);
/* For nodes that make pointers or go through them. */
Expression compute_with_memory(Writer *writer, Node *node);

/* statement.c */
void write_line(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void write_unwrapped(Writer *writer, const char *text);
const char *declarator(Writer *writer, Scalar type, Width width, Scalar pointee, bool is_writable, const char *name);
const char *return_statement(Writer *writer);
void write_block(Writer *writer, const Block *block);

#endif
