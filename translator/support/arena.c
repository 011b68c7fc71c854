#include "support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

struct ArenaChunk {
    ArenaChunk *next;
    max_align_t bytes[];
};

static char *add_chunk(Arena *arena, size_t bytes)
{
    ArenaChunk *chunk = calloc(1, sizeof(ArenaChunk) + bytes);
    if (!chunk && arena->on_exhaustion)
        longjmp(*arena->on_exhaustion, 1);
    if (!chunk) {
        fputs("ocl2c: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t bytes)
{
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes > CHUNK_BYTES / 4)
        return add_chunk(arena, bytes);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->end = arena->next + CHUNK_BYTES;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (Arena){0};
}

char *arena_copy(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_allocate(arena, bytes);
    vsnprintf(text, bytes, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *grown = arena_allocate(arena, (size_t)*capacity * item_bytes);
    return count ? memcpy(grown, items, (size_t)count * item_bytes) : grown;
}
