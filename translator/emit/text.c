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

/* The bytes of the UTF-8 character at `text`, or zero if there is none. */
static int decode_character(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = *text < 0x80 ? 1 : *text < 0xC0 || *text > 0xF4 ? 0 : 2 + (*text >= 0xE0) + (*text >= 0xF0);
    *code = length > 1 ? *text & (0x7FU >> length) : *text;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    return *code < least[length] || *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF) ? 0 : length;
}

/* Those that break a line, or turn the direction of writing, which compilers warn of. */
static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *comment_text(Arena *arena, const char *text)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    char *safe = arena_allocate(arena, strlen(replacement) * strlen(text) + 1), *next = safe;
    while (*text) {
        uint32_t code = 0;
        int length = decode_character((const unsigned char *)text, &code);
        if (length == 0 || is_control(code))
            next = stpcpy(next, length ? " " : replacement);
        else
            next = mempcpy(next, text, (size_t)length);
        if (must_stay_apart(text[0], text[1]))
            *next++ = ' ';
        text += length ? length : 1;
    }
    return safe;
}
