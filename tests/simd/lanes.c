/* Masks, and operations across lanes. */
#include "testing.h"

OCL2C_DEFINE(any, mask, v)
OCL2C_DEFINE(all, mask, v)
OCL2C_DEFINE(first, mask, v)
OCL2C_DEFINE(splat, mask, v)
OCL2C_DEFINE(select, mask, v)

TEST(masks)
{
    FOR_ROUNDS {
        maskv mask;
        fill_mask(&mask);
        int64_t count = round % 2 ? (int64_t)random_integer(64) : round / 2 % (LANES + 2);
        maskv first = maskv_first(count);
        maskv chosen = maskv_select(mask, first, maskv_splat(round % 3 == 0));
        int active = 0;
        FOR_LANES (lane) {
            active -= (int)mask[lane];
            EXPECT(first[lane] == -(lane < count));
            EXPECT(chosen[lane] == (mask[lane] ? first[lane] : -(round % 3 == 0)));
        }
        EXPECT(maskv_any(mask) == (active > 0));
        EXPECT(maskv_all(mask) == (active == LANES));
        EXPECT(maskv_all(first) == (count >= LANES));
    }
}

#define COMPARISON(op, T, OPERATOR) \
    OCL2C_DEFINE(op, T, v) \
    TEST(T##_##op) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            RANDOM(T, b); \
            b[round % LANES] = a[round % LANES]; \
            maskv result = T##v_##op(a, b); \
            FOR_LANES (lane) \
                EXPECT(result[lane] == -(a[lane] OPERATOR b[lane])); \
        } \
    }

#define CHOICE_TESTS(T) \
    COMPARISON(eq, T, ==) \
    COMPARISON(ne, T, !=) \
    COMPARISON(lt, T, <) \
    COMPARISON(le, T, <=) \
    COMPARISON(gt, T, >) \
    COMPARISON(ge, T, >=) \
    OCL2C_DEFINE(splat, T, v) \
    OCL2C_DEFINE(select, T, v) \
    TEST(T##_select) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            RANDOM(T, b); \
            maskv mask; \
            fill_mask(&mask); \
            T##v result = T##v_select(mask, a, T##v_splat(b[0])), or_two = T##v_select(mask, a, T##v_splat(2)); \
            FOR_LANES (lane) \
                EXPECT(SAME(T, result[lane], mask[lane] ? a[lane] : b[0]) && \
                       SAME(T, or_two[lane], mask[lane] ? a[lane] : 2)); \
        } \
    }
EACH_TYPE(CHOICE_TESTS)

#define SUM_TESTS(T) \
    OCL2C_DEFINE(ramp, T, v) \
    OCL2C_DEFINE(sum, T, v) \
    OCL2C_DEFINE(prefix_sum, T, v) \
    TEST(T##_sums) \
    { \
        FOR_ROUNDS { \
            RANDOM(T, a); \
            T##v ramp = T##v_ramp(a[0], a[1]), prefixes = T##v_prefix_sum(a); \
            uint64_t total = 0; \
            FOR_LANES (lane) { \
                EXPECT(ramp[lane] == (T)((uint64_t)a[0] + (uint64_t)a[1] * (uint64_t)lane)); \
                EXPECT(prefixes[lane] == (T)total); \
                total += (uint64_t)a[lane]; \
            } \
            EXPECT(T##v_sum(a) == (T)total); \
        } \
    }
EACH_INTEGER(SUM_TESTS)
