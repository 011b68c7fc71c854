/* Masks: making them, asking about them and choosing by them. */
#ifndef OCL2C_SIMD_MASKS_H
#define OCL2C_SIMD_MASKS_H

/* Declares an integer with a bit for each byte of the mask. */
#define OCL2C_DECLARE_BYTE_BITS(bits, mask) \
    uint64_t bits = 0; \
    OCL2C_ON_AVX512(if (sizeof(mask) == 64) bits = __builtin_ia32_cvtb2mask512(OCL2C_AS(char, 64, mask)); else) \
    OCL2C_ON_AVX2(if (sizeof(mask) == 32) bits = (uint32_t)__builtin_ia32_pmovmskb256(OCL2C_AS(char, 32, mask)); else) \
    OCL2C_ON_X86(if (sizeof(mask) == 16) bits = (uint32_t)__builtin_ia32_pmovmskb128(OCL2C_AS(char, 16, mask)); else) \
    for (int word = 0; word < (int)sizeof(mask) / 8; word++) { \
        bits |= (OCL2C_PART(u64, mask, word) & 0x8040201008040201U) * 0x0101010101010101U >> 56 << 8 * word; \
    }

#define OCL2C_ALL_BYTE_BITS(mask) (UINT64_MAX >> (64 - sizeof(mask)))

/* Visits the active lanes in order, given the mask's byte bits. */
#define OCL2C_FOR_ACTIVE(lane, bits, mask) \
    for (uint64_t left = (bits) & UINT64_MAX / (UINT64_MAX >> (64 - sizeof((mask)[0]))), lane; \
         left && (lane = (uint64_t)__builtin_ctzll(left) / sizeof((mask)[0]), 1); left &= left - 1)

#define OCL2C_VECTOR_any(name, T, V, v) \
    OCL2C_OPERATION bool name(V mask) \
    { \
        OCL2C_ON_NEON(if (sizeof mask == 16) return (OCL2C_PART(u64, mask, 0) | OCL2C_PART(u64, mask, 1)) != 0;) \
        OCL2C_DECLARE_BYTE_BITS(bits, mask); \
        return bits != 0; \
    }

#define OCL2C_VECTOR_all(name, T, V, v) \
    OCL2C_OPERATION bool name(V mask) \
    { \
        OCL2C_ON_NEON(if (sizeof mask == 16) return !~(OCL2C_PART(u64, mask, 0) & OCL2C_PART(u64, mask, 1));) \
        OCL2C_DECLARE_BYTE_BITS(bits, mask); \
        return bits == OCL2C_ALL_BYTE_BITS(mask); \
    }

/* The lanes below `count`. */
#define OCL2C_VECTOR_first(name, T, V, v) \
    OCL2C_OPERATION V name(int64_t count) \
    { \
        OCL2C_DECLARE_IOTA(V, lane); \
        return (V)(lane < (T)(count < 0 ? 0 : OCL2C_MIN(count, OCL2C_LANES(lane)))); \
    }

/* Declares the mask again, with lanes as wide as those of `vector`. */
#define OCL2C_DECLARE_FITTED(fitted, mask, vector) \
    OCL2C_TYPEDEF_SIGNED(Fitted, vector); \
    Fitted fitted; \
    OCL2C_RESIZE(fitted, mask)

#define OCL2C_COMPARISON(name, T, V, v, OPERATOR) \
    OCL2C_OPERATION mask##v name(V a, V b) \
    { \
        OCL2C_TYPEDEF_PART(Part, T, V); \
        OCL2C_TYPEDEF_SIGNED(Answers, a); \
        Answers answers; \
        OCL2C_EACH_PART(i, Part, V, \
                        OCL2C_PART(Part, answers, i) = \
                            (Part)(OCL2C_PART(Part, a, i) OPERATOR OCL2C_PART(Part, b, i))); \
        mask##v result; \
        OCL2C_RESIZE(result, answers); \
        return result; \
    }

#define OCL2C_VECTOR_eq(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, ==)

#define OCL2C_VECTOR_ne(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, !=)

#define OCL2C_VECTOR_lt(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, <)

#define OCL2C_VECTOR_le(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, <=)

#define OCL2C_VECTOR_gt(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, >)

#define OCL2C_VECTOR_ge(name, T, V, v) OCL2C_COMPARISON(name, T, V, v, >=)

/* A test of the sign lets AVX2 blend in one instruction; with a constant, bit operations often fold to one too. */
#define OCL2C_VECTOR_select(name, T, V, v) \
    OCL2C_OPERATION V name(mask##v mask, V a, V b) \
    { \
        OCL2C_DECLARE_FITTED(fitted, mask, a); \
        if (OCL2C_NATIVE_BYTES == 32 && sizeof(V) <= 32 && sizeof(T) >= 4 && !__builtin_constant_p(a) && \
            !__builtin_constant_p(b)) \
            fitted = (Fitted)(fitted < 0); \
        return OCL2C_BLEND(fitted, a, b); \
    }

#endif
