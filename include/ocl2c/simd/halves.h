/* Conversions between floats and halves, which are held in 16-bit integers. Ties round to even, and NaNs become quiet.
 */
#ifndef OCL2C_SIMD_HALVES_H
#define OCL2C_SIMD_HALVES_H

#define OCL2C_SCALAR_from_half(name, T) \
    OCL2C_OPERATION float name(uint16_t code) \
    { \
        float result; \
        OCL2C_ON_AVX2(OCL2C_TYPEDEF(Words, uint32_t, 4); OCL2C_TYPEDEF(Floats, float, 4); Floats wide; \
                      const Words codes = {code}; __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(codes)); \
                      return wide[0];) \
        OCL2C_ON_NEON(__fp16 narrow; __builtin_memcpy(&narrow, &code, 2); return narrow;) \
        const uint32_t size = code & 0x7fffU; \
        uint32_t bits = (size << 13) + (size >= 0x7c00 ? (255U - 31) << 23 : (127U - 15) << 23); \
        result = (float)size * 0x1p-24F; \
        if (size < 0x400) \
            __builtin_memcpy(&bits, &result, 4); \
        bits |= (code & 0x8000U) << 16 | (uint32_t)(size > 0x7c00) << 22; \
        __builtin_memcpy(&result, &bits, 4); \
        return result; \
    }

/* Adding one half leaves a subnormal half's digits, rounded, at the end of the sum. */
#define OCL2C_SCALAR_to_half(name, T) \
    OCL2C_OPERATION uint16_t name(float a) \
    { \
        uint32_t bits, small; \
        OCL2C_ON_AVX2(OCL2C_TYPEDEF(Codes, uint16_t, 8); OCL2C_TYPEDEF(Floats, float, 4); Codes codes; \
                      const Floats wide = {a}; __asm__("vcvtps2ph {$0, %1, %0|%0, %1, 0}" : "=x"(codes) : "x"(wide)); \
                      return codes[0];) \
        OCL2C_ON_NEON(__fp16 narrow = (__fp16)a; uint16_t code; __builtin_memcpy(&code, &narrow, 2); return code;) \
        const float shifted = __builtin_fabsf(a) + 0.5F; \
        __builtin_memcpy(&bits, &a, 4); \
        __builtin_memcpy(&small, &shifted, 4); \
        const uint32_t size = bits & 0x7fffffffU; \
        return (uint16_t)((bits >> 16 & 0x8000U) | \
                          (size > 0x7f800000U    ? 0x7e00U | (size >> 13 & 0x3ffU) \
                           : size >= 0x47800000U ? 0x7c00U \
                           : size < 0x38800000U  ? small - 0x3f000000U \
                                                 : (size - ((127U - 15) << 23) + 0xfffU + (size >> 13 & 1)) >> 13)); \
    }

/* One instruction for each register of floats. A vector that is shorter than the instruction's is padded. */
#define OCL2C_RETURN_F16C(V, From, To, instruction) \
    enum { STEP = OCL2C_MAX(OCL2C_MIN(OCL2C_LANES(a), OCL2C_NATIVE_BYTES / 4), 4) }; \
    OCL2C_TYPEDEF(Source, From, OCL2C_MAX(STEP, 16 / sizeof(From))); \
    OCL2C_TYPEDEF(Target, To, OCL2C_MAX(STEP, 16 / sizeof(To))); \
    const size_t lanes = OCL2C_MIN(OCL2C_LANES(a), STEP); \
    OCL2C_FOR (i, OCL2C_LANES(a) / lanes) { \
        Source source = {0}; \
        Target target; \
        __builtin_memcpy(&source, (From *)&a + (size_t)i * lanes, lanes * sizeof(From)); \
        __asm__(instruction : "=" OCL2C_IN_REGISTER(target) : OCL2C_IN_REGISTER(source)); \
        __builtin_memcpy((To *)&result + (size_t)i * lanes, &target, lanes * sizeof(To)); \
    } \
    return result;

#define OCL2C_HALF_CONVERSION(name, V, Argument, From, To, instruction) \
    OCL2C_OPERATION V name(Argument a) \
    { \
        V result = {0}; \
        OCL2C_ON_AVX2(OCL2C_RETURN_F16C(V, From, To, instruction)) \
        for (int lane = 0; lane < OCL2C_LANES(a); lane++) \
            result[lane] = ocl2c_##name##_one(a[lane]); \
        return result; \
    }

#define OCL2C_VECTOR_from_half(name, T, V, v) \
    OCL2C_SCALAR_from_half(ocl2c_##name##_one, T) \
        OCL2C_HALF_CONVERSION(name, V, u16##v, uint16_t, float, "vcvtph2ps {%1, %0|%0, %1}")

#define OCL2C_VECTOR_to_half(name, T, V, v) \
    OCL2C_SCALAR_to_half(ocl2c_##name##_one, T) \
        OCL2C_HALF_CONVERSION(name, V, f32##v, float, uint16_t, "vcvtps2ph {$0, %1, %0|%0, %1, 0}")

#endif
