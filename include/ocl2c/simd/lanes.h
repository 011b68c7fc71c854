/* Between scalars and vectors, and across the lanes of one vector. */
#ifndef OCL2C_SIMD_LANES_H
#define OCL2C_SIMD_LANES_H

#ifdef __OPTIMIZE__

#define OCL2C_FILL(vector, x) \
    OCL2C_TYPEDEF_PART(Filled, __typeof__(x), vector); \
    OCL2C_EACH_PART(i, Filled, vector, OCL2C_PART(Filled, vector, i) = (x) - (Filled){0})

#else

/* A subtraction that really ran would change a signalling NaN. */
#define OCL2C_FILL(vector, x) \
    for (int lane = 0; lane < OCL2C_LANES(vector); lane++) { \
        vector[lane] = x; \
    }

#endif

/* A mask has the type of an integer vector, so only its name tells them apart. */
#define OCL2C_VECTOR_splat(name, T, V, v) \
    OCL2C_OPERATION V name(T x) \
    { \
        if (sizeof #V == sizeof "mask" #v) \
            x = x ? -1 : 0; \
        V result; \
        OCL2C_FILL(result, x); \
        return result; \
    }

#define OCL2C_VECTOR_ramp(name, T, V, v) \
    OCL2C_OPERATION V name(T first, T step) \
    { \
        typedef OCL2C_UNSIGNED(sizeof(T)) Unsigned; \
        OCL2C_TYPEDEF_PART(Part, Unsigned, V); \
        OCL2C_DECLARE_IOTA(Part, lane); \
        V result; \
        OCL2C_EACH_PART(i, Part, V, \
                        OCL2C_PART(Part, result, i) = \
                            (Unsigned)first + (Unsigned)step * (lane + (Unsigned)(i * OCL2C_LANES(lane)))); \
        return result; \
    }

#define OCL2C_VECTOR_sum(name, T, V, v) \
    OCL2C_OPERATION T name(V a) \
    { \
        OCL2C_TYPEDEF_PART(Part, OCL2C_UNSIGNED(sizeof(T)), V); \
        OCL2C_DECLARE_IOTA(Part, lane); \
        Part total = {0}; \
        OCL2C_EACH_PART(i, Part, V, total += OCL2C_PART(Part, a, i)); \
        OCL2C_FOR (step, __builtin_ctz(OCL2C_LANES(total))) \
            total += OCL2C_SHUFFLE(total, total, lane ^ (OCL2C_LANE(Part))(1 << step)); \
        return (T)total[0]; \
    }

/* Each lane gets the sum of those before it. */
#define OCL2C_VECTOR_prefix_sum(name, T, V, v) \
    OCL2C_OPERATION V name(V a) \
    { \
        typedef OCL2C_UNSIGNED(sizeof(T)) Unsigned; \
        OCL2C_TYPEDEF_PART(Part, Unsigned, V); \
        OCL2C_DECLARE_IOTA(Part, lane); \
        Part zero = {0}; \
        Unsigned carry = 0; \
        OCL2C_FOR (i, sizeof(V) / sizeof(Part)) { \
            Part total = OCL2C_PART(Part, a, i); \
            OCL2C_FOR (step, __builtin_ctz(OCL2C_LANES(total))) \
                total += OCL2C_SHUFFLE(zero, total, lane + (Unsigned)(OCL2C_LANES(total) - (1 << step))); \
            total += carry; \
            carry = total[OCL2C_LANES(total) - 1]; \
            OCL2C_PART(Part, a, i) = total - OCL2C_PART(Part, a, i); \
        } \
        return a; \
    }

#endif
