/* Integers and addresses as sums of terms, and what that tells about two accesses to memory. */
#ifndef OCL2C_ANALYSIS_SUM_H
#define OCL2C_ANALYSIS_SUM_H

#include "ir/build.h"

enum { MOST_TERMS = 10 };

typedef struct Term {
    Node *value;
    int64_t factor;
} Term;

/* root + constant + each term's value times its factor. Only an address has a root, and its unit is the byte. */
typedef struct Sum {
    Node *root;
    int64_t constant;
    int count;
    Term terms[MOST_TERMS];
    bool is_modular; /* right only modulo 2^32 */
    bool is_valid;   /* false if it has too many terms or too large numbers */
} Sum;

Sum sum_of_integer(const Function *function, Node *value);
Sum sum_of_address(const Function *function, Node *pointer);
/* For comparing the addresses of two accesses that both happen: where it can, it sees through `uint` arithmetic. */
Sum sum_of_access(const Function *function, const Node *access);
/* Adds factor * value, taken apart as far as no operation in it can wrap. */
void add_to_sum(const Function *function, Sum *sum, Node *value, int64_t factor);
/* Whether the two differ in their constants at most. */
bool same_terms(const Sum *a, const Sum *b);
/* An integer's sum as an I64. */
Node *build_sum(Builder *builder, const Sum *sum);

/* The pointer before any OFFSET. */
Node *root_of(Node *pointer);
/* The private object that a value points into, as far as its root tells; else NULL. */
Object *private_object(Node *value);
/* The space of a LOAD, STORE or ATOMIC, with SPACE_GENERIC resolved where its root tells. */
Space accessed_space(const Function *function, const Node *access);
/* Whether an access is to local or private memory or to the program's own objects, whose limits are below 2 GiB... */
bool is_small_memory(const Function *function, const Node *access);
/* ...or else to a buffer that the version assumes to be as small. */
bool stays_within_2_gib(const Function *function, const Node *access);
/* Whether two nodes that read or write may touch the same buffer or object... */
bool may_share_memory(const Function *function, const Node *a, const Node *b);
/* ...or even the same byte, in one work-item. */
bool may_overlap(const Function *function, const Node *a, const Node *b);
/* Whether a node inside `block` may write what `access` touches. */
bool may_be_written(const Function *function, const Node *access, const Block *block);
/* Whether the address moves on by one element as `counter` does by one. */
bool walks_with(const Function *function, const Node *access, const Node *counter);
Scalar accessed_type(const Node *access);

#endif
