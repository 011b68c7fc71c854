#include "emit/prune.h"

#include "emit/text.h"
#include "support/stream.h"
#include "support/table.h"

#include <string.h>

typedef struct Item Item;

/* A directive or a line of code, with the comment before it. */
struct Item {
    const char *start, *code, *end;
    Item *enclosing;  /* the #if that it stands in */
    Item *next_alike; /* another definition of the same macro, or the next directive of the same conditional */
    bool is_root, is_kept;
    bool follows_gap;
};

typedef struct Pruner {
    Arena *arena;
    LIST(Item *) items;
    Table macros; /* a name to its last #define or #undef */
    Item *open;   /* the innermost #if so far */
} Pruner;

/* The macros that paste their first argument into another macro's name. */
static const struct {
    const char *name, *stem;
} pasting_macros[] = {
    {"OCL2C_DEFINE", "OCL2C_VECTOR_"},
    {"OCL2C_DEFINE_SCALAR", "OCL2C_SCALAR_"},
    {"OCL2C_DEFINE_SCALAR_AS", "OCL2C_SCALAR_"},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *word_at(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strspn(text, NAME_LETTERS));
}

/* Past the line and those that continue it. */
static const char *after_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    while (*end && end > text && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    return *end ? end + 1 : end;
}

static Item *add_item(Pruner *pruner, Item item)
{
    Item *added = NEW(pruner->arena, Item);
    *added = item;
    added->enclosing = pruner->open;
    APPEND(pruner->arena, pruner->items, added);
    return added;
}

static void classify(Pruner *pruner, Item *item)
{
    if (starts_with(item->code, "#define ") || starts_with(item->code, "#undef ")) {
        const char *name = word_at(pruner->arena, strchr(item->code, ' ') + 1);
        item->next_alike = table_get(&pruner->macros, name);
        table_put(pruner->arena, &pruner->macros, name, item);
    } else if (starts_with(item->code, "#if")) {
        pruner->open = item;
    } else if (starts_with(item->code, "#el") || starts_with(item->code, "#endif")) {
        item->next_alike = pruner->open->next_alike;
        pruner->open->next_alike = item;
        if (starts_with(item->code, "#endif"))
            pruner->open = pruner->open->enclosing;
    } else {
        item->is_root = true;
    }
}

static void read_items(Pruner *pruner, const char *text)
{
    bool follows_gap = false;
    while (*text) {
        const char *code = starts_with(text, "/*") ? after_line(strstr(text, "*/")) : text;
        const char *end = after_line(code);
        if (*code != '\n')
            classify(pruner,
                     add_item(pruner, (Item){.start = text, .code = code, .end = end, .follows_gap = follows_gap}));
        follows_gap = *code == '\n';
        text = end;
    }
}

static void keep(Pruner *pruner, Item *item);

static bool is_pasted_by_name(const char *stem)
{
    for (int i = 0; i < COUNT_OF(pasting_macros); i++)
        if (strcmp(stem, pasting_macros[i].stem) == 0)
            return true;
    return false;
}

static void keep_all_starting_with(Pruner *pruner, const char *stem)
{
    const char *definition = arena_format(pruner->arena, "#define %s", stem);
    for (int i = 0; i < pruner->items.count; i++)
        if (starts_with(pruner->items.items[i]->code, definition))
            keep(pruner, pruner->items.items[i]);
}

/* `word` is followed by `rest`. */
static void keep_macro(Pruner *pruner, const char *word, const char *rest)
{
    keep(pruner, table_get(&pruner->macros, word));
    if (starts_with(rest, "##") && starts_with(word, "OCL2C_") && !is_pasted_by_name(word))
        keep_all_starting_with(pruner, word);
    for (int i = 0; *rest == '(' && i < COUNT_OF(pasting_macros); i++)
        if (strcmp(word, pasting_macros[i].name) == 0)
            keep_macro(pruner,
                       arena_format(pruner->arena, "%s%s", pasting_macros[i].stem, word_at(pruner->arena, rest + 1)),
                       "");
}

static void keep(Pruner *pruner, Item *item)
{
    if (!item || item->is_kept)
        return;
    item->is_kept = true;
    keep(pruner, item->next_alike);
    keep(pruner, item->enclosing);
    for (const char *text = item->code; text < item->end;) {
        size_t length = strspn(text, NAME_LETTERS);
        if (strncasecmp(text, "ocl2c_", strlen("ocl2c_")) == 0)
            keep_macro(pruner, word_at(pruner->arena, text), text + length);
        text += length ? length : 1;
    }
}

const char *without_unused_macros(Arena *arena, PieceList pieces)
{
    Pruner pruner = {.arena = arena};
    for (int i = 0; i < pieces.count; i++) {
        const char *text = pieces.items[i].text;
        if (pieces.items[i].is_fixed)
            add_item(&pruner, (Item){.start = text, .code = text, .end = text + strlen(text), .is_root = true});
        else
            read_items(&pruner, text);
    }
    for (int i = 0; i < pruner.items.count; i++)
        if (pruner.items.items[i]->is_root)
            keep(&pruner, pruner.items.items[i]);

    Text text;
    FILE *out = open_text(&text);
    for (int i = 0; i < pruner.items.count; i++) {
        const Item *item = pruner.items.items[i];
        if (item->is_kept)
            fprintf(out, "%s%.*s", item->follows_gap ? "\n" : "", (int)(item->end - item->start), item->start);
    }
    return close_text(arena, &text);
}
