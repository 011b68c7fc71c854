#include "emit/standalone.h"

#include "cli/home.h"
#include "emit/prune.h"
#include "support/stream.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Copy {
    Compilation *compilation;
    Table *copied;
    StringList lines;
} Copy;

static _Noreturn void fail_to_read(Compilation *compilation, const char *path)
{
    fail(compilation, (Location){0}, "cannot read '%s', a part of ocl2c's installation: %s", path, strerror(errno));
}

static char *read_installed(Compilation *compilation, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        fail_to_read(compilation, path);
    char *bytes = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&bytes, &capacity, '\0', file);
    char *text = length < 0 ? NULL : arena_copy(&compilation->arena, bytes, (size_t)length);
    free(bytes);
    fclose(file);
    if (!text)
        fail_to_read(compilation, path);
    return text;
}

/* The path of the file of ours that `line`, in the file `from`, includes; otherwise NULL. */
static const char *included_path(Arena *arena, const char *line, const char *from)
{
    char name[64];
    if (sscanf(line, "#include <ocl2c/%63[^>]", name) == 1)
        return arena_format(arena, "%s/ocl2c/%s", ocl2c_include_directory(), name);
    if (sscanf(line, "#include \"%63[^\"]", name) == 1)
        return arena_format(arena, "%.*s%s", (int)(basename(from) - from), from, name);
    return NULL;
}

static void copy_file(Copy *copy, const char *path)
{
    Arena *arena = &copy->compilation->arena;
    if (table_get(copy->copied, basename(path)))
        return;
    table_put(arena, copy->copied, basename(path), copy->copied);
    APPEND(arena, copy->lines, "");
    char *rest = read_installed(copy->compilation, path);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *included = included_path(arena, line, path);
        if (included)
            copy_file(copy, included);
        else
            APPEND(arena, copy->lines, line);
    }
}

static const char *joined_lines(const Copy *copy)
{
    Text text;
    FILE *out = open_text(&text);
    const char *const *lines = copy->lines.items;
    for (int i = 0; i < copy->lines.count; i++)
        if (*lines[i] || (i + 1 < copy->lines.count && *lines[i + 1]))
            fprintf(out, "%s\n", lines[i]);
    return close_text(&copy->compilation->arena, &text);
}

const char *copy_header(Compilation *compilation, Table *copied, const char *name)
{
    Copy copy = {.compilation = compilation, .copied = copied};
    copy_file(&copy, arena_format(&compilation->arena, "%s/%s", ocl2c_include_directory(), name));
    return joined_lines(&copy);
}

const char *copy_sources(Compilation *compilation, Table *copied, const char *name)
{
    Arena *arena = &compilation->arena;
    const char *folder = arena_format(arena, "%s/%s", ocl2c_data_directory(), name);
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        fail_to_read(compilation, folder);
    StringList paths = {0};
    for (int i = 0; i < count; i++) {
        if (fnmatch("*.c", entries[i]->d_name, FNM_PERIOD) == 0)
            APPEND(arena, paths, arena_format(arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    Copy copy = {.compilation = compilation, .copied = copied};
    for (int i = 0; i < paths.count; i++)
        copy_file(&copy, paths.items[i]);
    return joined_lines(&copy);
}

const char *copy_with_vocabulary(Compilation *compilation, const char *kernels)
{
    static const char directive[] = "\n#include <ocl2c/";
    Arena *arena = &compilation->arena;
    PieceList pieces = {0};
    APPEND(arena, pieces, (Piece){copy_header(compilation, &(Table){0}, "ocl2c/simd.h"), false});
    /* Under --multi-target, the kernels include a header again for each target. */
    for (const char *line; (line = strstr(kernels, directive));) {
        const char *name = strchr(line, '<') + 1;
        APPEND(arena, pieces, (Piece){arena_copy(arena, kernels, (size_t)(line + 1 - kernels)), true});
        APPEND(arena, pieces,
               (Piece){copy_header(compilation, &(Table){0}, arena_copy(arena, name, strcspn(name, ">"))), false});
        kernels = strchrnul(name, '\n');
    }
    APPEND(arena, pieces, (Piece){kernels, true});
    return without_unused_macros(arena, pieces);
}
