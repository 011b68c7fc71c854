#include "passes/algebra.h"

#include "analysis/memory.h"
#include "analysis/range.h"
#include "ir/constant.h"
#include "ir/edit.h"

#include <math.h>
#include <string.h>

static bool is_literal(const Node *node)
{
    return node->op == OP_CONSTANT;
}

static bool has_literal(const Node *node, Op op)
{
    return node->op == op && is_literal(node->operands[1]);
}

static Node *zero_like(Builder *builder, const Node *node)
{
    return is_vector(node) ? NULL : build_bits(builder, node->type, 0);
}

/* A truth value in a number: select(condition, constant, constant). */
static bool is_choice(const Node *node)
{
    return node->op == OP_SELECT && is_literal(node->operands[1]) && is_literal(node->operands[2]);
}

/* Whatever is computed from one choice and constants is a choice again. */
static Node *fold_choice(Builder *builder, const Node *node)
{
    Node *sides[2][3], *condition = NULL;
    uint64_t bits[2];
    for (int i = 0; i < node->operand_count; i++) {
        Node *operand = sides[0][i] = sides[1][i] = node->operands[i];
        if (is_choice(operand) && (!condition || condition == operand->operands[0])) {
            condition = operand->operands[0];
            sides[0][i] = operand->operands[1];
            sides[1][i] = operand->operands[2];
        }
    }
    for (int side = 0; side < 2; side++)
        if (!condition || !fold_constants(node->op, node->type, node->operand_count, sides[side], &bits[side]))
            return NULL;
    return build_select(builder, condition, build_bits(builder, node->type, bits[0]),
                        build_bits(builder, node->type, bits[1]));
}

static bool is_opposite(const Node *value, const Node *comparison)
{
    return has_trait(comparison, COMPARES) && value->op == opposite_comparison(comparison) &&
           value->operand_count == 2 && value->operands[0] == comparison->operands[0] &&
           value->operands[1] == comparison->operands[1];
}

/* C compares shorts and chars as ints, which keeps their order. */
static Node *before_promotion(Node *value, Scalar type)
{
    bool is_promoted = value->op == OP_CONVERT && value->type == I32 && value->operands[0]->type == type &&
                       is_integer(type) && scalar_bytes(type) < 4;
    return is_promoted ? value->operands[0] : value;
}

static Node *rewrite_select(Builder *builder, const Node *node)
{
    Node *condition = node->operands[0], *yes = node->operands[1], *no = node->operands[2];
    if (is_literal(condition))
        return condition->bits ? yes : no;
    if (yes == no || (is_literal(yes) && is_literal(no) && yes->bits == no->bits))
        return yes;
    if (condition->op == OP_NOT)
        return build_select(builder, condition->operands[0], no, yes);
    if (yes->op == OP_SELECT && yes->operands[0] == condition)
        return build_select(builder, condition, yes->operands[1], no);
    if (no->op == OP_SELECT && no->operands[0] == condition)
        return build_select(builder, condition, yes, no->operands[2]);
    /* Adding zero in the other lanes is cheaper than blending. */
    if (is_vector(node) && is_integer(node->type) && yes->op == OP_ADD && yes->operands[0] == no &&
        yes->operands[1]->op == OP_SPLAT) {
        Node *zero = build_like(builder, yes->operands[1], (Node *[]){build_bits(builder, node->type, 0)});
        zero->name = NULL;
        return build_binary(builder, OP_ADD, no, build_select(builder, condition, yes->operands[1], zero));
    }
    if (node->type == BOOL && !is_vector(node)) {
        if (is_constant(no, 0) || no == condition)
            return build_binary(builder, OP_AND, condition, yes);
        if (is_constant(yes, 1) || yes == condition)
            return build_binary(builder, OP_OR, condition, no);
        if (is_opposite(no, condition) || is_opposite(yes, condition))
            return is_opposite(no, condition) ? build_binary(builder, OP_OR, no, yes)
                                              : build_binary(builder, OP_AND, yes, no);
        if (is_literal(yes) || is_literal(no))
            return build_binary(builder, is_literal(yes) ? OP_AND : OP_OR, build_unary(builder, OP_NOT, condition),
                                is_literal(yes) ? no : yes);
    }
    if (!has_trait(condition, COMPARES) || condition->op == OP_EQ || condition->op == OP_NE)
        return NULL;
    Node *left = before_promotion(condition->operands[0], node->type),
         *right = before_promotion(condition->operands[1], node->type);
    bool is_less = condition->op == OP_LT || condition->op == OP_LE;
    bool is_strict = condition->op == OP_LT || condition->op == OP_GT;
    if (((yes != left || no != right) && (yes != right || no != left)) || (is_float(node->type) && !is_strict))
        return NULL;
    return build_binary(builder, is_less == (yes == left) ? OP_MIN : OP_MAX, yes, no);
}

