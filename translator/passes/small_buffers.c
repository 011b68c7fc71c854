/* Assumes that every buffer is under 2 GiB, if that spares a kernel the tests of `uint` indices that might wrap.
 *
 * Two valid addresses in such a buffer that are neighbours modulo 2^32 are true neighbours.
 *
 * Needs:  the lane dimension.
 * Leaves: the code as it is; runs.c and the vectoriser act on the assumption.
 */
#include "analysis/strides.h"
#include "analysis/sum.h"
#include "passes/passes.h"

#include <ocl2c/kernel.h>

enum {
    LARGEST_KERNEL = 1000, /* nodes; another version adds to the C compiler's time */
    LEAST_TESTS = 3,       /* outside loops, that repay another version */
};

static bool may_wrap(const Strides *strides, const Node *pointer)
{
    for (; pointer->op == OP_OFFSET; pointer = pointer->operands[0]) {
        Stride index = stride_of(strides, pointer->operands[1]);
        if (index.pattern != UNIFORM)
            return index.pattern == LINEAR && !index.is_exact && pointer->operands[1]->type == U32;
    }
    return false;
}

bool assume_small_buffers(Work *work)
{
    Function *function = work->function;
    if (!(work->may_assume & OCL2C_ASSUMES_SMALL_BUFFERS) || count_nodes(&function->body) > LARGEST_KERNEL)
        return false;
    Strides strides = find_lane_strides(work->scratch, function);
    int tests = 0;
    FOR_EACH_NESTED (node, &function->body)
        if (is_access(node) && !is_small_memory(function, node) && may_wrap(&strides, node->operands[0]))
            tests += is_in_loop(node) ? LEAST_TESTS : 1;
    if (tests >= LEAST_TESTS)
        function->assumptions |= OCL2C_ASSUMES_SMALL_BUFFERS;
    return false;
}
