/* Arithmetic on scalars and vectors, against plain C in wider types. */
#include "testing.h"

#define WIDE(x) ((__int128_t)(x))
#define UNSIGNED(T, x) ((__uint128_t)(x) & (UINT64_MAX >> (64 - OCL2C_BITS(T))))
#define COUNT(T, x) (int)(UNSIGNED(T, x) % OCL2C_BITS(T))

/* `expected` and `is_defined` are expressions of one lane's x, y and z. */
#define OPERATION(op, T, operands, is_defined, expected) \
    OCL2C_DEFINE(op, T, v) \
    OCL2C_DEFINE_SCALAR(op, T) \
    TEST(T##_##op) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            RANDOM(T, b); \
            RANDOM(T, c); \
            T##v result = T##v_##op(operands(a, b, c)); \
            FOR_LANES (lane) { \
                __attribute__((unused)) T x = a[lane], y = b[lane], z = c[lane]; \
                volatile T scalar = T##_##op(operands(x, y, z)); \
                if (is_defined) \
                    EXPECT(SAME(T, scalar, expected) && SAME(T, result[lane], scalar)); \
            } \
        } \
    }
#define ONE(a, b, c) a
#define TWO(a, b, c) a, b
#define THREE(a, b, c) a, b, c

/* The second operand is one scalar, known at run time or, in `constant`, at compile time. */
#define OPERATION_BY(op, T, is_defined, expected) \
    OCL2C_DEFINE(op, T, v) \
    TEST(T##_##op) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            RANDOM(T, b); \
            T operands[] = {b[0], 7, 16}; \
            T##v results[] = {T##v_##op(a, b[0]), T##v_##op(a, 7), T##v_##op(a, 16)}; \
            FOR_LANES (lane) { \
                T x = a[lane], y = operands[round % 3]; \
                if (is_defined) \
                    EXPECT(results[round % 3][lane] == (T)(expected)); \
            } \
        } \
    }

__attribute__((noinline)) static int count_bits(__uint128_t bits, bool only_ones)
{
    int count = 0;
    for (; bits; bits >>= 1)
        count += !only_ones || (bits & 1);
    return count;
}

#define ROTATED(T, x, count) (UNSIGNED(T, x) << (count) | UNSIGNED(T, x) >> (OCL2C_BITS(T) - (count)))

