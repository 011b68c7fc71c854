/* Integer operations on vectors. Those that floats have too take either kind. */
#ifndef OCL2C_SIMD_INTEGERS_H
#define OCL2C_SIMD_INTEGERS_H

#define OCL2C_VECTOR_WRAPPING(name, T, V, OPERATOR) \
    OCL2C_OPERATION V name(V a, V b) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        return OCL2C_IS_FLOAT(T) ? a OPERATOR b : (V)((Bits)a OPERATOR(Bits) b); \
    }

#define OCL2C_VECTOR_add(name, T, V, v) OCL2C_VECTOR_WRAPPING(name, T, V, +)

#define OCL2C_VECTOR_sub(name, T, V, v) OCL2C_VECTOR_WRAPPING(name, T, V, -)

#define OCL2C_VECTOR_mul(name, T, V, v) OCL2C_VECTOR_WRAPPING(name, T, V, *)

#define OCL2C_VECTOR_neg(name, T, V, v) \
    OCL2C_OPERATION V name(V a) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        return OCL2C_IS_FLOAT(T) ? -a : (V)(-(Bits)a); \
    }

#define OCL2C_AVX_BY_WIDTH(mnemonic, a, b) \
    if (sizeof(a[0]) == 1) \
        OCL2C_AVX_BINARY(mnemonic "b", a, a, b); \
    else if (sizeof(a[0]) == 2) \
        OCL2C_AVX_BINARY(mnemonic "w", a, a, b); \
    else \
        OCL2C_AVX_BINARY(mnemonic "d", a, a, b)

/* GCC does not see a minimum in a comparison and a blend. x86's treats NaN and -0 just as the IR does. */
#define OCL2C_EXTREME(name, T, V, beats, mnemonic) \
    OCL2C_BINARY(name, T, V) \
    { \
        OCL2C_ON_GCC(OCL2C_ON_AVX2(if (OCL2C_IS_FLOAT(T) ? sizeof a >= 16 : sizeof a >= 8 && sizeof(T) < 8) { \
            if (OCL2C_IS_FLOAT(T) && sizeof(T) == 4) { \
                OCL2C_AVX_BINARY("v" mnemonic "ps", a, a, b); \
            } else if (OCL2C_IS_FLOAT(T)) { \
                OCL2C_AVX_BINARY("v" mnemonic "pd", a, a, b); \
            } else if (OCL2C_IS_SIGNED(T)) { \
                OCL2C_AVX_BY_WIDTH("vp" mnemonic "s", a, b); \
            } else { \
                OCL2C_AVX_BY_WIDTH("vp" mnemonic "u", a, b); \
            } \
            return a; \
        })) \
        OCL2C_TYPEDEF_SIGNED(Mask, a); \
        Mask wins = (Mask)(a beats b); \
        return OCL2C_BLEND(wins, a, b); \
    }

#define OCL2C_VECTOR_min(name, T, V, v) OCL2C_EXTREME(name, T, V, <, "min")

#define OCL2C_VECTOR_max(name, T, V, v) OCL2C_EXTREME(name, T, V, >, "max")

#define OCL2C_SHIFT_LEFT(name, T, V, Count) \
    OCL2C_OPERATION V name(V a, Count count) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        typedef __typeof__(__builtin_choose_expr(sizeof(Count) == sizeof(V), (Bits)a, ((Bits)a)[0])) Unsigned; \
        return (V)((Bits)a << (Unsigned)(count & (OCL2C_BITS(T) - 1))); \
    }

#define OCL2C_SHIFT_RIGHT(name, T, V, Count) \
    OCL2C_OPERATION V name(V a, Count count) \
    { \
        return a >> (Count)(count & (OCL2C_BITS(T) - 1)); \
    }

#define OCL2C_VECTOR_shl(name, T, V, v) OCL2C_SHIFT_LEFT(name, T, V, V)

#define OCL2C_VECTOR_shl_by(name, T, V, v) OCL2C_SHIFT_LEFT(name, T, V, T)

#define OCL2C_VECTOR_shr(name, T, V, v) OCL2C_SHIFT_RIGHT(name, T, V, V)

#define OCL2C_VECTOR_shr_by(name, T, V, v) OCL2C_SHIFT_RIGHT(name, T, V, T)

#define OCL2C_IS_ONE_CONSTANT(vector) \
    (__builtin_constant_p(vector) && OCL2C_LANES(vector) <= 8 && vector[0] == vector[1] && \
     vector[0] == vector[2 % OCL2C_LANES(vector)] && vector[0] == vector[3 % OCL2C_LANES(vector)] && \
     vector[0] == vector[4 % OCL2C_LANES(vector)] && vector[0] == vector[5 % OCL2C_LANES(vector)] && \
     vector[0] == vector[6 % OCL2C_LANES(vector)] && vector[0] == vector[7 % OCL2C_LANES(vector)])

