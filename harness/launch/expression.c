#include "launch/expression.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *spelling;
    int precedence; /* of an operator */
    int operands;   /* of a function */
} operations[] = {
    [OPERATION_OR] = {"|", 1, 0},          [OPERATION_AND] = {"&", 2, 0},
    [OPERATION_SHIFT_LEFT] = {"<<", 3, 0}, [OPERATION_SHIFT_RIGHT] = {">>", 3, 0},
    [OPERATION_ADD] = {"+", 4, 0},         [OPERATION_SUBTRACT] = {"-", 4, 0},
    [OPERATION_MULTIPLY] = {"*", 5, 0},    [OPERATION_DIVIDE] = {"/", 5, 0},
    [OPERATION_REMAINDER] = {"%", 5, 0},   [OPERATION_ROUND_UP] = {"round_up", 0, 2},
    [OPERATION_MIN] = {"min", 0, 2},       [OPERATION_MAX] = {"max", 0, 2},
    [OPERATION_FLOOR] = {"floor", 0, 1},   [OPERATION_SQRT] = {"sqrt", 0, 1},
    [OPERATION_RANDOM] = {"random", 0, 2},
};

static const struct {
    const char *name;
    int value;
} sampler_constants[] = {
    {"CLK_NORMALIZED_COORDS_FALSE", 0},
    {"CLK_NORMALIZED_COORDS_TRUE", OCL2C_NORMALIZED_COORDS},
    {"CLK_ADDRESS_NONE", OCL2C_ADDRESS_NONE},
    {"CLK_ADDRESS_CLAMP_TO_EDGE", OCL2C_ADDRESS_CLAMP_TO_EDGE},
    {"CLK_ADDRESS_CLAMP", OCL2C_ADDRESS_CLAMP},
    {"CLK_ADDRESS_REPEAT", OCL2C_ADDRESS_REPEAT},
    {"CLK_ADDRESS_MIRRORED_REPEAT", OCL2C_ADDRESS_MIRRORED_REPEAT},
    {"CLK_FILTER_NEAREST", OCL2C_FILTER_NEAREST},
    {"CLK_FILTER_LINEAR", OCL2C_FILTER_LINEAR},
};

static Expression *new_expression(Scanner *scanner, Expression expression)
{
    return memcpy(NEW(&scanner->session->arena, Expression), &expression, sizeof expression);
}

static Expression *literal(Scanner *scanner, Number number)
{
    return new_expression(scanner, (Expression){.operation = OPERATION_NUMBER, .number = number});
}

Number parse_number(Scanner *scanner)
{
    const char first = peek(scanner), *start = scanner->next;
    if (!isdigit((unsigned char)first) && !(first == '.' && isdigit((unsigned char)start[1])))
        unexpected(scanner, "a number");
    const bool is_hexadecimal = first == '0' && tolower((unsigned char)start[1]) == 'x';
    char *real_end = NULL, *integer_end = NULL;
    const double real = strtod(start, &real_end);
    errno = 0;
    const unsigned long long integer = strtoull(start, &integer_end, is_hexadecimal ? 16 : 10);
    const bool is_integer = integer_end == real_end || starts_with(integer_end, "..");
    if (is_integer ? errno == ERANGE : isinf(real))
        stop_at(scanner->session, scanner->place, "the number at '%.30s' is too large", start);
    if (is_integer && first == '0' && isdigit((unsigned char)start[1]))
        stop_at(scanner->session, scanner->place,
                "'%.*s' has a leading zero; write numbers in decimal, with no commas between thousands",
                (int)(integer_end - start), start);
    scanner->next = is_integer ? integer_end : real_end;
    if (tolower((unsigned char)*scanner->next) == (is_integer ? 'u' : 'f') && !isalpha((unsigned char)scanner->next[1]))
        scanner->next++;
    return is_integer ? integer_number(integer) : real_number(real);
}