#define INTEGER_TESTS(T) \
    OPERATION(add, T, TWO, true, WIDE(x) + y) \
    OPERATION(sub, T, TWO, true, WIDE(x) - y) \
    OPERATION(mul, T, TWO, true, UNSIGNED(T, x) * UNSIGNED(T, y)) \
    OPERATION(neg, T, ONE, true, -WIDE(x)) \
    OPERATION(div, T, TWO, y != 0, WIDE(x) / y) \
    OPERATION(rem, T, TWO, y != 0, WIDE(x) % y) \
    OPERATION(min, T, TWO, true, x < y ? x : y) \
    OPERATION(max, T, TWO, true, x > y ? x : y) \
    OPERATION(shl, T, TWO, true, UNSIGNED(T, x) << COUNT(T, y)) \
    OPERATION(shr, T, TWO, true, WIDE(x) >> COUNT(T, y)) \
    OPERATION(rotate, T, TWO, true, ROTATED(T, x, COUNT(T, y))) \
    OPERATION(mul_hi, T, TWO, true, (__uint128_t)x *(__uint128_t)y >> OCL2C_BITS(T)) \
    OPERATION(clz, T, ONE, true, OCL2C_BITS(T) - count_bits(UNSIGNED(T, x), false)) \
    OPERATION(popcount, T, ONE, true, count_bits(UNSIGNED(T, x), true)) \
    OPERATION_BY(shl_by, T, true, UNSIGNED(T, x) << COUNT(T, y)) \
    OPERATION_BY(shr_by, T, true, WIDE(x) >> COUNT(T, y)) \
    OPERATION_BY(div_by, T, y != 0, WIDE(x) / y) \
    OPERATION_BY(rem_by, T, y != 0, WIDE(x) % y) \
    TEST(T##_rotate_by_constants) \
    { \
        RANDOM(T, a); \
        T##v by_bytes = T##v_rotate(a, (T##v){0} + 24), by_bits = T##v_rotate(a, (T##v){0} + 7); \
        T##v uneven = T##v_rotate(a, (T##v){8}); \
        FOR_LANES (lane) { \
            EXPECT(by_bytes[lane] == (T)ROTATED(T, a[lane], COUNT(T, 24))); \
            EXPECT(by_bits[lane] == (T)ROTATED(T, a[lane], 7)); \
            EXPECT(uneven[lane] == (T)ROTATED(T, a[lane], lane ? 0 : COUNT(T, 8))); \
        } \
    }
EACH_INTEGER(INTEGER_TESTS)

#define FLOAT_TESTS(T, f, epsilon) \
    OPERATION(add, T, TWO, true, x + y) \
    OPERATION(sub, T, TWO, true, x - y) \
    OPERATION(mul, T, TWO, true, x *y) \
    OPERATION(div, T, TWO, true, x / y) \
    OPERATION(neg, T, ONE, true, -x) \
    OPERATION(min, T, TWO, true, x < y ? x : y) \
    OPERATION(max, T, TWO, true, x > y ? x : y) \
    OPERATION(fma, T, THREE, true, fma##f(x, y, z)) \
    OPERATION(mul_add, T, THREE, true, OCL2C_HAS_FMA ? fma##f(x, y, z) : x *y + z) \
    OPERATION(abs, T, ONE, true, fabs##f(x)) \
    OPERATION(sqrt, T, ONE, true, sqrt##f(x)) \
    OPERATION(floor, T, ONE, true, floor##f(x)) \
    OPERATION(ceil, T, ONE, true, ceil##f(x)) \
    OPERATION(trunc, T, ONE, true, trunc##f(x)) \
    OPERATION(rint, T, ONE, true, rint##f(x)) \
    OCL2C_DEFINE(rsqrt, T, v) \
    OCL2C_DEFINE_SCALAR(rsqrt, T) \
    TEST(T##_rsqrt) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            T##v result = T##v_rsqrt(a); \
            FOR_LANES (lane) { \
                long double exact = 1 / sqrtl(a[lane]); \
                EXPECT(is_within_2_ulp(result[lane], exact, epsilon)); \
                EXPECT(is_within_2_ulp(T##_rsqrt(a[lane]), exact, epsilon)); \
            } \
        } \
    } \
    TEST(T##_is_not_contracted) \
    { \
        volatile T near_one = 1 + epsilon; \
        T##v a = near_one - (T##v){0}; \
        EXPECT((a * a - (T)(1 + 2 * epsilon))[0] == 0); \
    }

static bool is_within_2_ulp(double result, long double exact, double epsilon)
{
    if (!isfinite(exact) || exact == 0)
        return same_real(result, (double)exact);
    return fabsl(result - exact) <= ldexpl(2 * epsilon, ilogbl(exact));
}

FLOAT_TESTS(f32, f, 0x1p-23)
FLOAT_TESTS(f64, , 0x1p-52)

OCL2C_DEFINE_SCALAR_BITCAST(u32, f32)
OCL2C_DEFINE_SCALAR_BITCAST(f64, i64)
TEST(bitcasts)
{
    EXPECT(u32_bits_of_f32(-2) == 0xC0000000);
    EXPECT(f64_bits_of_i64(0x3FF8000000000000) == 1.5);
}

#define ATOMIC(op, T, expected) \
    OCL2C_DEFINE_SCALAR(atomic_##op, T) \
    TEST(T##_atomic_##op) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            T x = a[0], y = a[1]; \
            _Alignas(8) T word = x; \
            T old = T##_atomic_##op(&word, y); \
            EXPECT(SAME(T, old, x) && SAME(T, word, expected)); \
        } \
    }

#define ATOMIC_TESTS(T) \
    ATOMIC(add, T, WIDE(x) + y) \
    ATOMIC(sub, T, WIDE(x) - y) \
    ATOMIC(and, T, x &y) \
    ATOMIC(or, T, x | y) \
    ATOMIC(xor, T, x ^ y) \
    ATOMIC(min, T, x < y ? x : y) \
    ATOMIC(max, T, x > y ? x : y) \
    ATOMIC(exchange, T, y) \
    OCL2C_DEFINE_SCALAR(atomic_swap, T) \
    TEST(T##_atomic_swap) \
    { \
        _Alignas(8) T word = 5; \
        EXPECT(T##_atomic_swap(&word, 4, 9) == 5 && word == 5); \
        ocl2c_fence(); \
        EXPECT(T##_atomic_swap(&word, 5, 9) == 5 && word == 9); \
    }
ATOMIC_TESTS(i32)
ATOMIC_TESTS(u64)
ATOMIC(exchange, f32, y)

OCL2C_DEFINE_PRINTF
TEST(printing)
{
    EXPECT(ocl2c_printf("%s%.0d", "\n", 0) == 1);
}
