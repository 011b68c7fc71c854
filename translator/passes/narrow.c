/* Does integer arithmetic in the narrowest type that gives the same result, so that more lanes fit a register.
 *
 * Needs:  regions, and the lane dimension.
 * Leaves: 32-bit operations for `size_t` values that fit; 16- and 8-bit ones in regions that work on such data.
 */
#include "analysis/range.h"
#include "analysis/strides.h"
#include "passes/passes.h"

enum { DEEPEST_TRUNCATION = 12 };

typedef struct Narrower {
    Work *work;
    Strides strides;
    int known_nodes;
    int *uses;          /* by node id */
    int bytes;          /* to narrow to */
    bool has_long_data; /* lanes will be 64 bits wide anyway */
} Narrower;

static Pattern pattern_of(const Narrower *narrower, const Node *node)
{
    return node->id < narrower->known_nodes || node->op == OP_CONSTANT ? stride_of(&narrower->strides, node).pattern
                                                                       : VARYING;
}

static bool shifts_by_less(const Node *node, int bits)
{
    return node->operands[1]->op == OP_CONSTANT && node->operands[1]->bits < (uint64_t)bits;
}

/* Whether the low bits of the result depend on the low bits of the operands alone. */
static bool keeps_to_low_bits(const Node *node, int bytes)
{
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_SELECT: return true;
    case OP_MUL: return bytes > 1;
    case OP_SHL: return bytes > 1 && shifts_by_less(node, 8 * bytes);
    default: return false;
    }
}

static Node *rebuild(Builder *builder, const Node *node, Scalar type, Node **operands)
{
    Node *narrow = build_pure(builder, node->op, node->type == BOOL ? BOOL : type, node->operand_count, operands);
    narrow->name = node->name;
    return narrow;
}

static Node *truncated(const Narrower *narrower, Builder *builder, Node *value, Scalar type, int depth)
{
    if (depth > DEEPEST_TRUNCATION || value->id >= narrower->known_nodes || narrower->uses[value->id] != 1 ||
        pattern_of(narrower, value) != VARYING || !keeps_to_low_bits(value, scalar_bytes(type)))
        return build_convert(builder, type, value);
    Node *operands[3];
    resolve_operands(value);
    for (int i = 0; i < value->operand_count; i++)
        operands[i] = value->operands[i]->type == BOOL
                          ? value->operands[i]
                          : truncated(narrower, builder, value->operands[i], type, depth + 1);
    return rebuild(builder, value, type, operands);
}

static Node *narrow_conversion(const Narrower *narrower, Builder *builder, const Node *node)
{
    Node *value = node->operands[0];
    if (is_float(node->type)) {
        bool is_slow = value->type == U32 || scalar_bytes(value->type) == 8;
        return is_slow && fits_in(builder->function, value, I32)
                   ? build_convert(builder, node->type, build_convert(builder, I32, value))
                   : NULL;
    }
    if (narrower->has_long_data || scalar_bytes(node->type) > narrower->bytes ||
        scalar_bytes(value->type) <= narrower->bytes)
        return NULL;
    Node *narrow = truncated(narrower, builder, value, integer_of(narrower->bytes, false), 0);
    return narrow->op == OP_CONVERT ? NULL : build_convert(builder, node->type, narrow);
}

/* Any uniform U64 past the other operand's range compares and divides like the largest I32. */
static bool can_clamp(const Narrower *narrower, const Node *node, int side)
{
    Range other = range_of(narrower->work->function, node->operands[!side]);
    bool divides = (node->op == OP_DIV || node->op == OP_REM) && side == 1;
    return narrower->bytes == 4 && (has_trait(node, COMPARES) || divides) && node->operands[side]->type == U64 &&
           pattern_of(narrower, node->operands[side]) == UNIFORM && other.low >= 0 && other.high < INT32_MAX;
}

