#include "support/stream.h"

#include <stdlib.h>

static _Noreturn void run_out_of_memory(void)
{
    fputs("ocl2c: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

FILE *open_text(Text *text)
{
    text->stream = open_memstream(&text->bytes, &text->length);
    if (!text->stream)
        run_out_of_memory();
    return text->stream;
}

char *close_text(Arena *arena, Text *text)
{
    if (!text->stream)
        return NULL;
    if (ferror(text->stream) || fclose(text->stream) != 0)
        run_out_of_memory();
    char *copy = arena_copy(arena, text->bytes, text->length);
    free(text->bytes);
    *text = (Text){0};
    return copy;
}
