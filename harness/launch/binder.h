/* What launch.c and argument.c share while they bind one launch. Names are resolved when first needed. */
#ifndef OCL2C_HARNESS_BINDER_H
#define OCL2C_HARNESS_BINDER_H

#include "launch/launch.h"

typedef struct Binder {
    Session *session;
    Launch *launch;
    Table numbers; /* the parameters evaluated so far */
    bool *is_bound;
    int depth;
} Binder;

const Statement *statement_for(Binder *binder, StatementKind kind, const char *name);
/* The index of the kernel's parameter, or -1. */
int find_parameter(const ocl2c_kernel *kernel, const char *name);
/* Guards against names that refer to each other; the caller decrements `depth` on its way out. */
void enter_name(Binder *binder, Place place);

/* A copy with numbers in place of names and sizes. */
Expression *resolve(Binder *binder, Place place, const Expression *expression);
size_t evaluate_size(Binder *binder, Place place, const Expression *expression);

Argument *bind_argument(Binder *binder, int index);
void bind_expectation(Binder *binder, Argument *argument, const Statement *statement);

#endif
