#include "analysis/range.h"

#include "ir/constant.h"
#include "ir/edit.h"

#include <math.h>
#include <ocl2c/kernel.h>

typedef struct Interval {
    __int128 low, high;
} Interval;

static const Interval unknown = {-((__int128)1 << 100), (__int128)1 << 100};

static __int128 least(__int128 a, __int128 b)
{
    return a < b ? a : b;
}

static __int128 most(__int128 a, __int128 b)
{
    return a > b ? a : b;
}

Range range_of_type(Scalar type)
{
    if (type == BOOL)
        return (Range){0, 1};
    if (scalar_bytes(type) == 8 || !is_integer(type))
        return (Range){INT64_MIN, INT64_MAX};
    int64_t count = INT64_C(1) << scalar_bits(type);
    return is_signed(type) ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1};
}

static bool holds(Scalar type, Interval interval)
{
    Range range = range_of_type(type);
    return interval.low >= (type == U64 ? 0 : range.low) && interval.high <= range.high;
}

static Interval interval_of(const Function *function, Node *node)
{
    Range range = range_of(function, node);
    return node->type == U64 && range.low < 0 ? (Interval){0, UINT64_MAX} : (Interval){range.low, range.high};
}

static Interval query_interval(const Function *function, const Node *node)
{
    __int128 ids = function->assumptions & OCL2C_ASSUMES_SMALL_IDS ? INT32_MAX : INT64_C(1) << 60;
    __int128 groups = function->assumptions & OCL2C_ASSUMES_FEW_GROUPS ? 1 << 21 : ids;
    __int128 items = function->sees_groups ? OCL2C_MAX_GROUP_ITEMS : ids;
    if (function->sees_groups && node->query <= QUERY_GROUP_FIRST && function->required_size[node->index])
        items = function->required_size[node->index];
    switch (node->query) {
    case QUERY_GLOBAL_ID:
    case QUERY_GLOBAL_INDEX:
    case QUERY_GLOBAL_OFFSET:
    case QUERY_GROUP_FIRST: return (Interval){0, ids - 1};
    case QUERY_GLOBAL_SIZE: return (Interval){1, ids};
    case QUERY_GROUP_ID: return (Interval){0, groups - 1};
    case QUERY_GROUP_COUNT: return (Interval){1, groups};
    case QUERY_LOCAL_ID: return (Interval){0, items - 1};
    case QUERY_LOCAL_SIZE:
    case QUERY_ENQUEUED_SIZE: return (Interval){1, items};
    case QUERY_GANG_SLOT:
    case QUERY_GANG_SLOTS: return (Interval){0, OCL2C_MAX_GANG_ITEMS};
    default: return unknown;
    }
}

static Interval product(Interval a, Interval b)
{
    if (a.high > INT64_MAX || b.high > INT64_MAX)
        return unknown;
    __int128 p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (Interval){least(least(p, q), least(r, s)), most(most(p, q), most(r, s))};
}

static Interval binary_interval(const Node *node, Interval a, Interval b)
{
    bool is_count = b.low == b.high && b.low >= 0 && b.low < scalar_bits(node->type);
    __int128 ones = 0;
    while (ones < most(a.high, b.high))
        ones = 2 * ones + 1;
    switch (node->op) {
    case OP_ADD: return (Interval){a.low + b.low, a.high + b.high};
    case OP_SUB: return (Interval){a.low - b.high, a.high - b.low};
    case OP_MUL: return product(a, b);
    case OP_MIN: return (Interval){least(a.low, b.low), least(a.high, b.high)};
    case OP_MAX: {
        bool is_magnitude = node->operands[1]->op == OP_NEG && node->operands[1]->operands[0] == node->operands[0] &&
                            is_signed(node->type) && a.low > range_of_type(node->type).low;
        return (Interval){is_magnitude ? 0 : most(a.low, b.low), most(a.high, b.high)};
    }
    case OP_DIV: return b.low > 0 ? (Interval){least(a.low / b.low, 0), most(a.high / b.low, 0)} : unknown;
    case OP_REM:
        return b.low > 0 ? (Interval){a.low < 0 ? 1 - b.high : 0, least(most(a.high, 0), b.high - 1)} : unknown;
    case OP_SHL: return is_count ? product(a, (Interval){(__int128)1 << b.low, (__int128)1 << b.low}) : unknown;
    case OP_SHR:
        return is_count ? (Interval){a.low >> b.low, a.high >> b.low} : (Interval){least(a.low, 0), most(a.high, 0)};
    case OP_AND:
        if (a.low < 0 && b.low < 0)
            return unknown;
        return (Interval){0, least(a.low < 0 ? unknown.high : a.high, b.low < 0 ? unknown.high : b.high)};
    case OP_OR:
    case OP_XOR: return a.low >= 0 && b.low >= 0 ? (Interval){0, ones} : unknown;
    default: return unknown;
    }
}

