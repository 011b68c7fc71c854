#include "execute/source.h"

#include "files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct Joiner {
    Session *session;
    const Description *description;
    LIST(char) text;
    Table closed; /* by real path: files that are being read, or that said `#pragma once` */
    size_t bytes_read;
} Joiner;

static void append(Joiner *joiner, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        APPEND(&joiner->session->arena, joiner->text, text[i]);
}

static void mark_line(Joiner *joiner, const char *path, int line)
{
    const char *name = base_name(path);
    const char *mark =
        arena_format(&joiner->session->arena, "#line %d \"%.*s\"\n", line, (int)strcspn(name, "\"\\\n"), name);
    append(joiner, mark, strlen(mark));
}

/* NULL if there is no such file, which is for the compiler to judge: the line may be in a dead `#if`. */
static const char *find_included(Joiner *joiner, const char *includer, Scanner *line)
{
    Session *session = joiner->session;
    const bool is_quoted = take(line, "\"");
    if (!is_quoted && !take(line, "<"))
        return NULL;
    const char *name = arena_copy(&session->arena, line->next, strcspn(line->next, "\">"));
    const char *path = join_path(session, directory_of(session, includer), name);
    if (is_quoted && is_file(path))
        return path;
    const StringList *options = &joiner->description->options;
    for (int i = 0; i < options->count; i++)
        if (starts_with(options->items[i], "-I") && is_file(path = join_path(session, options->items[i] + 2, name)))
            return path;
    return NULL;
}

static bool ends_in_comment(const char *line, bool in_comment)
{
    for (bool in_string = false; *line; line++) {
        if (in_comment ? starts_with(line, "*/") : !in_string && starts_with(line, "/*")) {
            in_comment = !in_comment;
            line++;
        } else if (!in_comment && !in_string && starts_with(line, "//")) {
            break;
        } else if (!in_comment && line[1] && (*line == '\\' || (*line == '\'' && !in_string))) {
            line++;
        } else if (!in_comment && *line == '"') {
            in_string = !in_string;
        }
    }
    return in_comment;
}

static void append_file(Joiner *joiner, const char *path)
{
    Session *session = joiner->session;
    char resolved[PATH_MAX];
    const char *identity = arena_format(&session->arena, "%s", realpath(path, resolved) ? resolved : path);
    if (table_get(&joiner->closed, identity))
        return;
    table_put(&session->arena, &joiner->closed, identity, joiner);
    char *rest = read_text(session, path, MAX_SOURCE_BYTES);
    if ((joiner->bytes_read += strlen(rest)) > MAX_SOURCE_BYTES)
        stop_at(session, (Place){.file = path}, "the kernel and its included files pass %d MB", MAX_SOURCE_BYTES >> 20);
    if (joiner->text.count || !starts_with(rest, "#line "))
        mark_line(joiner, path, 1);
    bool in_comment = false, is_once = false;
    for (int number = 1; rest && *rest; number++) {
        char *text = strsep(&rest, "\n");
        if (ends_with(text, "\r"))
            text[strlen(text) - 1] = '\0';
        Scanner line = {session, {path, number, NULL}, text, 0};
        const bool is_directive = !in_comment && take(&line, "#");
        const char *included = is_directive && take(&line, "include") ? find_included(joiner, path, &line) : NULL;
        in_comment = ends_in_comment(text, in_comment);
        if (included) {
            append_file(joiner, included);
            mark_line(joiner, path, number);
            text = in_comment ? "/*" : "";
        } else if (is_directive && take(&line, "pragma") && take(&line, "once")) {
            is_once = true;
            text = (char *)line.next;
        }
        append(joiner, text, strlen(text));
        append(joiner, "\n", 1);
    }
    table_put(&session->arena, &joiner->closed, identity, is_once ? joiner : NULL);
}

const char *read_whole_source(Session *session, const Description *description)
{
    Joiner joiner = {.session = session, .description = description};
    append_file(&joiner, description->source);
    append(&joiner, "", 1);
    return joiner.text.items;
}
