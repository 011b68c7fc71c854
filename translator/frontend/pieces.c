#include "frontend/pieces.h"

#include "frontend/text.h"

#include <errno.h>
#include <string.h>

static Span read_input(Compilation *compilation)
{
    FILE *file = fopen(compilation->options.input, "rb");
    if (!file)
        fail(compilation, (Location){0}, "cannot read '%s': %s", compilation->options.input, strerror(errno));
    Record whole = {.arena = &compilation->arena};
    char part[1 << 16];
    for (size_t size; (size = fread(part, 1, sizeof part, file));)
        record_append(&whole, part, size);
    fclose(file);
    return record_span(&whole);
}

Pieces read_pieces(Compilation *compilation)
{
    RecordReader reader = {.arena = &compilation->arena, .rest = read_input(compilation)};
    Pieces pieces = {0};
    do {
        Piece piece = {.name = record_take_text(&reader)};
        piece.options = record_take_texts(&reader);
        piece.text = (char *)record_take_text(&reader);
        if (reader.is_broken)
            fail(compilation, (Location){0}, "'%s' is not a preprocessed program", compilation->options.input);
        APPEND(reader.arena, pieces, piece);
    } while (reader.rest.size);
    return pieces;
}

Span store_pieces(Arena *arena, Pieces pieces)
{
    Record record = {.arena = arena};
    for (const Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        StringList options = {0};
        for (int i = 0; i < piece->options.count; i++)
            if (after_prefix(piece->options.items[i], "-cl-"))
                APPEND(arena, options, piece->options.items[i]);
        record_put_text(&record, piece->name);
        record_put_texts(&record, options);
        record_put_text(&record, piece->text);
    }
    return record_span(&record);
}