static Op mirrored(Op op)
{
    static const Op mirror[OP_COUNT] = {[OP_LT] = OP_GT, [OP_LE] = OP_GE, [OP_GT] = OP_LT, [OP_GE] = OP_LE};
    return mirror[op] ? mirror[op] : op;
}

static Node *rewrite_not(Builder *builder, Node *operand)
{
    if (operand->op == OP_NOT)
        return operand->operands[0];
    if (!has_trait(operand, COMPARES) || is_vector(operand))
        return NULL;
    Op opposite = opposite_comparison(operand);
    return opposite ? build_binary(builder, opposite, operand->operands[0], operand->operands[1]) : NULL;
}

/* A comparison that the operands' ranges decide. C compilers warn about those. */
static Node *rewrite_comparison(Builder *builder, const Node *node)
{
    Node *left = node->operands[0], *right = node->operands[1];
    Op op = node->op;
    if (is_float(left->type) || is_vector(node))
        return NULL;
    if (left == right)
        return build_bits(builder, BOOL, op == OP_EQ || op == OP_LE || op == OP_GE);
    if (left->type == U64 && (is_constant(right, 0) || is_constant(right, -1))) {
        bool is_lowest = is_constant(right, 0);
        if (op == (is_lowest ? OP_LT : OP_GT) || op == (is_lowest ? OP_GE : OP_LE))
            return build_bits(builder, BOOL, op == OP_GE || op == OP_LE);
    }
    Range a = range_of(builder->function, left), b = range_of(builder->function, right);
    if (left->type == U64 && (a.low < 0 || b.low < 0))
        return NULL;
    bool less = a.low<b.high, greater = a.high> b.low, equal = a.low <= b.high && b.low <= a.high;
    bool holds_if_less = op == OP_NE || op == OP_LT || op == OP_LE;
    bool holds_if_greater = op == OP_NE || op == OP_GT || op == OP_GE;
    bool holds_if_equal = op == OP_EQ || op == OP_LE || op == OP_GE;
    bool may_hold = (less && holds_if_less) || (greater && holds_if_greater) || (equal && holds_if_equal);
    bool may_fail = (less && !holds_if_less) || (greater && !holds_if_greater) || (equal && !holds_if_equal);
    return may_hold && may_fail ? NULL : build_bits(builder, BOOL, may_hold);
}

/* `i += get_local_size(0)` widens `i` and cuts the sum back. Added in its own type, `i` keeps its stride. */
static Node *add_without_widening(Builder *builder, const Node *cut)
{
    const Node *sum = cut->operands[0];
    if (sum->op != OP_ADD || !is_integer(sum->type) || !is_integer(cut->type) || is_vector(cut) ||
        scalar_bytes(cut->type) != 4 || scalar_bytes(sum->type) != 8 || sum->operands[0]->op != OP_CONVERT)
        return NULL;
    Node *counter = sum->operands[0]->operands[0];
    if (counter->op != OP_GET || counter->type != cut->type)
        return NULL;
    return build_binary(builder, OP_ADD, counter, build_convert(builder, cut->type, sum->operands[1]));
}

