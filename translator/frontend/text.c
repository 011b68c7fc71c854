#include "frontend/text.h"

#include <ctype.h>
#include <string.h>

const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

bool starts_with_word(const char *text, const char *word)
{
    const char *rest = after_prefix(text, word);
    return rest && !is_word_character(*rest);
}

const char *token_end(const char *token)
{
    const char *end = token;
    if (*token == '#' || !*token)
        return token + strcspn(token, "\n");
    if (*token == '"' || *token == '\'') {
        for (end++; *end && *end != *token && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        return end + (*end == *token);
    }
    while (is_word_character(*end))
        end++;
    return end == token ? end + 1 : end;
}

const char *next_token(const char *token)
{
    do
        token = token_end(token);
    while (isspace((unsigned char)*token) || *token == '#');
    return token;
}

const char *find_outside_brackets(const char *token, char wanted)
{
    for (int depth = 0; *token && (depth || *token != wanted); token = next_token(token)) {
        depth += (strchr("([{", *token) != NULL) - (strchr(")]}", *token) != NULL);
        if (depth < 0)
            break;
    }
    return token;
}

/* Decodes what follows a backslash, and moves past it. */
static char decode_escape(const char **text)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    int code = 0, digits = 0;
    for (; digits < 3 && **text >= '0' && **text <= '7'; digits++)
        code = 8 * code + *(*text)++ - '0';
    if (digits)
        return (char)code;
    const char *letter = strchr(letters, **text);
    return *(letter ? ((*text)++, meanings + (letter - letters)) : (*text)++);
}

char *decode_string(Arena *arena, const char *quote, size_t *length)
{
    const char *end = token_end(quote) - 1;
    char *decoded = arena_allocate(arena, (size_t)(end - quote) + 1);
    size_t count = 0;
    for (const char *next = quote + 1; next < end; count++) {
        decoded[count] = *next++;
        if (decoded[count] == '\\')
            decoded[count] = decode_escape(&next);
    }
    if (length)
        *length = count;
    return decoded;
}
