/* Writes the IR as text, for --dump-after and for the verifier's complaints. */
#ifndef OCL2C_IR_PRINT_H
#define OCL2C_IR_PRINT_H

#include "ir/ir.h"

/* A value is %id, a variable $name.id and an object @name.id. */
void print_function(const Function *function, FILE *out);

extern const char *const query_names[QUERY_COUNT];
extern const char *const atomic_names[];

#endif