static Node *rewrite_conversion(Builder *builder, const Node *node)
{
    Node *value = node->operands[0];
    if (value->type == node->type)
        return value;
    if (node->op == OP_BITCAST)
        return value->op == OP_BITCAST && (value->operands[0]->type == node->type || node->type != POINTER) &&
                       (value->operands[0]->type != POINTER || node->type == POINTER)
                   ? build_bitcast(builder, node->type, value->operands[0])
                   : NULL;
    if (value->type == BOOL)
        return build_select(builder, value, build_integer(builder, node->type, 1),
                            build_integer(builder, node->type, 0));
    const Node *negated = value->op == OP_NEG && is_integer(value->type) ? value->operands[0] : NULL;
    if (negated && negated->op == OP_CONVERT && negated->operands[0]->type == node->type && is_integer(node->type) &&
        scalar_bytes(node->type) == scalar_bytes(value->type))
        return build_unary(builder, OP_NEG, negated->operands[0]);
    if (value->op != OP_CONVERT || !is_integer(value->type) || !is_integer(value->operands[0]->type))
        return add_without_widening(builder, node);
    bool only_truncates = is_integer(node->type) && scalar_bytes(node->type) <= scalar_bytes(value->type);
    /* An id stays a 32-bit number on its way to a float. */
    bool narrows = scalar_bytes(value->type) < scalar_bytes(value->operands[0]->type);
    if (narrows && !only_truncates && !is_signed(value->type) && scalar_bytes(value->operands[0]->type) == 4) {
        Node *word = value->operands[0],
             *ones = build_bits(builder, word->type, (UINT64_C(1) << scalar_bits(value->type)) - 1);
        if (is_vector(node)) {
            ones = build_node(builder, OP_SPLAT, ones->type, 1, &ones);
            ones->width = node->width;
        }
        return build_convert(builder, node->type, build_binary(builder, OP_AND, word, ones));
    }
    if (only_truncates || (!narrows && is_integer(node->type) && provably_exact(builder->function, value))) {
        if (!narrows)
            inherit_name(value->operands[0], value->name);
        return build_convert(builder, node->type, value->operands[0]);
    }
    return NULL;
}

static Node *rewrite_float(Builder *builder, const Node *node, bool relaxed_math)
{
    Node *left = node->operands[0], *right = node->operands[1];
    if (node->op == OP_MUL_ADD && is_literal(right) && float_value(right) == 1)
        return build_binary(builder, OP_ADD, left, node->operands[2]);
    if (node->op == OP_MUL_ADD && is_literal(left) && float_value(left) == 1)
        return build_binary(builder, OP_ADD, right, node->operands[2]);
    if (!is_literal(right))
        return NULL;
    double number = float_value(right);
    int exponent = 0;
    if ((node->op == OP_MUL || node->op == OP_DIV) && number == 1)
        return left;
    if (node->op == OP_DIV && (fabs(frexp(number, &exponent)) == 0.5 || relaxed_math) && fabs(number) > 0x1p-100 &&
        fabs(number) < 0x1p100)
        return build_binary(builder, OP_MUL, left, build_float(builder, node->type, 1 / number));
    return NULL;
}

static const Node *query_under(const Node *node, Query query)
{
    while (node->op == OP_CONVERT && is_integer(node->type) && scalar_bytes(node->type) >= 4)
        node = node->operands[0];
    return node->op == OP_QUERY && node->query == query ? node : NULL;
}

static bool is_group_size(const Function *function, const Node *product, const Node *factor, int dimension)
{
    const Node *size = query_under(factor, QUERY_ENQUEUED_SIZE);
    uint64_t known = function->required_size[dimension];
    if (product->op == OP_SHL)
        return factor == product->operands[1] && is_literal(factor) && factor->bits < 31 &&
               UINT64_C(1) << factor->bits == known;
    return size ? size->index == dimension : known && is_constant(factor, (int64_t)known);
}

/* CUDA's `group * size + local` is a global id, and a kernel that knows no more of its group can have any shape. */
static Node *rewrite_global_index(Builder *builder, const Node *node)
{
    for (int order = 0; order < 4; order++) {
        const Node *product = node->operands[order & 1];
        const Node *local = query_under(node->operands[!(order & 1)], QUERY_LOCAL_ID);
        if (!local || (product->op != OP_MUL && product->op != OP_SHL))
            continue;
        const Node *group = query_under(product->operands[order >> 1], QUERY_GROUP_ID);
        bool is_truncated = scalar_bytes(node->type) == 8 && group && group != product->operands[order >> 1];
        if (group && !is_truncated && group->index == local->index &&
            is_group_size(builder->function, product, product->operands[!(order >> 1)], local->index))
            return build_convert(builder, node->type, build_query(builder, QUERY_GLOBAL_INDEX, local->index));
    }
    return NULL;
}

