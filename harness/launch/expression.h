/* The arithmetic of launch descriptions: sizes, literals and seeded random data. */
#ifndef OCL2C_HARNESS_EXPRESSION_H
#define OCL2C_HARNESS_EXPRESSION_H

#include "launch/layout.h"
#include "support/table.h"

typedef enum Operation {
    /* Binary operators, loosest first. */
    OPERATION_OR,
    OPERATION_AND,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    /* Functions. */
    OPERATION_ROUND_UP,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_FLOOR,
    OPERATION_SQRT,
    OPERATION_RANDOM, /* with no operands, or two */
    OPERATION_SIZE,   /* of the buffer `name`, along the axis that its operand gives */
    OPERATION_INDEX,
    OPERATION_NUMBER,
    OPERATION_NAME,
} Operation;

typedef struct Expression {
    Operation operation;
    Number number;
    const char *name;
    struct Expression *operands[2];
} Expression;

typedef LIST(Expression *) ExpressionList;

/* Enters every name that it meets in `mentioned`. */
Expression *parse_expression(Scanner *scanner, Table *mentioned);
Number parse_number(Scanner *scanner);

/* The component that is being filled. */
typedef struct Cursor {
    Session *session;
    Place place;
    Scalar scalar; /* all zero for a size or a parameter, which has no `index` or `random` */
    size_t index;
    uint64_t random_state;
} Cursor;

/* Names and sizes must have been replaced by numbers. */
Number evaluate(const Expression *expression, Cursor *cursor);

#define EMPTY_HASH 0xCBF29CE484222325U
/* Extends a hash. Goldens hold its values, and they seed random data, so it can never change. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);

#endif
