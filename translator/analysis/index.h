/* The one form of indices and addresses: a base, a constant, and values times their strides.
 *
 * Passes never take arithmetic apart themselves. They read this form, or ask strides.h how its terms move from one
 * work-item, group or round of a loop to the next.
 */
#ifndef OCL2C_ANALYSIS_INDEX_H
#define OCL2C_ANALYSIS_INDEX_H

#include "ir/build.h"

enum { MOST_TERMS = 10 };

/* An id, a loop's counter, or any value that does not come apart. */
typedef struct Term {
    Node *value;
    int64_t factor;
} Term;

/* base + constant + each term's value times its factor. Only an address has a base, and its unit is the byte. */
typedef struct Index {
    Node *base;
    int64_t constant;
    int count;
    Term terms[MOST_TERMS]; /* in the source's order */
    bool is_valid;          /* false if it has too many terms or too large numbers */
} Index;

/* These differ in which operations they take apart. Right as whole numbers: */
Index exact_index(const Function *function, Node *integer);
/* Right modulo the range of an integer of `bytes`; for a pointer too: */
Index modular_index(const Function *function, Node *value, int bytes);
/* Right as an address, which wraps as a 64-bit integer does: */
Index address_index(const Function *function, Node *pointer);
/* Likewise, but with its 32-bit arithmetic left whole, or all its arithmetic: */
Index coarse_index(Node *pointer, bool splits_longs);

/* The pointer before any OFFSET. */
Node *root_of(Node *pointer);
/* Whether a pointer lies a constant number of bytes from its root. */
bool constant_offset(Node *pointer, int64_t *offset);
/* Whether the two differ in their constants at most. */
bool same_terms(const Index *a, const Index *b);
/* Zero if `value` is no term. */
int64_t factor_of(const Index *index, const Node *value);
/* The greatest divisor that all its factors have in common; zero if it has no terms. */
int64_t grain_of(const Index *index);
Term take_term(Index *index, int place);

/* The constant and the terms, in multiples of `unit`. Unless `is_exact`, the arithmetic may wrap. */
Node *build_index(Builder *builder, const Index *index, Scalar type, int64_t unit, bool is_exact);

#endif
