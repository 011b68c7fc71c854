/* How indices and addresses move: from one lane to the next, or from one group or round of a loop to the next. One
 * set of rules answers for all of them. */
#ifndef OCL2C_ANALYSIS_STRIDES_H
#define OCL2C_ANALYSIS_STRIDES_H

#include "analysis/divergence.h"
#include "analysis/index.h"

typedef enum Pattern { UNSEEN, UNIFORM, LINEAR, VARYING } Pattern;

/* A LINEAR value is base + step * lane, where a pointer's step counts bytes. */
typedef struct Stride {
    Pattern pattern;
    int64_t step;
    bool is_symbolic; /* the step is uniform, but known only at run time */
    bool is_exact;    /* as whole numbers; else only modulo the type's width */
    bool is_guarded;  /* only in gangs that pass a test, such as that no lane is clamped */
    Node *pitch;      /* the last factor of a symbolic step, if it has one */
} Stride;

typedef struct Strides {
    Divergence divergence;
    int dimension; /* that lanes run along */
    Stride *of_node, *of_variable;
} Strides;

Strides find_strides(Arena *arena, const Function *function, Divergence divergence, int dimension);

/* How `value` moves as an id or a counter goes up by one, and other variables and memory hold still. */
Stride stride_over(const Function *function, Node *value, const Node *counter);
/* Whether an access is contiguous across lanes, and far from where it was a round ago. */
bool walks_column(const Strides *strides, const Function *function, const Node *access, const Node *counter);
/* Whether an access moves on by one element in each round, so that those of several rounds are neighbours. */
bool walks_row(const Function *function, const Node *access, const Node *counter);
/* The last OFFSET of an address whose index differs between lanes; its root if there is none. */
Node *offset_by_lane(const Strides *strides, Node *pointer);
/* Whether its lanes are in line only as long as a `uint` index does not wrap. */
bool may_wrap_in_lanes(const Strides *strides, Node *pointer);
/* Whether the 32-bit index of an OFFSET cannot wrap between lanes that all make the access. */
bool cannot_wrap(const Strides *strides, const Function *function, const Node *access, const Node *offset);
/* Whether all the terms are the same in every work-item. */
bool is_uniform_index(const Divergence *divergence, const Index *index);
/* Whether a value is a product of sizes of the range and of small positive constants. */
bool is_size_of_range(Node *value);

/* Whether an operation on two integers has the same operands in every lane, guards permitting: `i / width % height`. */
bool holds_still(const Strides *strides, const Node *node);

/* Along the dimension that the kernel's lanes were given. */
static inline Strides find_lane_strides(Arena *arena, const Function *kernel)
{
    return find_strides(arena, kernel, find_divergence(arena, kernel), kernel->lane_dimension);
}

static inline Stride stride_of(const Strides *strides, const Node *node)
{
    bool differs = varies(&strides->divergence, node) >> strides->dimension & 1;
    return differs ? strides->of_node[node->id] : (Stride){.pattern = UNIFORM, .is_exact = true};
}

static inline bool has_step(Stride stride, int64_t step)
{
    return stride.pattern == LINEAR && !stride.is_symbolic && stride.step == step;
}

/* Whether an AND with this value keeps the low bits of a lane's number, rather than clearing them. */
static inline bool keeps_low_bits(const Node *mask)
{
    return mask->op == OP_CONSTANT ? mask->bits & 1 : mask->op != OP_NOT && mask->op != OP_NEG;
}

#endif
