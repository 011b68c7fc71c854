/* Text written with stdio and kept in an arena. */
#ifndef OCL2C_SUPPORT_STREAM_H
#define OCL2C_SUPPORT_STREAM_H

#include "support/arena.h"

#include <stdio.h>

typedef struct Text {
    FILE *stream;
    char *bytes;
    size_t length;
} Text;

/* Ends the program if the system has no memory, as the arena does. */
FILE *open_text(Text *text);

/* Returns what was written, or NULL if `text` is not open. */
char *close_text(Arena *arena, Text *text);

#endif
