/* Moves between *runs* in memory, which are 1 to 4 neighbouring elements for each lane, and one vector per element.
 *
 * CPUs shuffle fastest within 16-byte *blocks*. So the runs of the lanes in one block of a part are put, end to end,
 * into that block of as many parts as a run has elements. In-block shuffles then separate the elements.
 * Clang would merge the steps and come out with three times the instructions, so each result is hidden from it.
 */
#ifndef OCL2C_SIMD_TRANSPOSE_H
#define OCL2C_SIMD_TRANSPOSE_H

/* A vector narrower than a block is treated as the start of one. */
#define OCL2C_DECLARE_BLOCKS(T, V) \
    enum { \
        VECTOR_LANES = sizeof(V) / sizeof(T), \
        BLOCK_LANES = 16 / sizeof(T), \
        BLOCKS = OCL2C_MAX(OCL2C_MIN(sizeof(V), OCL2C_NATIVE_BYTES) / 16, 1), \
        PART_LANES = BLOCKS * BLOCK_LANES, \
        PARTS = OCL2C_MAX(VECTOR_LANES / PART_LANES, 1), \
    }; \
    typedef OCL2C_UNSIGNED(sizeof(T)) Index; \
    OCL2C_TYPEDEF(Block, OCL2C_MOVABLE(sizeof(T)), BLOCK_LANES); \
    OCL2C_TYPEDEF(Part, OCL2C_MOVABLE(sizeof(T)), PART_LANES); \
    OCL2C_TYPEDEF(Indices, Index, PART_LANES); \
    OCL2C_DECLARE_IOTA(Indices, part_lane); \
    const Indices place = part_lane % BLOCK_LANES, block_start = part_lane - place

/* In each block, picks from that block of a and then of b. */
#define OCL2C_PICK(a, b, picks) \
    OCL2C_SHUFFLE(a, b, block_start + (picks) % BLOCK_LANES + (picks) / BLOCK_LANES % 2 * PART_LANES)

/* The same from up to four parts. */
#define OCL2C_PICK_FROM(parts, count, picks) \
    __extension__({ \
        const Indices wanted = picks; \
        Part front = OCL2C_PICK((parts)[0], (parts)[1], wanted); \
        Part back = OCL2C_PICK((parts)[2], (parts)[(count) - 1], wanted); \
        (count) == 2 ? front : OCL2C_SHUFFLE(front, back, part_lane + wanted / (2 * BLOCK_LANES) % 2 * PART_LANES); \
    })

/* Each length of a run has a macro, as the compiler would spend most of its time reading the shuffles of the others. */
#define OCL2C_SEPARATE_1(parts)
#define OCL2C_SEPARATE_2(parts) OCL2C_SEPARATE_HALVES(parts, 2)
#define OCL2C_SEPARATE_3(parts) OCL2C_REARRANGE(parts, 3, 1, OCL2C_PICK_FROM(old, 3, place * 3 + (Index)k))
#define OCL2C_SEPARATE_4(parts) OCL2C_SEPARATE_HALVES(parts, 4)

#define OCL2C_INTERLEAVE_1(parts)
#define OCL2C_INTERLEAVE_2(parts) OCL2C_INTERLEAVE_HALVES(parts, 2)
#define OCL2C_INTERLEAVE_3(parts) \
    OCL2C_REARRANGE(parts, 3, 1, OCL2C_PICK_FROM(old, 3, OCL2C_SOURCE_OF(place + (Index)(k * BLOCK_LANES), 3)))
#define OCL2C_INTERLEAVE_4(parts) OCL2C_INTERLEAVE_HALVES(parts, 4)

/* `part` is an expression of `k` and of the `old` parts. */
#define OCL2C_REARRANGE(parts, count, rounds, part) \
    OCL2C_FOR (round, rounds) { \
        const Part old[4] = {parts[0], parts[1], parts[2], parts[3]}; \
        OCL2C_FOR (k, count) { \
            parts[k] = part; \
            OCL2C_HIDE(parts[k]) \
        } \
    }

