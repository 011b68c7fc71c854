#include "includes.h"

#include "cache.h"
#include "streams.h"
#include "support/table.h"

#include <string.h>
#include <sys/stat.h>

typedef struct Set {
    Table members;
    StringList list;
} Set;

static void add(Task *task, Set *set, const char *text)
{
    if (table_get(&set->members, text))
        return;
    table_put(&task->arena, &set->members, text, set);
    APPEND(&task->arena, set->list, text);
}

bool is_unrepeatable(Span text)
{
    static const char *const words[] = {"__has_include", "__DATE__", "__TIME__", "__TIMESTAMP__"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (text.size && memmem(text.data, text.size, words[i], strlen(words[i])))
            return true;
    return false;
}

/* Zero for a file that cannot be read. */
static Digest digest_file(Task *task, const char *path)
{
    const Span content = read_span_at(&task->arena, path);
    return content.data ? digest_of(content) : (Digest){0};
}

static bool is_settled(Task *task, const char *path, struct timespec started)
{
    struct stat status;
    return !is_unrepeatable(read_span_at(&task->arena, path)) && stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec < started.tv_sec ||
            (status.st_ctim.tv_sec == started.tv_sec && status.st_ctim.tv_nsec < started.tv_nsec));
}

/* Empty, or ending in a slash. */
static const char *as_prefix(Task *task, const char *folder)
{
    return *folder && folder[strlen(folder) - 1] != '/' ? arena_format(&task->arena, "%s/", folder) : folder;
}

static StringList with_rivals(Task *task, StringList files, StringList folders)
{
    Set prefixes = {0}, names = {0}, paths = {0};
    for (int i = 0; i < folders.count; i++)
        add(task, &prefixes, as_prefix(task, folders.items[i]));
    for (int i = 0; i < files.count; i++)
        add(task, &prefixes,
            arena_copy(&task->arena, files.items[i], (size_t)(basename(files.items[i]) - files.items[i])));
    for (int i = 0; i < files.count; i++) {
        add(task, &paths, files.items[i]);
        for (const char *name = files.items[i]; (name = strchr(name, '/'));) {
            name++;
            if (table_get(&prefixes.members, arena_copy(&task->arena, files.items[i], (size_t)(name - files.items[i]))))
                add(task, &names, name);
        }
    }
    for (int i = 0; i < prefixes.list.count; i++)
        for (int k = 0; k < names.list.count; k++)
            add(task, &paths, arena_format(&task->arena, "%s%s", prefixes.list.items[i], names.list.items[k]));
    return paths.list;
}

bool put_includes(Task *task, Record *record, StringList files, StringList folders, struct timespec started)
{
    const StringList paths = with_rivals(task, files, folders);
    record_put_number(record, (uint64_t)paths.count);
    for (int i = 0; i < paths.count; i++) {
        record_put_text(record, paths.items[i]);
        put_digest(record, digest_file(task, paths.items[i]));
    }
    for (int i = 0; i < files.count; i++)
        if (!is_settled(task, files.items[i], started))
            return false;
    return true;
}

bool includes_are_unchanged(Task *task, RecordReader *reader)
{
    for (size_t left = record_take_count(reader); left > 0; left--) {
        const char *path = record_take_text(reader);
        if (digests_differ(take_digest(reader), digest_file(task, path)))
            return false;
    }
    return !reader->is_broken;
}
