/* The state of turning one function's tree into IR, and the parts of that job, which call one another. */
#ifndef OCL2C_FRONTEND_LOWERING_H
#define OCL2C_FRONTEND_LOWERING_H

#include "frontend/pieces.h"
#include "frontend/types.h"
#include "ir/build.h"

enum { MAX_WIDTH = 16 };

typedef LIST(Unit *) UnitList;

/* What all units and functions share. */
typedef struct Frontend {
    Compilation *compilation;
    Module *module;
    Pieces pieces;
    Unit *units;       /* one for each piece */
    Table exports;     /* by linked name, if there are several pieces */
    UnitList *library; /* for each library file, the parts of it that have been parsed */
    Table overloads;   /* of the library's functions, by name */
    Table opaque;      /* the built-ins that reflection has found, and left unparsed */
    Table kernels, strings;
    Function *group_memory;
    int definition_depth;
    int operation_count; /* of the functions that are complete */
} Frontend;

/* What an expression gives: its scalars, or else a place in memory. An aggregate is always a place. */
typedef struct Value {
    const Type *type;
    Node *parts[MAX_WIDTH];
    Node *address;
    Space space;
    bool is_volatile, is_atomic;
    unsigned char components[MAX_WIDTH]; /* where each of a vector's scalars lies, counted from `address` */
    bool is_product;                     /* it comes straight from a `*`, so a sum may absorb it */
} Value;

typedef struct Lowering {
    Frontend *frontend;
    Unit *unit;
    Arena *arena;
    Builder *builder;
    bool is_static; /* of an initialiser that runs before the program */
    Table symbols;  /* by declaration_key */
    Table labels;   /* by name, or for a case by its offset */
    const Type *result_type;
    Node *result_address; /* for a vector or struct */
    Node *return_target, *break_target, *continue_target;
    int statement_depth, label_count;
    bool has_statement_expression;
} Lowering;

#define FAIL(lowering, ...) fail((lowering)->frontend->compilation, (lowering)->builder->location, __VA_ARGS__)

static inline const Type *type_of(Lowering *lowering, CXCursor cursor)
{
    return cursor_type(lowering->unit, cursor, lowering->builder->location);
}

/* Goes on building at the end of `block`, and returns the block that it leaves. */
static inline Block *enter_block(Lowering *lowering, Block *block)
{
    Block *outer = lowering->builder->block;
    lowering->builder->block = block;
    return outer;
}

/* value.c */
Value scalar_value(Node *node);
Value void_value(void);
Value place_at(const Type *type, Node *address, Space space);
Value place_of(Lowering *lowering, Object *object);
/* The part of `whole` that has this type and byte offset. */
Value place_within(Lowering *lowering, const Value *whole, const Type *type, int64_t offset);
Value pointee(const Value *pointer);
Object *new_object(Lowering *lowering, const char *name, const Type *type, Space space);
Value new_temporary(Lowering *lowering, const char *name, const Type *type);
Value copy_to_temporary(Lowering *lowering, const char *name, const Value *value);
/* The object that `pointer` points into, if that and the offset are constant; else NULL. */
Object *object_at(const Node *pointer, int64_t *offset);
Value load(Lowering *lowering, const Value *value);
void store(Lowering *lowering, const Value *place, const Value *value);
/* As by a cast. It loads, repeats a scalar to fill a vector, and turns an array into a pointer. */
Value convert(Lowering *lowering, const Value *value, const Type *type);
Value reinterpret(Lowering *lowering, const Value *value, const Type *type);
/* Whether a number is not zero; whether its top bit is set; and a BOOL as 1, or as -1 in a vector. */
Node *truth_of(Lowering *lowering, Node *number);
Node *top_bit_of(Lowering *lowering, Node *number);
Node *from_truth(Lowering *lowering, Node *truth, const Type *type);
void check_function_size(Lowering *lowering);

/* half.c: both load. The first leaves other types as they are; the second takes "_rtz" and its kin, or NULL. */
Value widen_half(Lowering *lowering, const Value *value);
Value round_to_half(Lowering *lowering, const Value *value, const char *mode);

/* aggregate.c: a NULL `source` stands for zeros. */
void fill_place(Lowering *lowering, const Value *target, const Value *source);
/* Opens `for (i = first; i < end; i += step)` and gives i. */
typedef struct CountedLoop {
    Variable *counter;
    Node *index, *step;
    Block *outside;
} CountedLoop;
CountedLoop open_counted_loop(Lowering *lowering, Node *first, Node *end, Node *step);
void close_counted_loop(Lowering *lowering, const CountedLoop *loop);

/* expression.c */
Value lower_expression(Lowering *lowering, CXCursor expression);
Value lower_loaded(Lowering *lowering, CXCursor expression);
/* For an operator, which takes a bool beside a vector as 1 where a cast gives -1. */
Value lower_operand(Lowering *lowering, CXCursor expression);
Value lower_subscript(Lowering *lowering, CXCursor subscript, bool is_accessed);
Node *lower_condition(Lowering *lowering, CXCursor expression);
/* A number that clang can work out; NULL if it cannot. */
Node *evaluate(Lowering *lowering, CXCursor expression);
Node *lower_constant(Lowering *lowering, CXCursor expression);
/* What one of those two gave, with its type in the source. */
Value constant_value(Lowering *lowering, CXCursor expression, Node *number);

/* operator.c */
Value lower_unary(Lowering *lowering, CXCursor expression);
Value lower_binary(Lowering *lowering, CXCursor expression);
Value lower_compound_assignment(Lowering *lowering, CXCursor expression);
Value lower_conditional(Lowering *lowering, CXCursor expression);

/* initialiser.c */
void initialise_place(Lowering *lowering, const Value *place, CXCursor initialiser);
void initialise_object(Lowering *lowering, Object *object, CXCursor initialiser);
Value lower_compound_literal(Lowering *lowering, CXCursor literal);

/* variable.c */
void declare_variable(Lowering *lowering, CXCursor declaration);
Value declare_object(Lowering *lowering, CXCursor declaration);
void declare_alias(Lowering *lowering, CXCursor declaration, const Value *place);
Value find_variable(Lowering *lowering, CXCursor declaration);
Object *string_object(Lowering *lowering, const char *text, size_t length);

/* statement.c and switch.c */
void lower_statement(Lowering *lowering, CXCursor statement);
Value lower_statement_expression(Lowering *lowering, CXCursor expression);
/* A LABEL, which stands in no block until place_label. */
Node *find_label(Lowering *lowering, const char *name);
void place_label(Lowering *lowering, Node *label);
void lower_switch(Lowering *lowering, CXCursor statement);
void lower_case(Lowering *lowering, CXCursor statement);

/* function.c */
void lower_kernel(Frontend *frontend, Unit *unit, CXCursor definition);
Value lower_call(Lowering *lowering, CXCursor call);
/* The arguments already have the parameters' types, and the caller has copied each struct. */
Value call_definition(Lowering *lowering, Unit *unit, CXCursor definition, const Value *arguments);
void enter_definition(Lowering *lowering);

/* signature.c */
void add_to_signature(Lowering *lowering, CXCursor parameter, const char *name, const Type *type);

/* link.c */
typedef struct Export {
    Unit *unit;
    CXCursor definition;
} Export;
void export_names(Frontend *frontend, Unit *unit);
/* Finds what its own piece only declares, or fails. */
const Export *import_name(Lowering *lowering, CXCursor declaration);

#endif