/* One round sends even elements to the first half of the parts, and odd ones to the second. */
#define OCL2C_SEPARATE_HALVES(parts, count) \
    OCL2C_REARRANGE(parts, count, (count) / 2, \
                    OCL2C_PICK(old[2 * k % (count)], old[2 * k % (count) + 1], place * 2 + (Index)(2 * k / (count))))

#define OCL2C_INTERLEAVE_HALVES(parts, count) \
    OCL2C_REARRANGE( \
        parts, count, (count) / 2, \
        OCL2C_PICK(old[k / 2], old[k / 2 + (count) / 2], OCL2C_SOURCE_OF(place + (Index)(k % 2 * BLOCK_LANES), 2)))

#define OCL2C_SOURCE_OF(element, count) ((element) % (count) * BLOCK_LANES + (element) / (count))

/* GCC would go through memory to write a part of a register. */
#define OCL2C_PUT_BLOCK(part, index, block) \
    OCL2C_ON_GCC(OCL2C_ON_AVX512(if (sizeof(part) == 64) { \
        if ((index) == 0) \
            OCL2C_AS(float, 64, part) = __builtin_ia32_ps512_ps(OCL2C_AS(float, 16, block)); \
        OCL2C_AVX512_PUT_BLOCK(part, index, 1, block) \
        OCL2C_AVX512_PUT_BLOCK(part, index, 2, block) \
        OCL2C_AVX512_PUT_BLOCK(part, index, 3, block) \
    } else)) \
    OCL2C_ON_GCC(OCL2C_ON_AVX2(if (sizeof(part) == 32) { \
        OCL2C_AS(float, 32, part) = \
            (index) == 0 ? __builtin_ia32_ps256_ps(OCL2C_AS(float, 16, block)) \
                         : __builtin_ia32_vinsertf128_ps256(OCL2C_AS(float, 32, part), OCL2C_AS(float, 16, block), 1); \
    } else)) \
    OCL2C_PART(Block, part, index) = block

#define OCL2C_AVX512_PUT_BLOCK(part, index, constant, block) \
    if ((index) == (constant)) \
        OCL2C_AS(float, 64, part) = __builtin_ia32_insertf32x4_mask( \
            OCL2C_AS(float, 64, part), OCL2C_AS(float, 16, block), constant, OCL2C_AS(float, 64, part), -1);

/* Fills `parts` for part `p`; `read` is a macro that fills block `k` of the runs that start with lane `first`. */
#define OCL2C_READ_PARTS(parts, count, read, ...) \
    Part parts[4] = {{0}, {0}, {0}, {0}}; \
    OCL2C_FOR (k, count) { \
        OCL2C_FOR (b, BLOCKS) { \
            const int first = p * PART_LANES + b * BLOCK_LANES; \
            Block block = {0}; \
            read(block, count, __VA_ARGS__); \
            OCL2C_PUT_BLOCK(parts[k], b, block); \
        } \
        OCL2C_HIDE(parts[k]) \
    }

#define OCL2C_PUT_PART(V, vector, p, part) \
    if (sizeof(V) < sizeof(Part)) \
        vector = OCL2C_AT(V, &part); \
    else \
        OCL2C_PART(Part, vector, p) = part

/* Reads into `fields`, which points to `count` vectors. */
#define OCL2C_READ_RUNS(V, fields, count, read, ...) \
    OCL2C_FOR (p, PARTS) { \
        OCL2C_READ_PARTS(parts, count, read, __VA_ARGS__) \
        OCL2C_SEPARATE_##count(parts) OCL2C_FOR (k, count) \
        { \
            OCL2C_PUT_PART(V, (fields)[k], p, parts[k]); \
        } \
    }

#define OCL2C_GET_PART(vector, p) \
    __extension__({ \
        OCL2C_TYPEDEF(Words, uint64_t, sizeof(Part) / 8); \
        sizeof(vector) < sizeof(Part) ? (Part)(Words){OCL2C_WORD(vector, 0)} : OCL2C_PART(Part, vector, p); \
    })