static Expression *parse_call(Scanner *scanner, const char *name, Table *mentioned)
{
    Expression call = {.operation = OPERATION_ROUND_UP};
    if (strcmp(name, "size") == 0) {
        call = (Expression){.operation = OPERATION_SIZE, .name = require_name(scanner, "a buffer's name")};
        if (take(scanner, ","))
            call.operands[0] = parse_expression(scanner, mentioned);
    } else {
        while (strcmp(name, operations[call.operation].spelling) != 0)
            if (++call.operation > OPERATION_RANDOM)
                stop_at(scanner->session, scanner->place,
                        "there is no function '%s'; there are random, size, round_up, min, max, floor and sqrt", name);
        for (int i = 0; i < operations[call.operation].operands; i++) {
            if (i)
                require(scanner, ",");
            call.operands[i] = parse_expression(scanner, mentioned);
        }
    }
    require(scanner, ")");
    return new_expression(scanner, call);
}

static Expression *parse_word(Scanner *scanner, const char *name, Table *mentioned)
{
    if (take(scanner, "("))
        return parse_call(scanner, name, mentioned);
    if (strcmp(name, "random") == 0 || strcmp(name, "index") == 0)
        return new_expression(scanner, (Expression){.operation = name[0] == 'r' ? OPERATION_RANDOM : OPERATION_INDEX});
    if (strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0)
        return literal(scanner, real_number(name[0] == 'i' ? INFINITY : NAN));
    for (int i = 0; i < COUNT_OF(sampler_constants); i++)
        if (strcmp(name, sampler_constants[i].name) == 0)
            return literal(scanner, integer_number(sampler_constants[i].value));
    Expression *expression = new_expression(scanner, (Expression){.operation = OPERATION_NAME, .name = name});
    table_put(&scanner->session->arena, mentioned, name, expression);
    return expression;
}

static Expression *parse_operand(Scanner *scanner, Table *mentioned)
{
    descend(scanner);
    Expression *operand = NULL;
    const char *name = take_name(scanner);
    if (name) {
        operand = parse_word(scanner, name, mentioned);
    } else if (take(scanner, "-")) {
        /* A product, unlike a difference, gives -0.0. */
        Expression *minus_one = literal(scanner, integer_number(-1));
        operand = new_expression(scanner, (Expression){.operation = OPERATION_MULTIPLY,
                                                       .operands = {minus_one, parse_operand(scanner, mentioned)}});
    } else if (take(scanner, "(")) {
        operand = parse_expression(scanner, mentioned);
        require(scanner, ")");
    } else {
        operand = literal(scanner, parse_number(scanner));
    }
    scanner->depth--;
    return operand;
}

static Expression *parse_operators(Scanner *scanner, int least_precedence, Table *mentioned)
{
    Expression *left = parse_operand(scanner, mentioned);
    for (;;) {
        int operation = OPERATION_OR;
        while (operations[operation].precedence < least_precedence || !take(scanner, operations[operation].spelling))
            if (++operation > OPERATION_REMAINDER)
                return left;
        Expression *right = parse_operators(scanner, operations[operation].precedence + 1, mentioned);
        left = new_expression(scanner, (Expression){.operation = (Operation)operation, .operands = {left, right}});
    }
}

Expression *parse_expression(Scanner *scanner, Table *mentioned)
{
    return parse_operators(scanner, 1, mentioned);
}

