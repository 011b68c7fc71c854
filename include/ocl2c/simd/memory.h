/* Loads and stores of neighbouring elements. Nothing needs alignment, and an inactive lane never touches memory. */
#ifndef OCL2C_SIMD_MEMORY_H
#define OCL2C_SIMD_MEMORY_H

#define OCL2C_VECTOR_load(name, T, V, v) \
    OCL2C_OPERATION V name(const void *address) \
    { \
        return OCL2C_READ(V, address); \
    }

#define OCL2C_VECTOR_store(name, T, V, v) \
    OCL2C_OPERATION void name(void *address, V value) \
    { \
        OCL2C_TYPEDEF_PART(Part, T, V); \
        OCL2C_EACH_PART(i, Part, V, OCL2C_AT(Part, (char *)address + i * sizeof(Part)) = OCL2C_PART(Part, value, i)); \
    }

/* For memory that no other thread touches, all of which may be read and written. */
#define OCL2C_VECTOR_store_blended(name, T, V, v) \
    OCL2C_VECTOR_select(ocl2c_##name##_select, T, V, v) \
    OCL2C_VECTOR_store(ocl2c_##name##_store, T, V, v) \
    OCL2C_OPERATION void name(void *address, V value, mask##v mask) \
    { \
        ocl2c_##name##_store(address, ocl2c_##name##_select(mask, value, OCL2C_READ(V, address))); \
    }

/* AVX-512 masks bytes, which serves every type; AVX2 masks 32-bit words. */
#define OCL2C_HAS_MASKED_MOVES(T, V) \
    (sizeof(V) >= 16 && (OCL2C_NATIVE_BYTES == 64 || (OCL2C_NATIVE_BYTES == 32 && sizeof(T) >= 4)))

#define OCL2C_AVX512_LOAD(bytes, bits, part, address, mask) \
    OCL2C_AS(char, bytes, part) = \
        __builtin_ia32_loaddquqi##bits##_mask((const void *)(address), OCL2C_AS(char, bytes, part), \
                                              __builtin_ia32_cvtb2mask##bits(OCL2C_AS(char, bytes, mask)))

#define OCL2C_LOAD_PART_MASKED(part, address, mask) \
    OCL2C_ON_AVX512(if (sizeof(part) == 64) OCL2C_AVX512_LOAD(64, 512, part, address, mask); \
                    else if (sizeof(part) == 32) OCL2C_AVX512_LOAD(32, 256, part, address, mask); \
                    else if (sizeof(part) == 16) OCL2C_AVX512_LOAD(16, 128, part, address, mask); else) \
    if (sizeof(part) == 32) \
        OCL2C_AS(float, 32, part) = __builtin_ia32_maskloadps256((const void *)(address), OCL2C_AS(int, 32, mask)); \
    else \
        OCL2C_AS(float, 16, part) = __builtin_ia32_maskloadps((const void *)(address), OCL2C_AS(int, 16, mask))

#define OCL2C_VECTOR_load_masked(name, T, V, v) \
    OCL2C_OPERATION V name(const void *address, mask##v mask) \
    { \
        V result = {0}; \
        OCL2C_ON_AVX2(if (OCL2C_HAS_MASKED_MOVES(T, V)) { \
            OCL2C_TYPEDEF_PART(Part, T, V); \
            OCL2C_DECLARE_FITTED(fitted, mask, result); \
            OCL2C_EACH_PART(i, Part, V, { \
                OCL2C_LOAD_PART_MASKED(OCL2C_PART(Part, result, i), (uintptr_t)address + i * sizeof(Part), \
                                       OCL2C_PART(Part, fitted, i)); \
            }); \
            return result; \
        }) \
        OCL2C_DECLARE_BYTE_BITS(bits, mask); \
        if (OCL2C_LIKELY(bits == OCL2C_ALL_BYTE_BITS(mask))) \
            return OCL2C_READ(V, address); \
        V lanes = result; \
        OCL2C_FOR_ACTIVE (lane, bits, mask) \
            __builtin_memcpy((T *)&lanes + lane, OCL2C_OFFSET(address, lane * sizeof(T)), sizeof(T)); \
        return lanes; \
    }

/* Without pointer arithmetic: where lane 0 is inactive, `address` may lie outside any object. */
#define OCL2C_OFFSET(address, bytes) (char *)((uintptr_t)(address) + (uintptr_t)(bytes))

#define OCL2C_AVX512_STORE(bytes, bits, address, part, mask) \
    __builtin_ia32_storedquqi##bits##_mask((void *)(address), OCL2C_AS(char, bytes, part), \
                                           __builtin_ia32_cvtb2mask##bits(OCL2C_AS(char, bytes, mask)))

#define OCL2C_STORE_PART_MASKED(address, part, mask) \
    OCL2C_ON_AVX512(if (sizeof(part) == 64) OCL2C_AVX512_STORE(64, 512, address, part, mask); \
                    else if (sizeof(part) == 32) OCL2C_AVX512_STORE(32, 256, address, part, mask); \
                    else if (sizeof(part) == 16) OCL2C_AVX512_STORE(16, 128, address, part, mask); else) \
    if (sizeof(part) == 32) \
        __builtin_ia32_maskstoreps256((void *)(address), OCL2C_AS(int, 32, mask), OCL2C_AS(float, 32, part)); \
    else \
        __builtin_ia32_maskstoreps((void *)(address), OCL2C_AS(int, 16, mask), OCL2C_AS(float, 16, part))

/* AVX2's masked store takes AMD's CPUs about ten cycles, whatever the mask. */
#define OCL2C_VECTOR_store_masked(name, T, V, v) \
    OCL2C_VECTOR_store(ocl2c_##name##_all, T, V, v) \
    OCL2C_OPERATION void name(void *address, V value, mask##v mask) \
    { \
        OCL2C_DECLARE_BYTE_BITS(bits, mask); \
        bool is_masking_free = OCL2C_NATIVE_BYTES == 64 && OCL2C_HAS_MASKED_MOVES(T, V); \
        if (!is_masking_free && OCL2C_LIKELY(bits == OCL2C_ALL_BYTE_BITS(mask))) { \
            ocl2c_##name##_all(address, value); \
            return; \
        } \
        if (!is_masking_free && !bits) \
            return; \
        OCL2C_ON_AVX2(if (OCL2C_HAS_MASKED_MOVES(T, V)) { \
            OCL2C_TYPEDEF_PART(Part, T, V); \
            OCL2C_DECLARE_FITTED(fitted, mask, value); \
            OCL2C_EACH_PART(i, Part, V, { \
                OCL2C_STORE_PART_MASKED((uintptr_t)address + i * sizeof(Part), OCL2C_PART(Part, value, i), \
                                        OCL2C_PART(Part, fitted, i)); \
            }); \
            return; \
        }) \
        V lanes = value; \
        OCL2C_FOR_ACTIVE (lane, bits, mask) \
            __builtin_memcpy(OCL2C_OFFSET(address, lane * sizeof(T)), (T *)&lanes + lane, sizeof(T)); \
    }

/* Copies part of a vector as two pieces of one size, which may overlap. */
#define OCL2C_COPY_FIRST(T, V, to, from, bytes) \
    OCL2C_FOR (halvings, __builtin_ctz(sizeof(V) / sizeof(T))) { \
        const size_t piece = sizeof(V) / 2 >> halvings; \
        if ((bytes) >= piece) { \
            __builtin_memcpy(to, from, piece); \
            __builtin_memcpy((char *)(to) + (bytes) - piece, (const char *)(from) + (bytes) - piece, piece); \
            break; \
        } \
    }

/* For the end of a row: only the lanes below `count`, which is positive. */
#define OCL2C_VECTOR_load_first(name, T, V, v) \
    OCL2C_VECTOR_first(ocl2c_##name##_mask, OCL2C_LANE(mask##v), mask##v, v) \
    OCL2C_VECTOR_load_masked(ocl2c_##name##_masked, T, V, v) \
    OCL2C_OPERATION V name(const void *address, int64_t count) \
    { \
        if (OCL2C_HAS_MASKED_MOVES(T, V)) \
            return ocl2c_##name##_masked(address, ocl2c_##name##_mask(count)); \
        V lanes = {0}; \
        if (count >= OCL2C_LANES(lanes)) \
            return OCL2C_READ(V, address); \
        OCL2C_COPY_FIRST(T, V, &lanes, address, (size_t)count * sizeof(T)) \
        return lanes; \
    }

#define OCL2C_VECTOR_store_first(name, T, V, v) \
    OCL2C_VECTOR_first(ocl2c_##name##_mask, OCL2C_LANE(mask##v), mask##v, v) \
    OCL2C_VECTOR_store_masked(ocl2c_##name##_masked, T, V, v) \
    OCL2C_VECTOR_store(ocl2c_##name##_all, T, V, v) \
    OCL2C_OPERATION void name(void *address, int64_t count, V value) \
    { \
        if (OCL2C_NATIVE_BYTES == 64 && OCL2C_HAS_MASKED_MOVES(T, V)) { \
            ocl2c_##name##_masked(address, value, ocl2c_##name##_mask(count)); \
        } else if (count >= OCL2C_LANES(value)) { \
            ocl2c_##name##_all(address, value); \
        } else { \
            V lanes = value; \
            OCL2C_COPY_FIRST(T, V, address, &lanes, (size_t)count * sizeof(T)) \
        } \
    }

#endif