/* GCC 12 may crash in a loop where it knows that it takes a block, as another type, from a splat. */
#define OCL2C_WRITE_RUNS(fields, count, write, ...) \
    OCL2C_FOR (p, PARTS) { \
        Part parts[4] = {{0}, {0}, {0}, {0}}; \
        OCL2C_FOR (k, count) { \
            parts[k] = OCL2C_GET_PART((fields)[k], p); \
            OCL2C_FORGET(parts[k]) \
        } \
        OCL2C_INTERLEAVE_##count(parts) OCL2C_FOR (b, BLOCKS) \
        { \
            OCL2C_FOR (k, count) { \
                const int first = p * PART_LANES + b * BLOCK_LANES; \
                Block block = OCL2C_PART(Block, parts[k], b); \
                write(block, count, __VA_ARGS__); \
            } \
        } \
    }

/* Where runs follow each other with no gap, a block is one access, or the start of one in a narrow vector. */
#define OCL2C_DENSE_BLOCK(count) \
    const int offset = (first * (count) + k * BLOCK_LANES) * (int)sizeof(Index); \
    const int bytes = OCL2C_MIN(VECTOR_LANES * (count) * (int)sizeof(Index) - offset, 16); \
    OCL2C_TYPEDEF(Words, uint64_t, 2)

#define OCL2C_READ_DENSE(block, count, address) \
    OCL2C_DENSE_BLOCK(count); \
    if (bytes == 16) { \
        block = OCL2C_READ(Block, (const char *)(address) + offset); \
    } else if (bytes == 8) { \
        block = (Block)(Words){*(const u64 *)((const char *)(address) + offset), 0}; \
    } else if (bytes > 0) { \
        Block start = {0}; \
        __builtin_memcpy(&start, (const char *)(address) + offset, (size_t)bytes); \
        block = start; \
    }

#define OCL2C_WRITE_DENSE(block, count, address) \
    OCL2C_DENSE_BLOCK(count); \
    if (bytes == 16) \
        OCL2C_AT(Block, (char *)(address) + offset) = block; \
    else if (bytes > 0) \
        __builtin_memcpy((char *)(address) + offset, &block, (size_t)bytes);

/* Elsewhere a block is one access to a long run, or one to each of several short runs. `address` is an expression of
 * `lane`, and `count` is not 3. */
#define OCL2C_SCATTERED_BLOCK(count) \
    enum { RUN_BYTES = (count) * sizeof(Index), CELL_BYTES = OCL2C_MIN(RUN_BYTES, 8) }; \
    typedef OCL2C_MOVABLE(CELL_BYTES) Cell __attribute__((may_alias, aligned(1))); \
    OCL2C_TYPEDEF(Cells, OCL2C_MOVABLE(CELL_BYTES), 16 / CELL_BYTES); \
    int lane = first + k * 16 / RUN_BYTES

#define OCL2C_READ_SCATTERED(block, count, address) \
    OCL2C_SCATTERED_BLOCK(count); \
    if (RUN_BYTES >= 16) { \
        if (lane < VECTOR_LANES) \
            block = OCL2C_READ(Block, (address) + k * 16 % RUN_BYTES); \
    } else { \
        Cells cells = {0}; \
        OCL2C_FOR (cell, 16 / CELL_BYTES) { \
            if (lane < VECTOR_LANES) \
                cells[cell] = *(const Cell *)(address); \
            lane++; \
        } \
        block = (Block)cells; \
    }

#define OCL2C_WRITE_SCATTERED(block, count, address) \
    OCL2C_SCATTERED_BLOCK(count); \
    if (RUN_BYTES >= 16) { \
        if (lane < VECTOR_LANES) \
            OCL2C_AT(Block, (address) + k * 16 % RUN_BYTES) = block; \
    } else { \
        OCL2C_FOR (cell, 16 / CELL_BYTES) { \
            if (lane < VECTOR_LANES) \
                *(Cell *)(address) = ((Cells)block)[cell]; \
            lane++; \
        } \
    }

#endif
