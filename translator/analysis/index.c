#include "analysis/index.h"

#include "analysis/range.h"
#include "ir/edit.h"

#include <stdlib.h>

enum {
    MOST_DEPTH = 7, /* shared values would make an unbounded walk exponential */
    NEVER = 16,     /* bytes that no integer has */
};

typedef struct Parser {
    const Function *function; /* NULL: what cannot wrap gets no special treatment */
    int wrapping_bytes;       /* operations of this size and above come apart even if they may wrap */
    Index index;
} Parser;

static bool is_modest(__int128 number)
{
    return number > -(INT64_C(1) << 40) && number < INT64_C(1) << 40;
}

Term take_term(Index *index, int place)
{
    Term term = index->terms[place];
    index->count--;
    for (int i = place; i < index->count; i++)
        index->terms[i] = index->terms[i + 1];
    return term;
}

static void add_term(Index *index, Node *value, int64_t factor)
{
    for (int i = 0; i < index->count; i++) {
        if (index->terms[i].value != value)
            continue;
        index->terms[i].factor += factor;
        if (index->terms[i].factor == 0)
            take_term(index, i);
        return;
    }
    if (index->count == MOST_TERMS)
        index->is_valid = false;
    else if (factor)
        index->terms[index->count++] = (Term){value, factor};
}

static bool comes_apart(const Parser *parser, Node *value)
{
    bool by_constant = value->operand_count == 2 && value->operands[1]->op == OP_CONSTANT;
    bool is_linear = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_NEG ||
                     (value->op == OP_MUL && by_constant) ||
                     (value->op == OP_SHL && by_constant && value->operands[1]->bits < 31 &&
                      (int)value->operands[1]->bits < scalar_bits(value->type)) ||
                     (value->op == OP_CONVERT && is_integer(value->operands[0]->type));
    return is_linear && is_integer(value->type) &&
           (scalar_bytes(value->type) >= parser->wrapping_bytes ||
            (parser->function && is_exact(parser->function, value)));
}

static void add_scaled(Parser *parser, Node *value, __int128 factor, int depth)
{
    Index *index = &parser->index;
    resolve_operands(value);
    if (!is_modest(factor)) {
        index->is_valid = false;
    } else if (value->op == OP_CONSTANT) {
        __int128 constant = index->constant + factor * (int64_t)value->bits;
        bool is_misread = !index->base && parser->wrapping_bytes == NEVER && value->type == U64 && value->bits >> 63;
        index->is_valid &= is_modest(constant) && !is_misread;
        index->constant = index->is_valid ? (int64_t)constant : 0;
    } else if (depth == MOST_DEPTH || !comes_apart(parser, value)) {
        add_term(index, value, (int64_t)factor);
    } else if (value->op == OP_MUL || value->op == OP_SHL) {
        int64_t by = (int64_t)value->operands[1]->bits;
        add_scaled(parser, value->operands[0], factor * (value->op == OP_MUL ? by : INT64_C(1) << by), depth + 1);
    } else {
        add_scaled(parser, value->operands[0], value->op == OP_NEG ? -factor : factor, depth + 1);
        if (value->operand_count == 2)
            add_scaled(parser, value->operands[1], value->op == OP_SUB ? -factor : factor, depth + 1);
    }
}

Node *root_of(Node *pointer)
{
    for (; pointer->op == OP_OFFSET; pointer = pointer->operands[0])
        resolve_operands(pointer);
    return pointer;
}

static void add_offsets(Parser *parser, Node *pointer)
{
    if (pointer->op != OP_OFFSET)
        return;
    add_offsets(parser, pointer->operands[0]);
    if (parser->index.is_valid)
        add_scaled(parser, pointer->operands[1], pointer->scale, 0);
}

static Index parse(const Function *function, Node *value, int wrapping_bytes)
{
    Parser parser = {function, wrapping_bytes, {.base = value->type == POINTER ? root_of(value) : NULL}};
    parser.index.is_valid = true;
    if (parser.index.base)
        add_offsets(&parser, value);
    else
        add_scaled(&parser, value, 1, 0);
    return parser.index;
}

Index exact_index(const Function *function, Node *integer)
{
    return parse(function, integer, NEVER);
}

Index modular_index(const Function *function, Node *value, int bytes)
{
    return parse(function, value, bytes);
}

Index address_index(const Function *function, Node *pointer)
{
    return parse(function, pointer, 8);
}

Index coarse_index(Node *pointer, bool splits_longs)
{
    return parse(NULL, pointer, splits_longs ? 8 : NEVER);
}

bool constant_offset(Node *pointer, int64_t *offset)
{
    Index index = coarse_index(pointer, false);
    *offset = index.constant;
    return index.is_valid && index.count == 0;
}

static bool same_base(const Node *a, const Node *b)
{
    return a == b || (a && b && a->op == OP_ADDRESS && b->op == OP_ADDRESS && a->object == b->object);
}

bool same_terms(const Index *a, const Index *b)
{
    bool is_same = a->is_valid && b->is_valid && same_base(a->base, b->base) && a->count == b->count;
    for (int i = 0; i < a->count && is_same; i++)
        is_same = factor_of(b, a->terms[i].value) == a->terms[i].factor;
    return is_same;
}

int64_t factor_of(const Index *index, const Node *value)
{
    for (int i = 0; i < index->count; i++)
        if (index->terms[i].value == value)
            return index->terms[i].factor;
    return 0;
}

int64_t grain_of(const Index *index)
{
    int64_t grain = 0;
    for (int i = 0; i < index->count; i++) {
        for (int64_t factor = llabs(index->terms[i].factor); factor;) {
            int64_t rest = grain % factor;
            grain = factor;
            factor = rest;
        }
    }
    return grain;
}

Node *build_index(Builder *builder, const Index *index, Scalar type, int64_t unit, bool is_exact)
{
    Node *(*build)(Builder *, Op, Node *, Node *) = is_exact ? build_exact : build_binary;
    Node *total = build_integer(builder, type, 0);
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int i = 0; i < index->count; i++) {
            int64_t factor = sign * index->terms[i].factor / unit;
            if (factor < 0)
                continue;
            Node *term = build(builder, OP_MUL, build_convert(builder, type, index->terms[i].value),
                               build_integer(builder, type, factor));
            total = build(builder, sign > 0 ? OP_ADD : OP_SUB, total, term);
        }
    }
    return build(builder, OP_ADD, total, build_integer(builder, type, index->constant / unit));
}
