/* Memory that lives as long as one compilation, and the lists that grow in it. */
#ifndef OCL2C_SUPPORT_ARENA_H
#define OCL2C_SUPPORT_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

/* Ready when zeroed. */
typedef struct Arena {
    ArenaChunk *chunks;
    char *next, *end;
    jmp_buf *on_exhaustion; /* NULL: print an error and end the program */
} Arena;

/* Returns zeroed memory, or does not return. */
void *arena_allocate(Arena *arena, size_t bytes);
void arena_free(Arena *arena);
char *arena_copy(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t item_bytes);

#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define NEW(arena, Type) NEW_ARRAY(arena, Type, 1)
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A growing array; empty when zeroed. */
#define LIST(Type) \
    struct { \
        Type *items; \
        int count, capacity; \
    }

#define APPEND(arena, list, ...) \
    do { \
        const __typeof__(*(list).items) appended = __VA_ARGS__; \
        (list).items = arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof appended); \
        (list).items[(list).count++] = appended; \
    } while (0)

typedef LIST(const char *) StringList;

#endif