/* Clang finds the rotate instruction, or the shuffle that rotates by whole bytes, by itself. */
#define OCL2C_VECTOR_rotate(name, T, V, v) \
    OCL2C_BINARY(name, T, V) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        OCL2C_ON_GCC(OCL2C_ON_AVX512(if (sizeof(T) >= 4 && sizeof a >= 16) { \
            if (sizeof(T) == 4) \
                OCL2C_AVX_BINARY("vprolvd", a, a, b); \
            else \
                OCL2C_AVX_BINARY("vprolvq", a, a, b); \
            return a; \
        })) \
        OCL2C_ON_GCC(OCL2C_ON_AVX2(if (OCL2C_IS_ONE_CONSTANT(b) && b[0] % 8 == 0) { \
            OCL2C_TYPEDEF(Bytes, uint8_t, sizeof a); \
            OCL2C_DECLARE_IOTA(Bytes, byte); \
            const uint8_t within = sizeof(T) - 1; \
            Bytes source = (byte & (uint8_t)~within) | ((byte - (uint8_t)(b[0] >> 3)) & within); \
            return (__typeof__(a))__builtin_shuffle((Bytes)a, source); \
        })) \
        Bits count = (Bits)b; \
        return (__typeof__(a))((Bits)a << (count & (OCL2C_BITS(T) - 1)) | (Bits)a >> (-count & (OCL2C_BITS(T) - 1))); \
    }

#define OCL2C_VECTOR_popcount(name, T, V, v) \
    OCL2C_OPERATION V name(V a) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        const OCL2C_LANE(Bits) ones = (OCL2C_LANE(Bits))0x0101010101010101U; \
        Bits sums = (Bits)a - ((Bits)a >> 1 & (__typeof__(ones))(ones * 0x55)); \
        sums = (sums & (__typeof__(ones))(ones * 0x33)) + (sums >> 2 & (__typeof__(ones))(ones * 0x33)); \
        sums = (sums + (sums >> 4)) & (__typeof__(ones))(ones * 0x0F); \
        OCL2C_FOR (step, __builtin_ctz(sizeof(T))) \
            sums += sums >> (8 << step); \
        return (V)(sums & 0x7F); \
    }

#define OCL2C_VECTOR_clz(name, T, V, v) \
    OCL2C_VECTOR_popcount(ocl2c_##name##_popcount, T, V, v) \
    OCL2C_OPERATION V name(V a) \
    { \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        Bits smeared = (Bits)a; \
        OCL2C_FOR (step, __builtin_ctz(OCL2C_BITS(T))) \
            smeared |= smeared >> (1 << step); \
        return ocl2c_##name##_popcount((V)~smeared); \
    }

/* Sets `product` to the products of the low halves of the lanes. GCC must be told the instruction. */
#define OCL2C_MULTIPLY_HALVES(product, a, b) \
    product = (a & low_half) * (b & low_half); \
    OCL2C_ON_GCC(OCL2C_ON_X86(if (sizeof(a[0]) == 8 && sizeof(a) >= 16) { \
        OCL2C_ON_AVX2(OCL2C_AVX_BINARY("vpmuludq", product, a, b);) \
        OCL2C_ON_SSE2_ALONE(OCL2C_AS(long long, 16, product) = \
                                __builtin_ia32_pmuludq128(OCL2C_AS(int, 16, a), OCL2C_AS(int, 16, b));) \
    }))

/* Even and odd lanes are multiplied apart, each in a pair's room; then negative operands are corrected for. */
#define OCL2C_VECTOR_mul_hi(name, T, V, v) \
    OCL2C_BINARY(name, T, V) \
    { \
        if (sizeof(T) == 8 OCL2C_ON_NEON(|| sizeof(T) == 4)) { \
            OCL2C_FOR (lane, OCL2C_LANES(a)) \
                a[lane] = OCL2C_HIGH_PRODUCT(T, a[lane], b[lane]); \
            return a; \
        } \
        typedef OCL2C_UNSIGNED(2 * sizeof(T)) Pair; \
        OCL2C_TYPEDEF(Pairs, Pair, sizeof a / sizeof(Pair)); \
        OCL2C_TYPEDEF_UNSIGNED(Bits, a); \
        enum { HALF = OCL2C_BITS(Pair) / 2 }; \
        const Pair low_half = (Pair)(UINT64_MAX >> (64 - HALF)); \
        Pairs even_a = (Pairs)a, even_b = (Pairs)b, odd_a = even_a >> HALF, odd_b = even_b >> HALF, even, odd; \
        OCL2C_MULTIPLY_HALVES(even, even_a, even_b); \
        OCL2C_MULTIPLY_HALVES(odd, odd_a, odd_b); \
        Bits high = (Bits)(even >> HALF | (odd & (Pair)~low_half)); \
        if (OCL2C_IS_SIGNED(T)) \
            high -= (Bits)(a >> (OCL2C_BITS(T) - 1) & b) + (Bits)(b >> (OCL2C_BITS(T) - 1) & a); \
        return (__typeof__(a))high; \
    }

#endif
