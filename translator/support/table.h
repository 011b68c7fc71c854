/* A hash table from strings to pointers. */
#ifndef OCL2C_SUPPORT_TABLE_H
#define OCL2C_SUPPORT_TABLE_H

#include "support/arena.h"

#include <stdint.h>

typedef struct TableEntry {
    const char *key;
    void *value;
} TableEntry;

/* Empty when zeroed. Keys are not copied. */
typedef struct Table {
    TableEntry *entries;
    size_t count, capacity;
} Table;

uint32_t hash_text(const char *text);
void *table_get(const Table *table, const char *key);
void table_put(Arena *arena, Table *table, const char *key, void *value);

#endif
