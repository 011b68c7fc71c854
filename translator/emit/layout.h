/* Decides how a function reads as C: which values get a line of their own, and where variables are declared. */
#ifndef OCL2C_EMIT_LAYOUT_H
#define OCL2C_EMIT_LAYOUT_H

#include "ir/edit.h"

typedef enum Form {
    FORM_STATEMENT, /* with a constant to hold its value, if that is used */
    FORM_INLINE,    /* part of its user's expression */
    FORM_VARIABLE,  /* a variable holds it wherever it is used */
} Form;

typedef struct VariableLayout VariableLayout;
typedef struct Meaning Meaning;

typedef struct NodeLayout {
    Form form;
    const Variable *holder; /* FORM_VARIABLE */
    Scalar pointee;         /* of a pointer, in C */
    VariableLayout *declared_before;
    int uses;
    /* Positions, in program order. */
    int position, end; /* `end` follows all that is nested in it */
    int first_use, last_use;
    int next_assignment; /* of a GET's or SET's variable */
    int size;            /* of its expression */
    const Node *first_user;
    const char *name;           /* in C, once declared; the label of a LOOP or BLOCK */
    const Meaning *meanings[2]; /* of a condition and of its negation, once condition_names.c has asked */
} NodeLayout;

struct VariableLayout {
    const Variable *variable;
    const Node *first; /* the statement that names it first, in the innermost block that holds every mention */
    const Node *first_value, *last_value; /* that it is set to, in program order */
    VariableLayout *next_declared;
    Scalar pointee;
    int last_use;
    const char *name;
};

/* Which pointers do not point to const in C, by id. */
typedef struct Writable {
    bool *nodes, *variables;
} Writable;

typedef struct Layout {
    NodeLayout *nodes; /* by id */
    VariableLayout *variables;
    Writable writable;
} Layout;

/* With `keeps_lines`, a load joins no statement of another source line, where a debugger would misplace it. */
Layout lay_out_function(Arena *arena, const Function *function, Writable writable, bool keeps_lines);
/* The one scalar type that makes up `type`, or U8. */
Scalar element_of(const Type *type);
/* Whether an OFFSET moves by whole elements. */
bool moves_by(const Node *offset, Scalar element);

#endif
