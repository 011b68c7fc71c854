/* Each operation that holds assembly or a target's built-in, among more live vectors than AVX2 has registers.
 * It is only compiled. SECTION, if defined, is an x86-64 target.
 */
#include <ocl2c/simd.h>

#ifdef SECTION
#define OCL2C_TARGET SECTION
#include <ocl2c/simd/target.h>
#endif

OCL2C_VECTORS(v, LANES, 4, 16)
OCL2C_VECTORS(w, WIDE_LANES, 8, 16)

/* The values go round a loop, so that all of them stay alive. */
#define CROWD(name, V, next) \
    __attribute__((used)) OCL2C_FUNCTION void crowd_##name(V *values, int rounds) \
    { \
        V live[20]; \
        OCL2C_FOR (k, 20) \
            live[k] = values[k]; \
        for (int round = 0; round < rounds; round++) { \
            OCL2C_FOR (k, 20) { \
                const V a = live[k] + live[(k + 1) % 20]; \
                live[k] = next; \
            } \
        } \
        OCL2C_FOR (k, 20) \
            values[k] = live[k]; \
    }

#define UNARY(op, T, v) OCL2C_DEFINE(op, T, v) CROWD(T##v##_##op, T##v, T##v##_##op(a))
#define BINARY(op, T, v) OCL2C_DEFINE(op, T, v) CROWD(T##v##_##op, T##v, T##v##_##op(a, live[k]))
#define THERE_AND_BACK(T, Other, v) \
    OCL2C_DEFINE_CONVERT(Other, T, v) \
    OCL2C_DEFINE_CONVERT(T, Other, v) \
    CROWD(T##v##_by_##Other, T##v, T##v##_from_##Other##v(Other##v##_from_##T##v(a) * 3))

UNARY(floor, f32, v)
UNARY(rint, f64, w)
UNARY(rsqrt, f32, v)
BINARY(min, u8, v)
BINARY(max, i16, v)
BINARY(min, f64, w)
BINARY(rotate, u32, v)
BINARY(mul_hi, u32, v)
THERE_AND_BACK(u8, u16, v)
THERE_AND_BACK(i8, i64, w)
THERE_AND_BACK(f32, f64, w)
THERE_AND_BACK(i32, f64, w)
