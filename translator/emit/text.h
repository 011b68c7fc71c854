/* Keeps the user's text and names from meaning anything else in generated C. */
#ifndef OCL2C_EMIT_TEXT_H
#define OCL2C_EMIT_TEXT_H

#include "support/table.h"

#include <stdbool.h>
#include <stdio.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* Writes the bytes as a string literal, quotes included. */
void write_string_literal(FILE *out, const char *bytes, size_t length);

/* `text` on one line of valid UTF-8, safe inside a block comment. */
const char *comment_text(Arena *arena, const char *text);

/* Whether a variable, parameter or field can't have this name: it is a keyword of C or C++, a macro, an integer type,
 * or ours or the compiler's. Names such as `index` and `y1` are free, and hide the C library's. */
bool is_reserved_local_name(const char *name);

/* The same at file scope, where the C library's names are taken too. */
bool is_reserved_name(const char *name);

/* Whether one of the system's headers that only the runtime includes may declare or define it. Public names need not
 * avoid these. */
bool is_runtime_name(const char *name);

/* `name`, or a close one if `is_reserved` holds for it. */
const char *unreserved_name(Arena *arena, const char *name, bool (*is_reserved)(const char *));

/* The same, but also unlike the names in `taken`, which it joins. */
const char *claim_name(Arena *arena, Table *taken, const char *name, bool (*is_reserved)(const char *));

#endif
