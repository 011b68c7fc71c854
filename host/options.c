#include "options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Copies one word less its quotes, and returns where it ends; NULL if a quote is left open. */
static const char *copy_word(const char *text, char **out)
{
    char quote = 0;
    for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
        if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\", text[1]))))
            *(*out)++ = *++text;
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            *(*out)++ = *text;
    }
    *(*out)++ = '\0';
    return quote ? NULL : text;
}

static bool try_to_split(Task *task, const char *text, StringList *words)
{
    char *out = arena_allocate(&task->arena, strlen(text) + 1);
    while (text && *(text += strspn(text, " \t\n\v\f\r"))) {
        APPEND(&task->arena, *words, out);
        text = copy_word(text, &out);
    }
    return text != NULL;
}

void split_text(Task *task, const char *text, StringList *words)
{
    if (text && !try_to_split(task, text, words))
        task_fail(task, HOST_BAD_OPTIONS, "a quote is left open in: %s", text);
}

void append_words(Task *task, StringList *words, StringList more)
{
    for (int i = 0; i < more.count; i++)
        APPEND(&task->arena, *words, more.items[i]);
}

static bool awaits_value(const char *word)
{
    return word[0] == '-' && word[1] && strchr("DIU", word[1]) && !word[2];
}

static bool reads_as_option(const char *word)
{
    return word[0] == '-' &&
           (strncmp(word, "-cl-", 4) == 0 || strcmp(word, "-w") == 0 || strcmp(word, "-g") == 0 ||
            (word[1] && strchr("DIOUW", word[1])) || (word[1] == '-' && isalpha((unsigned char)word[2])));
}

/* pyopencl joins a list with spaces, so its items may hold several words, or a folder in quotes. But an item such as
 * `-DSUM=1 + 2` or `-DNAME="text"` is one word as it stands. */
static bool needs_splitting(const char *item, StringList parts, const char *before)
{
    if (parts.count == 1 && (strcmp(before, "-I") == 0 || strncmp(item, "-I", 2) == 0))
        return strchr("\"'", item[strlen(item) - 1]) != NULL;
    for (int i = 0; i < parts.count; i++)
        if (!reads_as_option(parts.items[i]) && !awaits_value(i ? parts.items[i - 1] : before))
            return false;
    return parts.count != 1 || isspace((unsigned char)*item);
}

StringList option_words(Task *task, HostOptions options)
{
    StringList words = {0};
    split_text(task, options.text, &words);
    for (const char *const *item = options.items; item && *item; item++) {
        StringList parts = {0};
        if (try_to_split(task, *item, &parts) &&
            needs_splitting(*item, parts, words.count ? words.items[words.count - 1] : ""))
            append_words(task, &words, parts);
        else
            APPEND(&task->arena, words, *item);
    }
    return words;
}

typedef struct Splitting {
    const char *text;
    char **words;
} Splitting;

static void split_into_block(Task *task, void *context)
{
    Splitting *splitting = context;
    StringList words = {0};
    split_text(task, splitting->text, &words);
    size_t bytes = sizeof(char *);
    for (int i = 0; i < words.count; i++)
        bytes += sizeof(char *) + strlen(words.items[i]) + 1;
    char **block = splitting->words = calloc(1, bytes);
    if (!block)
        task_fail(task, HOST_OUT_OF_MEMORY, NULL);
    char *next = (char *)(block + words.count + 1);
    for (int i = 0; i < words.count; i++) {
        block[i] = next;
        next = stpcpy(next, words.items[i]) + 1;
    }
}

HostResult host_split_words(const char *text, char ***words)
{
    Splitting splitting = {.text = text};
    const HostResult result = task_run(NULL, split_into_block, &splitting);
    *words = splitting.words;
    return result;
}

bool has_word_starting(StringList words, const char *start)
{
    for (int i = 0; i < words.count; i++)
        if (strncmp(words.items[i], start, strlen(start)) == 0)
            return true;
    return false;
}

StringList keep_words(Task *task, StringList words)
{
    StringList kept = {0};
    for (int i = 0; i < words.count; i++)
        APPEND(&task->kept, kept, arena_format(&task->kept, "%s", words.items[i]));
    return kept;
}
