/* The vectoriser's parts: gangs.c loops over a region, control.c turns branches into masks, values.c and affine.c
 * widen arithmetic, memory.c widens accesses, hoist_guards.c tests a gang's guards at once, calls.c makes vector
 * forms of helpers, and lanes.c runs what cannot be widened. */
#ifndef OCL2C_VECTORISE_VECTORISE_H
#define OCL2C_VECTORISE_VECTORISE_H

#include "analysis/bundles.h"
#include "passes/passes.h"

enum { MOST_VECTORS = 4 };

/* A value as base + step * lane, over all the lanes of one row of the gang. A uniform value has only a base. */
typedef struct Affine {
    Node *base;  /* an I64 if the value is LINEAR and exact; else of the value's type */
    Node *step;  /* an I64 */
    Node *guard; /* the form holds if this does; NULL for always */
} Affine;

/* A gang has `rows` times `vectors` parts, each one vector of work-items. */
typedef struct Widened {
    Affine *rows;
    Node **parts; /* unless the value is uniform along the lanes */
} Widened;

typedef struct WidenedVariable {
    Variable **copies; /* by part if it is VARYING; else bases, by row */
    Variable **steps;  /* by row, if it is LINEAR with a symbolic step */
} WidenedVariable;

/* The lanes that run, in each vector; all NULL if every lane does. Gangs of several rows are never masked. */
typedef struct Mask {
    Node *vectors[MOST_VECTORS];
} Mask;

typedef struct Vectoriser {
    Work *work;
    Builder builder;
    const Function *source;
    const Node *region; /* NULL in a function; values and variables from outside it are used as they are */
    Strides strides;
    Memory memory;
    Bundle *const *bundles;
    Gang gang;
    Node *local_ids[3];                 /* of the gang's first work-item, as I64 */
    Widened *values;                    /* by the source's node id */
    WidenedVariable *variables;         /* by the source's variable id */
    Node **constructs;                  /* by node id: what a LOOP or BLOCK became */
    Variable *(*running)[MOST_VECTORS]; /* by node id: the lanes that have not left it, if they can leave apart */
    Mask mask;
    const Node *guarded_gang; /* the IF round a gang whose guards are hoisted */
    NodeList hoisted_guards;
} Vectoriser;

/* A vector of pointers holds plain addresses. */
static inline Scalar lane_type(Scalar type)
{
    return type == POINTER ? U64 : type;
}

/* gangs.c */
Vectoriser start_vectoriser(Work *work, const Function *source, int dimension);

/* calls.c */
Node *widen_call(Vectoriser *vectoriser, const Node *call, int part);

/* values.c */
Stride lane_stride(const Vectoriser *vectoriser, const Node *node);
int count_parts(const Vectoriser *vectoriser);
/* Whether `row` needs a copy of its own, or has the first row's. */
bool is_own_row(const Vectoriser *vectoriser, const Node *node, int row);
Widened *start_value(Vectoriser *vectoriser, const Node *node);
Node *scalar_of(Vectoriser *vectoriser, Node *node, int row);
Node *vector_of(Vectoriser *vectoriser, Node *node, int part);
Node *build_splat(Vectoriser *vectoriser, Node *scalar);
/* `vectors` times the lanes of one, as an I64. */
Node *build_lane_count(Vectoriser *vectoriser, int vectors);
Variable *add_vector_variable(Vectoriser *vectoriser, const char *name, Scalar type);
void name_part(const Vectoriser *vectoriser, Node *part, const Node *source, int index);
void widen_value(Vectoriser *vectoriser, Node *node);
void widen_assignment(Vectoriser *vectoriser, const Node *set);

/* affine.c */
Affine affine_of(Vectoriser *vectoriser, Node *node, int row);
Affine derive_affine(Vectoriser *vectoriser, Node *node, int row);
/* The lanes of one vector of a row. */
Node *build_ramp(Vectoriser *vectoriser, Affine affine, Scalar type, int vector);

/* Whether `condition` is `wanted` in all the lanes of a row. */
Node *in_every_lane(Vectoriser *vectoriser, Node *condition, bool wanted, int row);

/* hoist_guards.c */
/* Returns the guard of an address if it must still be tested where it stands, else NULL. */
Node *hoist_guard(Vectoriser *vectoriser, Node *pointer, Node *guard);
/* The side that all lanes are then known to take, or NULL. */
const Block *hoist_branch(Vectoriser *vectoriser, const Node *branch);
/* A short side that all lanes mostly take, and that should have an unmasked copy; or NULL. */
const Block *side_worth_a_copy(const Vectoriser *vectoriser, const Node *branch);
/* Adds the hoisted guards to the condition of the IF that holds the gang. */
void test_hoisted_guards(Vectoriser *vectoriser, Node *gang);

/* memory.c */
void widen_access(Vectoriser *vectoriser, Node *access);
void widen_prefetch(Vectoriser *vectoriser, const Node *prefetch);

/* lanes.c */
void run_each_lane(Vectoriser *vectoriser, Node *node);

/* control.c */
void widen_block(Vectoriser *vectoriser, const Block *block);

#endif