static Node *rewrite_with_literal(Builder *builder, const Node *node, Node *left, Node *right)
{
    Op op = node->op;
    bool is_shift = op == OP_SHL || op == OP_SHR || op == OP_ROTATE;
    if (is_shift && right->bits >= (uint64_t)scalar_bits(node->type))
        return build_binary(builder, op, left,
                            build_bits(builder, node->type, right->bits % (uint64_t)scalar_bits(node->type)));
    if (is_constant(right, 0) && (op == OP_MUL || op == OP_AND))
        return right;
    if (is_constant(right, 0) && (is_shift || op == OP_ADD || op == OP_SUB || op == OP_OR || op == OP_XOR))
        return left;
    if (is_constant(right, -1) && (op == OP_AND || op == OP_OR || op == OP_XOR))
        return op == OP_XOR ? build_unary(builder, OP_NOT, left) : op == OP_AND ? left : right;
    if (op == OP_AND && (right->bits & (right->bits + 1)) == 0) {
        Range range = range_of(builder->function, left);
        if (range.low >= 0 && (uint64_t)range.high <= right->bits)
            return left;
    }
    if (is_constant(right, 1) && (op == OP_MUL || op == OP_DIV))
        return left;
    if ((op == OP_DIV || op == OP_REM) && __builtin_popcountll(right->bits) == 1 && (int64_t)right->bits > 0 &&
        (!is_signed(node->type) || range_of(builder->function, left).low >= 0))
        return op == OP_REM
                   ? build_binary(builder, OP_AND, left, build_bits(builder, node->type, right->bits - 1))
                   : build_binary(builder, OP_SHR, left, build_bits(builder, node->type, __builtin_ctzll(right->bits)));
    if (op == OP_ADD && has_literal(left, OP_ADD) && !left->name) {
        Node *total = build_binary(builder, OP_ADD, left->operands[1], right);
        Node *sum = build_binary(builder, OP_ADD, left->operands[0], total);
        sum->never_overflows =
            node->never_overflows && left->never_overflows &&
            (__int128)(int64_t)left->operands[1]->bits + (int64_t)right->bits == (int64_t)total->bits;
        sum->is_speculative = node->is_speculative || left->is_speculative;
        return sum;
    }
    return NULL;
}

static Node *rewrite_integer(Builder *builder, const Node *node)
{
    Node *left = node->operands[0], *right = node->operands[1];
    Op op = node->op;
    if (left == right && (op == OP_AND || op == OP_OR || op == OP_MIN || op == OP_MAX))
        return left;
    if (left == right && (op == OP_SUB || op == OP_XOR))
        return zero_like(builder, node);
    if ((op == OP_MIN || op == OP_MAX) && fits_in(builder->function, left, I64) &&
        fits_in(builder->function, right, I64)) {
        Range a = range_of(builder->function, left), b = range_of(builder->function, right);
        if (a.high <= b.low || b.high <= a.low)
            return (a.high <= b.low) == (op == OP_MIN) ? left : right;
    }
    if (is_literal(right))
        return rewrite_with_literal(builder, node, left, right);
    if (op == OP_SUB && is_constant(left, 0) && right->op != OP_SUB) {
        Node *negated = build_unary(builder, OP_NEG, right);
        negated->never_overflows = node->never_overflows;
        negated->is_speculative = node->is_speculative;
        return negated;
    }
    if (op == OP_SUB && is_constant(left, 0)) {
        Node *difference = build_like(builder, right, (Node *[]){right->operands[1], right->operands[0]});
        difference->never_overflows &= node->never_overflows;
        difference->is_speculative |= node->is_speculative;
        difference->name = NULL;
        return difference;
    }
    /* The lanes that stay in a loop: running & ~(running & leaves). */
    if (op == OP_AND && right->op == OP_NOT && right->operands[0]->op == OP_AND &&
        right->operands[0]->operands[0] == left)
        return build_binary(builder, OP_AND, left, build_unary(builder, OP_NOT, right->operands[0]->operands[1]));
    if (op == OP_AND && left->op == OP_AND && left->operands[1] == right)
        return left;
    if (op == OP_AND && right->op == OP_AND && right->operands[0] == left)
        return right;
    if (op == OP_AND && left->op == OP_SPLAT && is_constant(left->operands[0], -1))
        return right;
    if (op == OP_AND && right->op == OP_SPLAT && is_constant(right->operands[0], -1))
        return left;
    if (op == OP_AND && node->type == BOOL && left->op == OP_AND && left->operands[0] == right)
        return left;
    /* Truth values joined by & or |. */
    if ((op == OP_AND || op == OP_OR) && is_choice(left) && is_choice(right) &&
        left->operands[1] == right->operands[1] && is_constant(left->operands[2], 0) &&
        is_constant(right->operands[2], 0))
        return build_select(builder, build_binary(builder, op, left->operands[0], right->operands[0]),
                            left->operands[1], left->operands[2]);
    return op == OP_ADD ? rewrite_global_index(builder, node) : NULL;
}

