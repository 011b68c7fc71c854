/* What each pointer may point into, wherever in the function it is used. Passes ask memory.h, which builds on this. */
#ifndef OCL2C_ANALYSIS_POINTERS_H
#define OCL2C_ANALYSIS_POINTERS_H

#include "ir/ir.h"

enum { MOST_TARGETS = 8 };

/* An object, what a parameter points to, or the pixels of an image parameter. */
typedef struct Allocation {
    const Object *object;
    int parameter; /* -1 for an object */
    bool is_pixels;
} Allocation;

typedef struct Targets {
    int count;
    bool is_open; /* it came out of memory, a call or a number, and may point elsewhere too */
    Allocation items[MOST_TARGETS];
} Targets;

typedef struct Pointers {
    const Function *function;
    int known_nodes, known_variables;
    Targets **of_node,
        **of_variable; /* NULL for none. A 64-bit integer has those of the addresses that it came from. */
    bool *escapes;     /* by parameter: an open pointer may point there */
} Pointers;

Pointers trace_pointers(Arena *arena, const Function *function);
/* Also for a pointer that was built after the tracing. */
Targets targets_of(const Pointers *pointers, Node *pointer);

static inline bool same_allocation(Allocation a, Allocation b)
{
    return a.object == b.object && a.parameter == b.parameter && a.is_pixels == b.is_pixels;
}

#endif
