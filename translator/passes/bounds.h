/* Arithmetic on the local ids of a region. */
#ifndef OCL2C_PASSES_BOUNDS_H
#define OCL2C_PASSES_BOUNDS_H

#include "ir/build.h"

/* The value, as an I64, that an id has where the local id is zero. */
Node *build_id_origin(Builder *builder, const Node *id);
/* An integer as an I64 that compares with any id just as it does, and leaves room to add one. */
Node *build_comparable(Builder *builder, Node *value);
/* Whether a region's bounds leave it no work-item. */
Node *build_is_empty(Builder *builder, const Node *region);
/* Whether an integer, like an id, is near enough to zero to be compared with such a number. */
bool is_comparable(const Function *function, Node *value);

#endif