/* A constant offset counts bytes and comes last, so that neighbouring accesses share the rest. */
static Node *rewrite_offset(Builder *builder, const Node *node)
{
    Node *pointer = node->operands[0], *index = node->operands[1];
    /* A named pointer stays for the reader's sake, but a chain of them would make every address slow to take apart. */
    bool follows_constant =
        has_literal(pointer, OP_OFFSET) && (!pointer->name || has_literal(pointer->operands[0], OP_OFFSET));
    if (is_literal(index) && (index->bits == 0 || node->scale != 1 || index->type != I64 || follows_constant)) {
        uint64_t bytes = index->bits * (uint64_t)node->scale + (follows_constant ? pointer->operands[1]->bits : 0);
        return build_byte_offset(builder, follows_constant ? pointer->operands[0] : pointer, (int64_t)bytes);
    }
    if (!is_literal(index) && follows_constant)
        return build_offset(builder, build_offset(builder, pointer->operands[0], index, node->scale),
                            pointer->operands[1], 1);
    if (index->op == OP_CONVERT && is_integer(index->operands[0]->type) && scalar_bytes(index->type) == 8 &&
        (scalar_bytes(index->operands[0]->type) < 8 || index->type == U64)) {
        inherit_name(index->operands[0], index->name);
        return build_offset(builder, pointer, index->operands[0], node->scale);
    }
    return NULL;
}

static Node *rewrite_load(Builder *builder, const Node *load)
{
    const Object *table = accessed_constant(load);
    if (!table || table->relocations.count || load->type == POINTER)
        return NULL;
    int64_t offset = 0;
    uint64_t bits = 0;
    if (!constant_offset(load->operands[0], &offset) || offset < 0 ||
        offset > table->type->bytes - scalar_bytes(load->type))
        return NULL;
    if (table->initial)
        memcpy(&bits, table->initial + offset, (size_t)scalar_bytes(load->type));
    return build_bits(builder, load->type, bits);
}

static Node *rewrite_call(Builder *builder, const Node *call)
{
    bool is_power = call->callee->is_library && call->operand_count == 2 && is_literal(call->operands[1]) &&
                    (strcmp(call->callee->name, "pow") == 0 || strcmp(call->callee->name, "pown") == 0);
    if (!is_power)
        return NULL;
    Node *base = call->operands[0], *power = NULL;
    double exponent =
        is_float(call->operands[1]->type) ? float_value(call->operands[1]) : (double)(int64_t)call->operands[1]->bits;
    for (int i = 1; i <= exponent && exponent <= 4 && exponent == floor(exponent); i++)
        power = power ? build_binary(builder, OP_MUL, power, base) : base;
    return power;
}

Node *rewrite_node(Builder *builder, Node *node, bool relaxed_math)
{
    uint64_t bits = 0;
    if (node->op == OP_LOAD || node->op == OP_CALL)
        return node->op == OP_LOAD ? rewrite_load(builder, node) : rewrite_call(builder, node);
    if (!has_trait(node, PURE) || node->operand_count == 0 || node->op == OP_CALL_MATH || node->op > OP_REGION)
        return NULL;
    if (fold_constants(node->op, node->type, node->operand_count, node->operands, &bits))
        return build_bits(builder, node->type, bits);
    if (has_trait(node, COMMUTES | COMPARES) && is_literal(node->operands[0])) {
        node->op = mirrored(node->op);
        Node *literal = node->operands[0];
        node->operands[0] = node->operands[1];
        node->operands[1] = literal;
    }
    Node *choice = node->op == OP_SELECT ? NULL : fold_choice(builder, node);
    if (choice)
        return choice;
    switch (node->op) {
    case OP_SELECT: return rewrite_select(builder, node);
    case OP_NOT: return rewrite_not(builder, node->operands[0]);
    case OP_NEG: return node->operands[0]->op == OP_NEG ? node->operands[0]->operands[0] : NULL;
    case OP_CONVERT:
    case OP_BITCAST: return rewrite_conversion(builder, node);
    case OP_OFFSET: return rewrite_offset(builder, node);
    default: break;
    }
    if (has_trait(node, COMPARES))
        return rewrite_comparison(builder, node);
    if (node->operand_count < 2)
        return NULL;
    return is_float(node->type) ? rewrite_float(builder, node, relaxed_math) : rewrite_integer(builder, node);
}
