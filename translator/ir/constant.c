#include "ir/constant.h"

#include <math.h>
#include <string.h>

uint64_t wrap_bits(Scalar type, uint64_t bits)
{
    if (type == BOOL)
        return bits & 1;
    int unused = 64 - scalar_bits(type);
    return is_signed(type) ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits << unused >> unused;
}

uint64_t float_bits(Scalar type, double value)
{
    union {
        double wide;
        float narrow;
        uint64_t bits;
    } pun = {.bits = 0};
    if (type == F32)
        pun.narrow = (float)value;
    else
        pun.wide = value;
    return pun.bits;
}

double float_value(const Node *constant)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } pun = {.bits = constant->bits};
    return constant->type == F32 ? pun.narrow : pun.wide;
}

static bool compare(Op op, bool less, bool equal, bool greater)
{
    switch (op) {
    case OP_EQ: return equal;
    case OP_NE: return !equal;
    case OP_LT: return less;
    case OP_LE: return less || equal;
    case OP_GT: return greater;
    default: return greater || equal;
    }
}

static bool fold_integers(Op op, Scalar type, uint64_t a, uint64_t b, uint64_t *bits)
{
    int width = scalar_bits(type), count = (int)(b & (uint64_t)(width - 1));
    __int128 left = is_signed(type) ? (int64_t)a : (__int128)a, right = is_signed(type) ? (int64_t)b : (__int128)b;
    uint64_t plain = a << (64 - width) >> (64 - width);
    if (op_info[op].traits & COMPARES) {
        *bits = compare(op, left < right, left == right, left > right);
        return true;
    }
    switch (op) {
    case OP_ADD: *bits = a + b; break;
    case OP_SUB: *bits = a - b; break;
    case OP_MUL: *bits = a * b; break;
    case OP_DIV: *bits = b ? (uint64_t)(left / right) : a; break;
    case OP_REM: *bits = b ? (uint64_t)(left % right) : 0; break;
    case OP_NEG: *bits = -a; break;
    case OP_MIN: *bits = left < right ? a : b; break;
    case OP_MAX: *bits = left > right ? a : b; break;
    case OP_AND: *bits = a & b; break;
    case OP_OR: *bits = a | b; break;
    case OP_XOR: *bits = a ^ b; break;
    case OP_NOT: *bits = ~a; break;
    case OP_SHL: *bits = a << count; break;
    case OP_SHR: *bits = (uint64_t)(left >> count); break;
    case OP_ROTATE: *bits = count ? plain << count | plain >> (width - count) : a; break;
    case OP_MUL_HI: *bits = (uint64_t)((unsigned __int128)left * (unsigned __int128)right >> width); break;
    case OP_CLZ: *bits = (uint64_t)(plain ? __builtin_clzll(plain) - (64 - width) : width); break;
    case OP_POPCOUNT: *bits = (uint64_t)__builtin_popcountll(plain); break;
    default: return false;
    }
    return true;
}

/* Rounding twice, to double and then to float, is harmless for these operations. */
static bool fold_floats(Op op, Scalar type, Node *const *operands, int operand_count, uint64_t *bits)
{
    double a = float_value(operands[0]), b = operand_count > 1 ? float_value(operands[1]) : 0, result = 0;
    double c = operand_count > 2 ? float_value(operands[2]) : 0;
    uint64_t sign = UINT64_C(1) << (scalar_bits(type) - 1);
    if (op_info[op].traits & COMPARES) {
        *bits = compare(op, a < b, a == b, a > b);
        return true;
    }
    switch (op) {
    case OP_NEG: *bits = operands[0]->bits ^ sign; return true;
    case OP_ABS: *bits = operands[0]->bits & ~sign; return true;
    case OP_ADD: result = a + b; break;
    case OP_SUB: result = a - b; break;
    case OP_MUL: result = a * b; break;
    case OP_DIV: result = a / b; break;
    case OP_MIN: result = a < b ? a : b; break;
    case OP_MAX: result = a > b ? a : b; break;
    case OP_MUL_ADD:
    case OP_FMA: result = type == F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c); break;
    case OP_SQRT: result = sqrt(a); break;
    case OP_FLOOR: result = floor(a); break;
    case OP_CEIL: result = ceil(a); break;
    case OP_TRUNC: result = trunc(a); break;
    case OP_RINT: result = rint(a); break;
    default: return false;
    }
    /* CPUs differ in the sign of a new NaN, and the output must not. */
    *bits = float_bits(type, isnan(result) ? NAN : result);
    return true;
}

static uint64_t convert(Scalar type, const Node *value)
{
    if (is_float(value->type)) {
        double number = float_value(value);
        if (is_float(type))
            return float_bits(type, number);
        if (number >= 0 && number < 0x1p64)
            return (uint64_t)number;
        return number >= -0x1p63 && number < 0 ? (uint64_t)(int64_t)number : 0;
    }
    if (type == F32)
        return float_bits(F32, is_signed(value->type) ? (float)(int64_t)value->bits : (float)value->bits);
    if (type == F64)
        return float_bits(F64, is_signed(value->type) ? (double)(int64_t)value->bits : (double)value->bits);
    return value->bits;
}

uint64_t half_bits(double number)
{
    uint64_t sign = signbit(number) ? 0x8000 : 0;
    if (!(fabs(number) < 65520))
        return sign | (isnan(number) ? 0x7e00 : 0x7c00);
    int exponent = fabs(number) < 0x1p-14 ? -14 : ilogb(number);
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)rint(ldexp(fabs(number), 10 - exponent)));
}

static double half_value(uint64_t bits)
{
    int field = bits >> 10 & 31, fraction = bits & 1023;
    double size = field == 31 ? fraction ? NAN : INFINITY : ldexp(field ? 1024 + fraction : 2 * fraction, field - 25);
    return bits & 0x8000 ? -size : size;
}

bool fold_constants(Op op, Scalar type, int operand_count, Node *const *operands, uint64_t *bits)
{
    if (operand_count == 0 || op == OP_OFFSET || op == OP_CALL_MATH)
        return false;
    for (int i = 0; i < operand_count; i++)
        if (operands[i]->op != OP_CONSTANT)
            return false;
    Scalar from = operands[0]->type;
    if (op == OP_SELECT)
        *bits = operands[operands[0]->bits ? 1 : 2]->bits;
    else if (op == OP_CONVERT)
        *bits = convert(type, operands[0]);
    else if (op == OP_TO_HALF)
        *bits = half_bits(float_value(operands[0]));
    else if (op == OP_FROM_HALF)
        *bits = float_bits(F32, half_value(operands[0]->bits));
    else if (op == OP_BITCAST)
        *bits = operands[0]->bits;
    else if (is_float(from))
        return fold_floats(op, from, operands, operand_count, bits);
    else
        return fold_integers(op, from, operands[0]->bits, operands[operand_count - 1]->bits, bits);
    return true;
}