/* Bounds on a float that is no NaN; NaN where there are none. */
typedef struct Extent {
    double low, high;
} Extent;

static bool is_subnormal(Scalar type, double number)
{
    return (type == F32 ? fpclassify((float)number) : fpclassify(number)) == FP_SUBNORMAL;
}

/* Rounding keeps the order of numbers, so the rounded bounds hold. A subnormal result may be flushed to zero. */
static Extent rounded(Scalar type, double low, double high)
{
    Extent extent = type == F32 ? (Extent){(float)low, (float)high} : (Extent){low, high};
    if (extent.low > 0 && is_subnormal(type, extent.low))
        extent.low = 0;
    if (extent.high < 0 && is_subnormal(type, extent.high))
        extent.high = 0;
    return extent;
}

/* Enough to see through `(int)(clamp(x, 0, 1) * size)`. */
static Extent extent_of(const Node *node, int depth)
{
    const Node *right = node->operand_count == 2 ? node->operands[1] : NULL;
    if (depth == 0 || !right || right->op != OP_CONSTANT || right->type != node->type ||
        !isfinite(float_value(right)) || is_subnormal(node->type, float_value(right)))
        return (Extent){NAN, NAN};
    Extent left = extent_of(node->operands[0], depth - 1);
    double number = float_value(right);
    switch (node->op) {
    case OP_MAX: return (Extent){fmax(left.low, number), isnan(left.high) ? INFINITY : fmax(left.high, number)};
    case OP_MIN: return (Extent){isnan(left.low) ? -INFINITY : fmin(left.low, number), fmin(left.high, number)};
    case OP_ADD: return rounded(node->type, left.low + number, left.high + number);
    case OP_MUL: return number > 0 ? rounded(node->type, left.low * number, left.high * number) : (Extent){NAN, NAN};
    default: return (Extent){NAN, NAN};
    }
}

static Interval truncated_interval(const Node *value)
{
    Extent extent = extent_of(value, 4);
    bool is_modest = extent.low > -0x1p31 && extent.high < 0x1p31;
    return is_modest ? (Interval){(int)extent.low, (int)extent.high} : unknown;
}

/* The result before it wraps. */
static Interval mathematical_interval(const Function *function, Node *node)
{
    if (node->op == OP_CONSTANT) {
        __int128 value = is_signed(node->type) ? (int64_t)node->bits : (__int128)node->bits;
        return (Interval){value, value};
    }
    if (node->op == OP_QUERY)
        return query_interval(function, node);
    if (node->op == OP_CONVERT && is_float(node->operands[0]->type) && !is_vector(node))
        return truncated_interval(node->operands[0]);
    if (node->op == OP_LANE_COUNT)
        return (Interval){2, 64};
    if (!has_trait(node, PURE) || node->operand_count == 0 || node->op == OP_CALL_MATH || is_vector(node) ||
        is_vector(node->operands[0]) || is_float(node->operands[0]->type) || node->operands[0]->type == POINTER)
        return unknown;
    resolve_operands(node);
    Interval last = interval_of(function, node->operands[node->operand_count - 1]);
    switch (node->op) {
    case OP_CONVERT: return last;
    case OP_NEG: return (Interval){-last.high, -last.low};
    case OP_CLZ:
    case OP_POPCOUNT: return (Interval){0, scalar_bits(node->type)};
    case OP_SELECT: {
        Interval other = interval_of(function, node->operands[1]);
        return (Interval){least(last.low, other.low), most(last.high, other.high)};
    }
    default:
        return node->operand_count == 2 ? binary_interval(node, interval_of(function, node->operands[0]), last)
                                        : unknown;
    }
}

/* Ranges don't lean on never_overflows: a kernel that overflows anyway gets the wrapped value. */
Range range_of(const Function *function, Node *node)
{
    if (!node->has_range) {
        Interval interval = is_integer(node->type) ? mathematical_interval(function, node) : unknown;
        node->range = holds(node->type, interval) ? (Range){(int64_t)interval.low, (int64_t)interval.high}
                                                  : range_of_type(node->type);
        node->has_range = true;
    }
    return node->range;
}

bool fits_in(const Function *function, Node *node, Scalar type)
{
    return is_integer(node->type) && holds(type, interval_of(function, node));
}

bool provably_exact(const Function *function, Node *node)
{
    return is_integer(node->type) && holds(node->type, mathematical_interval(function, node));
}

bool is_exact(const Function *function, Node *node)
{
    return (node->never_overflows && is_signed(node->type)) || provably_exact(function, node);
}
