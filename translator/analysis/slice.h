/* What a value is computed from. */
#ifndef OCL2C_ANALYSIS_SLICE_H
#define OCL2C_ANALYSIS_SLICE_H

#include "ir/build.h"

enum { LARGEST_SLICE = 64 };

/* Each node once, operands before their users, and no constants. */
typedef struct Slice {
    int count;
    bool is_whole; /* false if there are too many, and only some are listed */
    Node *nodes[LARGEST_SLICE];
} Slice;

/* Follows pure operations back from `value`. It ends at reads of variables and memory, and at whatever stands outside
 * `block`, unless that is NULL. */
Slice slice_of(Node *value, const Block *block);
/* Where `node` is listed, or -1. */
int place_in_slice(const Slice *slice, const Node *node);
/* Whether a few pure operations lead from `source` to `value`. */
bool derives_from(Node *value, const Node *source);
/* Computes `value` again, with `replacement` for `source`. The result may overflow where the original doesn't. */
Node *build_substituted(Builder *builder, Node *value, const Node *source, Node *replacement);

#endif
