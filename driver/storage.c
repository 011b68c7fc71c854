/* Page faults cost a fresh buffer more than most kernels do, and many programs make and drop buffers for every call.
 * So large blocks ask for huge pages, and the latest few that were freed are kept for the next buffer. */
#include "storage.h"

#include "machine.h"
#include "object.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LEAST_MAPPED_BYTES = 64 << 10,
    GRANULE_BYTES = 64 << 10, /* a multiple of every size of page */
    HUGE_PAGE_BYTES = 2 << 20,
    MARGIN_BYTES = 4096, /* kernels that were written for a GPU get away with reading a little past either end */
    STAGGER_BYTES = 4096 + 256,
    STAGGER_STEPS = 8,
    MOST_SPARES = 32,
    MOST_SPARE_BYTES = 1 << 30,
};

typedef struct Block {
    void *start;
    size_t bytes;
} Block;

/* Under the lock; the oldest is first. */
static Block spares[MOST_SPARES];
static size_t spare_count, spare_bytes;

static size_t round_up(size_t number, size_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

static Block remove_spare(size_t index)
{
    Block block = spares[index];
    memmove(&spares[index], &spares[index + 1], (--spare_count - index) * sizeof *spares);
    spare_bytes -= block.bytes;
    return block;
}

/* The latest that fits, which is the likeliest to be in the cache. */
static Block take_spare(size_t bytes)
{
    Block block = {0};
    lock_driver();
    for (size_t i = spare_count; i-- && !block.start;)
        if (spares[i].bytes >= bytes && spares[i].bytes - bytes <= bytes / 4)
            block = remove_spare(i);
    unlock_driver();
    return block;
}

/* Called under the lock, which it gives up meanwhile. */
static void unmap_oldest_spare(void)
{
    Block block = remove_spare(0);
    unlock_driver();
    munmap(block.start, block.bytes);
    lock_driver();
}

static void keep_spare(Block block)
{
    size_t limit = machine()->memory_bytes / 16 < MOST_SPARE_BYTES ? machine()->memory_bytes / 16 : MOST_SPARE_BYTES;
    if (block.bytes > limit) {
        munmap(block.start, block.bytes);
        return;
    }
    lock_driver();
    while (spare_count == MOST_SPARES || spare_bytes + block.bytes > limit)
        unmap_oldest_spare();
    spares[spare_count++] = block;
    spare_bytes += block.bytes;
    unlock_driver();
}

void return_spare_storage(void)
{
    lock_driver();
    while (spare_count)
        unmap_oldest_spare();
    unlock_driver();
}

static Block map_block(size_t bytes)
{
    size_t slack = bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : 0;
    char *start = mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return (Block){0};
    if (!slack)
        return (Block){start, bytes};
    size_t skipped = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (skipped)
        munmap(start, skipped);
    munmap(start + skipped + bytes, slack - skipped);
    madvise(start + skipped, bytes, MADV_HUGEPAGE);
    return (Block){start + skipped, bytes};
}

static Block obtain_block(size_t bytes)
{
    Block block = take_spare(bytes);
    if (!block.start)
        block = map_block(bytes);
    if (block.start)
        return block;
    return_spare_storage();
    return map_block(bytes);
}

Storage allocate_storage(size_t bytes, size_t alignment)
{
    if (bytes < LEAST_MAPPED_BYTES) {
        void *block = aligned_alloc(alignment, round_up(bytes, alignment));
        return (Storage){block, block, 0};
    }
    /* Buffers that all began at a page's start would compete for the same sets of the cache. */
    static atomic_uint turn;
    size_t offset = MARGIN_BYTES + atomic_fetch_add(&turn, 1) % STAGGER_STEPS * STAGGER_BYTES;
    size_t padding = 2 * MARGIN_BYTES + STAGGER_STEPS * STAGGER_BYTES + alignment;
    Block block = obtain_block(round_up(bytes + padding, GRANULE_BYTES));
    if (!block.start)
        return (Storage){0};
    unsigned char *data = (unsigned char *)block.start + offset;
    return (Storage){data + -(uintptr_t)data % alignment, block.start, block.bytes};
}

void free_storage(Storage storage)
{
    if (storage.mapped_bytes)
        keep_spare((Block){storage.block, storage.mapped_bytes});
    else
        free(storage.block);
}
