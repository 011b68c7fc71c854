/* Preprocessed files, as hosts keep them between the front end's two runs and in program binaries. */
#ifndef OCL2C_FRONTEND_PIECES_H
#define OCL2C_FRONTEND_PIECES_H

#include "compilation.h"
#include "reflect/record.h"

/* Stored as its name, its options and its text; users' binaries hold these, so that never changes. */
typedef struct Piece {
    const char *name;
    StringList options; /* clang's; only the -cl- ones are stored */
    char *text;
} Piece;

typedef LIST(Piece) Pieces;

/* Reads the input as stored pieces, at least one. */
Pieces read_pieces(Compilation *compilation);
Span store_pieces(Arena *arena, Pieces pieces);

#endif
