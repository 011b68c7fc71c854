#include "emit/text.h"

#include <string.h>

void write_string_literal(FILE *out, const char *bytes, size_t length)
{
    fputc('"', out);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool starts_trigraph = byte == '?' && i > 0 && bytes[i - 1] == '?';
        if (byte == '"' || byte == '\\' || starts_trigraph)
            fprintf(out, "\\%c", byte);
        else if (byte == '\n')
            fputs("\\n", out);
        else if (byte == '\t')
            fputs("\\t", out);
        else if (byte < ' ' || byte > '~')
            fprintf(out, "\\%03o", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}

static bool must_stay_apart(char first, char second)
{
    return (first == '*' && second == '/') || (first == '/' && second == '*') || (first == '?' && second == '?');
}

const char *comment_text(Arena *arena, const char *text)
{
    char *safe = arena_allocate(arena, 2 * strlen(text) + 1), *next = safe;
    for (; *text; text++) {
        *next++ = (unsigned char)*text < ' ' ? ' ' : *text;
        if (must_stay_apart(text[0], text[1]))
            *next++ = ' ';
    }
    return safe;
}
