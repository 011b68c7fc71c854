#include "cli/depfile.h"

#include "support/stream.h"

#include <string.h>

/* make has no spelling for a line break, and reads a rule with ';' or '=' as something else. */
static const char *escaped(Compilation *compilation, const char *path)
{
    if (strpbrk(path, "\n\r\t;=|") || path[strlen(path) - 1] == '\\')
        fail(compilation, (Location){0}, "make cannot read the name '%s'; rename the file or leave out -MD", path);
    char *text = arena_allocate(&compilation->arena, 2 * strlen(path) + 1), *next = text;
    for (size_t backslashes = 0; *path; path++) {
        if (*path == '$')
            *next++ = '$';
        else if (strchr(" #:", *path))
            next = (char *)memset(next, '\\', backslashes + 1) + backslashes + 1;
        backslashes = *path == '\\' ? backslashes + 1 : 0;
        *next++ = *path;
    }
    return text;
}

const char *dependency_rule(Compilation *compilation, const Request *request)
{
    Arena *arena = &compilation->arena;
    const Options *options = &compilation->options;
    StringList targets = request->targets, files = {0};
    if (!request->targets.count) {
        APPEND(arena, targets, escaped(compilation, options->output));
        if (options->header)
            APPEND(arena, targets, escaped(compilation, options->header));
    }
    for (int i = 0; i < compilation->dependencies.count; i++)
        APPEND(arena, files, escaped(compilation, compilation->dependencies.items[i]));

    Text text;
    FILE *out = open_text(&text);
    for (int i = 0; i < targets.count; i++)
        fprintf(out, "%s%s", targets.items[i], i + 1 < targets.count ? " " : ":");
    for (int i = 0; i < files.count; i++)
        fprintf(out, "%s%s", i ? " \\\n  " : " ", files.items[i]);
    fputc('\n', out);
    for (int i = 1; request->phony_targets && i < files.count; i++)
        fprintf(out, "\n%s:\n", files.items[i]);
    return close_text(arena, &text);
}
