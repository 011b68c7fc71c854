/* Along which dimensions of the range each value, variable and jump may differ between work-items.
 *
 * Work-items that skip some code wait for the others at a known place: the other side of an IF, or the end of a
 * construct that they left. An assignment needs a mask only if its variable is live at such a place; otherwise it may
 * clobber the waiting lanes, and the variable can stay uniform among those that run.
 */
#ifndef OCL2C_ANALYSIS_DIVERGENCE_H
#define OCL2C_ANALYSIS_DIVERGENCE_H

#include "analysis/liveness.h"

typedef struct Divergence {
    /* By node id. For a value, where it differs; for an IF, where its condition does; for a BREAK, and for the LOOP or
     * BLOCK that it leaves, where only some work-items take it; for a SET, where it needs a mask. */
    Dimensions *of_node;
    Dimensions *of_variable;
    Liveness liveness;
} Divergence;

/* The parameters and result of a function that is no kernel are taken to differ everywhere. */
Divergence find_divergence(Arena *arena, const Function *function);

/* Whether it matters how many work-items run `node`, even if they all give it the same operands. */
bool counts_work_items(const Node *node);

static inline Dimensions varies(const Divergence *divergence, const Node *node)
{
    return node->op == OP_CONSTANT ? 0 : divergence->of_node[node->id];
}

#endif