static Node *narrow_by_range(const Narrower *narrower, Builder *builder, Node *node, Scalar type)
{
    const Function *function = builder->function;
    bool is_low = keeps_to_low_bits(node, narrower->bytes), divides = node->op == OP_DIV || node->op == OP_REM;
    bool is_ordered =
        has_trait(node, COMPARES) || node->op == OP_MIN || node->op == OP_MAX ||
        (narrower->bytes > 1 && node->op == OP_SHR && shifts_by_less(node, scalar_bits(type))) ||
        (narrower->bytes > 1 && divides && (!is_signed(node->type) || range_of(function, node->operands[1]).low > 0));
    if (is_low ? !fits_in(function, node, type) : !is_ordered)
        return NULL;
    for (int i = 0; i < node->operand_count && !is_low; i++)
        if (!fits_in(function, node->operands[i], type) && !can_clamp(narrower, node, i))
            return NULL;
    Node *operands[3];
    for (int i = 0; i < node->operand_count; i++) {
        Node *operand = node->operands[i];
        if (!is_low && !fits_in(function, operand, type))
            operand = build_binary(builder, OP_MIN, operand, build_integer(builder, U64, INT32_MAX));
        operands[i] =
            operand->type == BOOL ? operand : truncated(narrower, builder, operand, type, is_low ? 0 : INT32_MAX);
    }
    Node *wide = build_convert(builder, node->type, rebuild(builder, node, type, operands));
    if (wide->op == OP_CONVERT) { /* what is known of the result holds, however it was computed */
        wide->range = wide->operands[0]->range = range_of(function, node);
        wide->has_range = wide->operands[0]->has_range = is_low;
    }
    return wide;
}

static Node *narrow_node(const Narrower *narrower, Node *node)
{
    Builder builder = builder_before(narrower->work->arena, narrower->work->function, node);
    Scalar type = node->operands[node->operand_count - 1]->type;
    Pattern pattern = pattern_of(narrower, node);
    if (!is_integer(type) || pattern == UNIFORM)
        return NULL;
    if (node->op == OP_CONVERT)
        return narrow_conversion(narrower, &builder, node);
    bool divides = node->op == OP_DIV || node->op == OP_REM;
    if (scalar_bytes(type) <= narrower->bytes || (!divides && (pattern == LINEAR || narrower->has_long_data)))
        return NULL;
    Node *narrow = narrow_by_range(narrower, &builder, node, integer_of(narrower->bytes, narrower->bytes == 4));
    return narrow ? narrow
                  : narrow_by_range(narrower, &builder, node, integer_of(narrower->bytes, narrower->bytes != 4));
}

static bool works_on_small_data(const Narrower *narrower, const Node *region)
{
    FOR_EACH_NESTED (node, region->body) {
        bool is_data = node->op == OP_LOAD || node->op == OP_GET || is_float(node->type);
        if (is_data && pattern_of(narrower, node) == VARYING && scalar_bytes(node->type) > 2)
            return false;
        if (node->op == OP_STORE && scalar_bytes(node->operands[1]->type) > 2)
            return false;
        if (is_access(node) && pattern_of(narrower, node->operands[0]) == VARYING)
            return false;
    }
    return true;
}

static bool narrow_to(Work *work, int bytes)
{
    Function *function = work->function;
    Narrower narrower = {work,
                         find_lane_strides(work->scratch, function),
                         function->node_count,
                         NEW_ARRAY(work->scratch, int, function->node_count),
                         bytes,
                         false};
    NodeList candidates = {0};
    bool is_suited = false, changed = false;
    FOR_EACH_NESTED (node, &function->body) {
        if (node->op == OP_REGION)
            is_suited = bytes == 4 || works_on_small_data(&narrower, node);
        narrower.has_long_data |= (node->op == OP_GET || node->op == OP_LOAD) && is_integer(node->type) &&
                                  scalar_bytes(node->type) == 8 && pattern_of(&narrower, node) == VARYING;
        for (int i = 0; i < node->operand_count; i++)
            narrower.uses[node->operands[i]->id]++;
        if (is_suited && has_trait(node, PURE) && node->operand_count && node->op != OP_OFFSET &&
            node->op != OP_CALL_MATH)
            APPEND(work->scratch, candidates, node);
    }
    for (int i = 0; i < candidates.count; i++) {
        resolve_operands(candidates.items[i]);
        Node *narrow = narrow_node(&narrower, candidates.items[i]);
        if (narrow) {
            candidates.items[i]->name = NULL;
            replace_node(candidates.items[i], narrow);
        }
        changed |= narrow != NULL;
    }
    resolve_function(function);
    return changed;
}

bool narrow_integers(Work *work)
{
    bool changed = false;
    for (int bytes = 4; bytes >= 1; bytes /= 2) {
        if (narrow_to(work, bytes)) {
            clean_up(work);
            changed = true;
        }
    }
    return changed;
}
