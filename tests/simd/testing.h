/* What the vocabulary's test programs share. They use no test library, so that they run on any target.
 *
 * LANE_BYTES and MOST_LANES choose the vectors, and SECTION, if defined, an x86-64 target.
 */
#ifndef TESTING_H
#define TESTING_H

#include <ocl2c/simd.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef SECTION
#define OCL2C_TARGET SECTION
#include <ocl2c/simd/target.h>
#endif

#ifndef LANE_BYTES
#define LANE_BYTES 4
#define MOST_LANES 16
#endif
OCL2C_VECTORS(v, LANES, LANE_BYTES, MOST_LANES)

enum { ROUNDS = 400 };

/* A test is a function that runs before main, so that a macro can add one. */
#define TEST(name) __attribute__((constructor, noinline)) OCL2C_FUNCTION void test_##name(void)

#define FOR_LANES(lane) for (volatile int lane = 0; lane < LANES; lane++)
#define FOR_ROUNDS for (int round = 0; round < ROUNDS; round++)
#define EXPECT(condition) expect(condition, __func__, #condition)

static int checks, failures;

__attribute__((noinline)) static void expect(bool holds, const char *test, const char *condition)
{
    static const char *last_failed;
    checks++;
    if (holds || test == last_failed)
        return;
    last_failed = test;
    failures++;
    printf("%s: %s\n", test, condition);
}

__attribute__((noinline)) static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state ^ state >> 32) * 0x9E3779B97F4A7C15U ^ state >> 29;
}

/* Of any magnitude, and often beside a power of two. */
static uint64_t random_integer(int bits)
{
    uint64_t kind = random_bits();
    int shift = (int)(random_bits() % (uint64_t)bits);
    uint64_t size = kind & 1 ? random_bits() >> (64 - bits + shift) : (1ULL << shift) + random_bits() % 3 - 1;
    if (kind % 16 < 2)
        size = kind & 1 ? 1ULL << (bits - 1) : 1;
    return kind & 16 ? -size : size;
}

static double random_real(void)
{
    static const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-140, 0x1p-1060, 0x1.fffffep127, -0.5};
    switch (random_bits() % 4) {
    case 0: return special[random_bits() % (sizeof special / sizeof *special)];
    case 1: return (double)(int64_t)random_integer(64) / 2;
    case 2: return (double)random_integer(64);
    default: return (double)(int64_t)random_bits() / (double)(1ULL << random_bits() % 64) / 4;
    }
}

__attribute__((noinline)) static void fill(void *values, size_t bytes, size_t lane_bytes, bool is_float)
{
    for (size_t at = 0; at < bytes; at += lane_bytes) {
        uint64_t integer = random_integer(8 * (int)lane_bytes);
        double real = random_real();
        float single = (float)real;
        memcpy((char *)values + at,
               !is_float         ? (void *)&integer
               : lane_bytes == 4 ? (void *)&single
                                 : &real,
               lane_bytes);
    }
}

/* Declares a vector of random values. */
#define RANDOM(T, name) \
    T##v name; \
    fill(&name, sizeof name, sizeof(T), OCL2C_IS_FLOAT(T))

/* Often empty, full or a prefix. */
__attribute__((noinline, unused)) static void fill_mask(maskv *mask)
{
    uint64_t shapes[] = {0, UINT64_MAX, (1ULL << random_bits() % LANES) - 1, random_bits(), random_bits()};
    uint64_t bits = shapes[random_bits() % 5];
    FOR_LANES (lane)
        (*mask)[lane] = bits >> lane & 1 ? -1 : 0;
}

/* Tells -0 from 0, and takes any NaN for any other. */
__attribute__((noinline, unused)) static bool same_real(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

#define SAME(T, a, b) (OCL2C_IS_FLOAT(T) ? same_real((double)(T)(a), (double)(T)(b)) : (T)(a) == (T)(b))

/* Every type takes too long to optimise in every test run. */
#ifndef ALL_TYPES
#define EACH_INTEGER(X) X(u8) X(i32)
#define EACH_TYPE(X) X(u8) X(f32)
#else
#define EACH_INTEGER(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64)
#define EACH_TYPE(X) EACH_INTEGER(X) X(f32) X(f64)
#endif

int main(void)
{
    return failures != 0 || checks == 0;
}

#endif
