/* Loads and stores, against byte copies. The active lanes' elements touch an unreadable page at one end or the other.
 */
#define _DEFAULT_SOURCE
#include "testing.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 1 << 16, NEARBY_BYTES = 8192 };

typedef struct Trial {
    size_t element_bytes, count;
    maskv mask;
    i32v index;
    i64v address;
    uintptr_t base;
    unsigned char *nearby; /* the page's bytes that the trial can reach */
    unsigned char before[NEARBY_BYTES];
} Trial;

static Trial trial;

static unsigned char *guarded_page(void)
{
    static unsigned char *page;
    if (!page) {
        page = (unsigned char *)mmap(NULL, 3 * PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE_BYTES;
        if (mprotect(page, PAGE_BYTES, PROT_READ | PROT_WRITE) != 0)
            abort();
        fill(page, PAGE_BYTES, 1, false);
    }
    return page;
}

/* Puts the active lanes' runs against one end of the page. */
__attribute__((noinline)) static void place_trial(int scale, bool is_at_end)
{
    int64_t lowest = INT32_MAX, highest = INT32_MIN;
    FOR_LANES (lane) {
        if (trial.mask[lane]) {
            lowest = OCL2C_MIN(lowest, trial.index[lane] * scale);
            highest = OCL2C_MAX(highest, trial.index[lane] * scale + (int64_t)(trial.count * trial.element_bytes));
        }
    }
    uintptr_t page = (uintptr_t)guarded_page();
    trial.base = lowest > highest ? page - 4096 : is_at_end ? page + PAGE_BYTES - highest : page - lowest;
    FOR_LANES (lane)
        trial.address[lane] = (int64_t)trial.base + (int64_t)trial.index[lane] * scale;
    trial.nearby = guarded_page() + (is_at_end ? PAGE_BYTES - NEARBY_BYTES : 0);
    memcpy(trial.before, trial.nearby, NEARBY_BYTES);
}

/* Lays out runs at `scale` times each lane's number, or else times a random index, with repeats. */
__attribute__((noinline)) static void start_trial(size_t element_bytes, size_t count, int scale, bool is_random,
                                                  bool is_masked)
{
    trial.element_bytes = element_bytes;
    trial.count = count;
    fill_mask(&trial.mask);
    FOR_LANES (lane) {
        trial.mask[lane] |= is_masked ? 0 : -1;
        trial.index[lane] = !is_random ? lane : trial.mask[lane] ? (int)(random_bits() % 99) - 49 : (int)random_bits();
    }
    place_trial(scale, random_bits() % 2);
}

/* Loads must have found what a store of their result would leave. */
__attribute__((noinline)) static bool memory_matches(const void *fields)
{
    FOR_LANES (lane) {
        for (size_t k = 0; k < trial.count && trial.mask[lane]; k++)
            memcpy(trial.before + (trial.address[lane] - (int64_t)trial.nearby) + k * trial.element_bytes,
                   (const char *)fields + (k * LANES + lane) * trial.element_bytes, trial.element_bytes);
    }
    return memcmp(trial.before, trial.nearby, NEARBY_BYTES) == 0;
}

/* Runs of different lanes may be one and the same, so each lane is checked by itself. */
__attribute__((noinline)) static bool lanes_match(const void *fields)
{
    bool match = true;
    FOR_LANES (lane) {
        for (size_t k = 0; k < trial.count && trial.mask[lane]; k++)
            match &= !memcmp((const char *)trial.address[lane] + k * trial.element_bytes,
                             (const char *)fields + (k * LANES + lane) * trial.element_bytes, trial.element_bytes);
    }
    return match;
}

#define BASE (void *)trial.base
#define CONTIGUOUS(scale) BASE
#define STRIDED(scale) BASE, scale
#define INDEXED(scale) BASE, trial.index, scale
#define ABSOLUTE(scale) NULL, trial.address
#define IS_RANDOM_CONTIGUOUS false
#define IS_RANDOM_STRIDED false
#define IS_RANDOM_INDEXED true
#define IS_RANDOM_ABSOLUTE true

#define FIELDS_1 fields[0]
#define FIELDS_2 FIELDS_1, fields[1]
#define FIELDS_3 FIELDS_2, fields[2]
#define FIELDS_4 FIELDS_3, fields[3]

#define DEFINE_TWINS(T, load, store) \
    OCL2C_DEFINE(load, T, v) \
    OCL2C_DEFINE(load##_masked, T, v) \
    OCL2C_DEFINE(store, T, v) \
    OCL2C_DEFINE(store##_masked, T, v)

/* `scale` is in bytes. */
#define ACCESS(T, load, store, count, place, case, scale) \
    TEST(T##_##load##_##case) \
    { \
        for (int round = 0; round < 60; round++) { \
            bool is_masked = round % 4; \
            start_trial(sizeof(T), count, scale, IS_RANDOM_##place, is_masked); \
            __auto_type loaded = \
                is_masked ? T##v_##load##_masked(place(scale), trial.mask) : T##v_##load(place(scale)); \
            EXPECT(lanes_match(&loaded)); \
            T##v fields[count]; \
            fill(fields, sizeof fields, 1, false); \
            if (is_masked) \
                T##v_##store##_masked(place(scale), FIELDS_##count, trial.mask); \
            else \
                T##v_##store(place(scale), FIELDS_##count); \
            EXPECT(memory_matches(fields)); \
        } \
    }

#define SIZE(T) (int)sizeof(T)

#define RUN_TESTS(T, count, suffix, suffix64) \
    DEFINE_TWINS(T, load_strided##suffix, store_strided##suffix) \
    ACCESS(T, load_strided##suffix, store_strided##suffix, count, STRIDED, dense, count *SIZE(T)) \
    ACCESS(T, load_strided##suffix, store_strided##suffix, count, STRIDED, apart, round % 3 ? 37 : -40) \
    DEFINE_TWINS(T, gather##suffix, scatter##suffix) \
    ACCESS(T, gather##suffix, scatter##suffix, count, INDEXED, dense, count *SIZE(T)) \
    DEFINE_TWINS(T, gather64##suffix64, scatter64##suffix64) \
    ACCESS(T, gather64##suffix64, scatter64##suffix64, count, ABSOLUTE, apart, 33)

/* As in linear interpolation. */
#define OVERLAPPING_PAIRS(T) \
    TEST(T##_overlapping_pairs) \
    { \
        FOR_ROUNDS { \
            start_trial(sizeof(T), 2, SIZE(T), true, true); \
            T##v_x2 loaded = T##v_gather2_masked(INDEXED(SIZE(T)), trial.mask); \
            EXPECT(lanes_match(&loaded)); \
        } \
    }

#define FIRST_LANES(T) \
    OCL2C_DEFINE(load_first, T, v) \
    OCL2C_DEFINE(store_first, T, v) \
    TEST(T##_first_lanes) \
    { \
        for (int count = 1; count <= LANES + 2; count++) { \
            start_trial(sizeof(T), 1, SIZE(T), false, false); \
            FOR_LANES (lane) \
                trial.mask[lane] = lane < count ? -1 : 0; \
            place_trial(SIZE(T), true); \
            T##v loaded = T##v_load_first(BASE, count); \
            EXPECT(lanes_match(&loaded)); \
            RANDOM(T, value); \
            T##v_store_first(BASE, count, value); \
            EXPECT(memory_matches(&value)); \
        } \
    }

#define MEMORY_TESTS(T) \
    FIRST_LANES(T) \
    DEFINE_TWINS(T, load, store) \
    ACCESS(T, load, store, 1, CONTIGUOUS, dense, SIZE(T)) \
    RUN_TESTS(T, 1, , ) \
    RUN_TESTS(T, 2, 2, _2) \
    RUN_TESTS(T, 3, 3, _3) \
    RUN_TESTS(T, 4, 4, _4) \
    ACCESS(T, load_strided, store_strided, 1, STRIDED, backwards, -SIZE(T)) \
    ACCESS(T, load_strided, store_strided, 1, STRIDED, seconds, 2 * SIZE(T)) \
    ACCESS(T, load_strided, store_strided, 1, STRIDED, thirds, 3 * SIZE(T)) \
    ACCESS(T, load_strided, store_strided, 1, STRIDED, fourths, 4 * SIZE(T)) \
    ACCESS(T, gather, scatter, 1, INDEXED, apart, 12) \
    OVERLAPPING_PAIRS(T) \
    OCL2C_DEFINE(store_blended, T, v) \
    TEST(T##_store_blended) \
    { \
        FOR_ROUNDS { \
            start_trial(sizeof(T), 1, SIZE(T), false, false); \
            fill_mask(&trial.mask); \
            RANDOM(T, value); \
            T##v_store_blended(BASE, value, trial.mask); \
            EXPECT(memory_matches(&value)); \
        } \
    }

OCL2C_DEFINE(load_trimmed, u32, v)
TEST(u32_load_trimmed)
{
    for (int round = 0; round < 6; round++) {
        int unwanted = 1 + round / 2;
        start_trial(1, (size_t)(4 - unwanted), 4, false, false);
        place_trial(4, round % 2);
        u32v loaded = u32v_load_trimmed(BASE, unwanted);
        FOR_LANES (lane) {
            uint32_t word = loaded[lane];
            EXPECT(memcmp(&word, (const void *)trial.address[lane], trial.count) == 0);
        }
    }
}

/* Memory operations tell types apart only by size. */
MEMORY_TESTS(u8)
MEMORY_TESTS(f32)
#ifdef ALL_TYPES
MEMORY_TESTS(i16)
MEMORY_TESTS(f64)
#endif
