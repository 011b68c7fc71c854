/* Reads preprocessed text, for the few facts that libclang's tree leaves out. */
#ifndef OCL2C_FRONTEND_TEXT_H
#define OCL2C_FRONTEND_TEXT_H

#include "support/arena.h"

#include <stdbool.h>

/* What follows `prefix` in `text`; NULL if `text` starts otherwise. */
const char *after_prefix(const char *text, const char *prefix);

bool is_word_character(char c);
bool starts_with_word(const char *text, const char *word);

/* The end of the word, number, quoted literal, directive or other single character at `token`. */
const char *token_end(const char *token);
/* The token after the one at `token`, skipping directives; the final NUL if there is none. */
const char *next_token(const char *token);
/* The first `wanted` character from `token` on that stands outside brackets, or else the bracket that closes them. */
const char *find_outside_brackets(const char *token, char wanted);

/* Decodes the string literal at `quote`, as clang prints one. `length` counts embedded NULs, and may be NULL. */
char *decode_string(Arena *arena, const char *quote, size_t *length);

#endif
