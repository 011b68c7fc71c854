#include "compilation.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED_LINE = 400 };

static void print_place(FILE *out, Location location)
{
    if (!location.file)
        fputs("ocl2c: ", out);
    else if (location.line <= 0)
        fprintf(out, "%s: ", location.file);
    else
        fprintf(out, "%s:%d:%d: ", location.file, location.line, location.column);
}

/* Columns count bytes, so the caret's line copies tabs and skips the tails of UTF-8 characters. */
static void print_with_caret(FILE *out, const char *line, size_t column)
{
    size_t length = strcspn(line, "\r\n");
    if (length > MAX_QUOTED_LINE || column > length + 1)
        return;
    fprintf(out, "%.*s\n", (int)length, line);
    for (size_t i = 0; i + 1 < column; i++)
        if ((line[i] & 0xC0) != 0x80)
            fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

static void quote_line(FILE *out, Location location)
{
    FILE *source = location.file && location.line > 0 ? fopen(location.file, "r") : NULL;
    if (!source)
        return;
    char *line = NULL;
    size_t capacity = 0;
    int lines_read = 0;
    while (lines_read < location.line && getline(&line, &capacity, source) >= 0)
        lines_read++;
    if (lines_read == location.line)
        print_with_caret(out, line, (size_t)location.column);
    free(line);
    fclose(source);
}

void fail(Compilation *compilation, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&compilation->arena, format, arguments);
    va_end(arguments);
    print_place(compilation->messages, location);
    fprintf(compilation->messages, "error: %s\n", text);
    quote_line(compilation->messages, location);
    longjmp(compilation->on_error, 1);
}

static void print_once(Compilation *compilation, Location location, const char *kind, const char *text)
{
    Arena *arena = &compilation->arena;
    char *key =
        arena_format(arena, "%s:%d:%d:%s", location.file ? location.file : "", location.line, location.column, text);
    if (table_get(&compilation->remarks, key))
        return;
    table_put(arena, &compilation->remarks, key, key);
    print_place(compilation->messages, location);
    fprintf(compilation->messages, "%s: %s\n", kind, text);
}

void remark(Compilation *compilation, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (compilation->options.explain)
        print_once(compilation, location, "remark", arena_vformat(&compilation->arena, format, arguments));
    va_end(arguments);
}

void warn(Compilation *compilation, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!compilation->hides_warnings)
        print_once(compilation, location, "warning", arena_vformat(&compilation->arena, format, arguments));
    va_end(arguments);
}

bool is_enabled(const Compilation *compilation, const char *optimisation)
{
    const StringList *disabled = &compilation->options.disabled;
    for (int i = 0; i < disabled->count; i++)
        if (strcmp(disabled->items[i], optimisation) == 0)
            return false;
    return true;
}