/* SplitMix64. */
static uint64_t next_random(Cursor *cursor)
{
    uint64_t bits = cursor->random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static Wide integer_of(Number number, Cursor *cursor, Operation operation)
{
    if (!number.is_integer && !(fabs(number.real) <= 0x1p64 && number.real == floor(number.real)))
        stop_at(cursor->session, cursor->place, "'%s' needs whole numbers here, but has %g",
                operations[operation].spelling, number.real);
    return number.is_integer ? number.integer : (Wide)number.real;
}

static Number random_between(Number low, Number high, Cursor *cursor)
{
    if (cursor->scalar.kind != 'f') {
        const Wide first = integer_of(low, cursor, OPERATION_RANDOM);
        const Wide span = integer_of(high, cursor, OPERATION_RANDOM) - first;
        if (span <= 0 || span > (Wide)1 << 64)
            stop_at(cursor->session, cursor->place, "random(%g, %g) has no values to give", low.real, high.real);
        return integer_number(first + (Wide)((unsigned __int128)span * next_random(cursor) >> 64));
    }
    /* No more bits than the type holds, so that rounding never reaches 1. fma() rounds alike on every machine. */
    const int bits = cursor->scalar.bytes == 8 ? 53 : cursor->scalar.bytes == 4 ? 24 : 11;
    const double fraction = (double)(int64_t)(next_random(cursor) >> (64 - bits)) / (double)((int64_t)1 << bits);
    return real_number(fma(high.real - low.real, fraction, low.real));
}

static Number evaluate_random(const Expression *expression, Cursor *cursor)
{
    if (expression->operands[0]) {
        const Number low = evaluate(expression->operands[0], cursor);
        return random_between(low, evaluate(expression->operands[1], cursor), cursor);
    }
    if (cursor->scalar.kind == 'f')
        return random_between(real_number(0), real_number(1), cursor);
    return random_between(integer_number(least_integer(cursor->scalar)),
                          integer_number(greatest_integer(cursor->scalar) + 1), cursor);
}

static Wide apply_to_integers(Operation operation, Wide a, Wide b, Cursor *cursor)
{
    const bool divides =
        operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER || operation == OPERATION_ROUND_UP;
    const bool shifts = operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT;
    if (divides && b == 0)
        stop_at(cursor->session, cursor->place, "this divides by zero");
    if (shifts && (b < 0 || b > 64))
        stop_at(cursor->session, cursor->place, "a shift must be by 0 to 64 bits");
    if (operation == OPERATION_SHIFT_LEFT)
        return apply_to_integers(OPERATION_MULTIPLY, a, (Wide)1 << b, cursor);
    if (operation == OPERATION_MULTIPLY && fabs((double)a * (double)b) > 0x1p100)
        stop_at(cursor->session, cursor->place, "an integer here passes 2^100");
    switch (operation) {
    case OPERATION_OR: return a | b;
    case OPERATION_AND: return a & b;
    case OPERATION_SHIFT_RIGHT: return a >> b;
    case OPERATION_ADD: return a + b;
    case OPERATION_SUBTRACT: return a - b;
    case OPERATION_MULTIPLY: return a * b;
    case OPERATION_DIVIDE: return a / b;
    case OPERATION_REMAINDER: return a % b;
    case OPERATION_ROUND_UP: return (a + b - 1) / b * b;
    case OPERATION_MIN: return a < b ? a : b;
    default: return a > b ? a : b;
    }
}

static Number apply(Operation operation, Number a, Number b, Cursor *cursor)
{
    if (!a.is_integer || !b.is_integer) {
        switch (operation) {
        case OPERATION_ADD: return real_number(a.real + b.real);
        case OPERATION_SUBTRACT: return real_number(a.real - b.real);
        case OPERATION_MULTIPLY: return real_number(a.real * b.real);
        case OPERATION_DIVIDE: return real_number(a.real / b.real);
        case OPERATION_MIN: return real_number(fmin(a.real, b.real));
        case OPERATION_MAX: return real_number(fmax(a.real, b.real));
        default: break;
        }
    }
    const Wide left = integer_of(a, cursor, operation), right = integer_of(b, cursor, operation);
    const Number result = integer_number(apply_to_integers(operation, left, right, cursor));
    if (fabs(result.real) > 0x1p100)
        stop_at(cursor->session, cursor->place, "an integer here passes 2^100");
    return result;
}

Number evaluate(const Expression *expression, Cursor *cursor)
{
    const Operation operation = expression->operation;
    if (operation == OPERATION_NUMBER)
        return expression->number;
    if (operation == OPERATION_INDEX || operation == OPERATION_RANDOM) {
        if (!cursor->scalar.kind)
            stop_at(cursor->session, cursor->place, "'index' and 'random' fill arguments; a size cannot use them");
        return operation == OPERATION_INDEX ? integer_number(cursor->index) : evaluate_random(expression, cursor);
    }
    const Number first = evaluate(expression->operands[0], cursor);
    if (operation == OPERATION_SQRT)
        return real_number(sqrt(first.real));
    if (operation == OPERATION_FLOOR)
        return first.is_integer ? first : integer_number(integer_of(real_number(floor(first.real)), cursor, operation));
    return apply(operation, first, evaluate(expression->operands[1], cursor), cursor);
}

/* FNV-1a. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3U;
    return hash;
}
