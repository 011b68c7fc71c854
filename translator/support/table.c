#include "support/table.h"

#include <string.h>

uint32_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (const char *c = text; *c; c++)
        hash = (hash + (unsigned char)*c) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(hash >> 32);
}

static TableEntry *find_entry(const Table *table, const char *key)
{
    for (size_t slot = hash_text(key);; slot++) {
        TableEntry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0)
            return entry;
    }
}

void *table_get(const Table *table, const char *key)
{
    return table->count ? find_entry(table, key)->value : NULL;
}

void table_put(Arena *arena, Table *table, const char *key, void *value)
{
    if (2 * table->count >= table->capacity) {
        Table old = *table;
        table->capacity = old.capacity ? 2 * old.capacity : 16;
        table->entries = NEW_ARRAY(arena, TableEntry, table->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find_entry(table, old.entries[i].key) = old.entries[i];
    }
    TableEntry *entry = find_entry(table, key);
    table->count += !entry->key;
    *entry = (TableEntry){key, value};
}
