/* Drops the macros that a file never expands. */
#ifndef OCL2C_EMIT_PRUNE_H
#define OCL2C_EMIT_PRUNE_H

#include "support/arena.h"

#include <stdbool.h>

typedef struct Piece {
    const char *text;
    bool is_fixed; /* it stays exactly as it is */
} Piece;

typedef LIST(Piece) PieceList;

/* Joins the pieces, less the unused macros, their comments and the conditionals that held nothing else. */
const char *without_unused_macros(Arena *arena, PieceList pieces);

#endif
