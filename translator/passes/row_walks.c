/* Unrolls a loop in which each work-item walks along a row of its own: `a[row * n + j]`.
 *
 * Needs:  regions, and the lane dimension.
 * Leaves: bundles of four neighbouring loads, which the vectoriser turns into a transposition instead of four gathers.
 */
#include "analysis/loops.h"
#include "analysis/memory.h"
#include "analysis/strides.h"
#include "ir/constant.h"
#include "passes/bounds.h"
#include "passes/passes.h"

enum { ROUNDS = 4, LARGEST_BODY = 80 };

static bool walks_rows(const Work *work, const Strides *strides, const Memory *memory, const CountedLoop *counted)
{
    const Function *function = work->function;
    FOR_EACH_NODE (node, counted->loop->body) {
        if (node->op != OP_LOAD || stride_of(strides, node).pattern == UNIFORM ||
            accessed_space(function, node) == SPACE_PRIVATE ||
            has_step(stride_of(strides, node->operands[0]), scalar_bytes(node->type)) || scalar_bytes(node->type) < 4)
            continue;
        if (!walks_row(function, node, counted->read))
            continue;
        Effects effects = effects_of(work->scratch, function, counted->loop->body);
        return !may_be_written(memory, node, counted->loop, &effects);
    }
    return false;
}

/* The original loop stays, for the last rounds. */
static void unroll(Work *work, const CountedLoop *counted)
{
    Node *loop = counted->loop;
    Node *limit = invariant_before(work->arena, work->function, counted->limit, loop);
    Builder builder = builder_before(work->arena, work->function, loop);
    Node *last = build_exact(&builder, OP_SUB, build_comparable(&builder, limit), build_integer(&builder, I64, ROUNDS));
    Node *unrolled = build_loop(&builder);
    Copier copier = {.builder = builder_inside(&builder, unrolled->body)};
    Node *counter = build_convert(&copier.builder, I64, build_get(&copier.builder, counted->read->variable));
    build_break_if(&copier.builder, build_binary(&copier.builder, OP_GT, counter, last), unrolled);
    for (int round = 0; round < ROUNDS; round++) {
        copy_nodes(&copier, loop->body->first, counted->exit);
        copy_nodes(&copier, counted->exit->next, NULL);
        counted->update->copy->operands[0]->name = NULL;
        forget_copies(loop->body->first, NULL);
    }
}

bool unroll_row_walks(Work *work)
{
    Function *function = work->function;
    Strides strides = find_lane_strides(work->scratch, function);
    Memory memory = analyse_memory(work->scratch, function);
    LIST(CountedLoop) loops = {0};
    FOR_EACH_NESTED (node, &function->body) {
        CountedLoop counted;
        if (node->op == OP_LOOP && count_nodes(node->body) <= LARGEST_BODY && !contains_op(node->body, OP_LOOP) &&
            match_counted_loop(node, &counted) && counted.step && is_constant(counted.step, 1) &&
            !counted.has_other_exits && !counted.includes_limit &&
            (scalar_bytes(counted.read->type) < 8 || (counted.start && is_comparable(function, counted.start))) &&
            stride_of(&strides, counted.exit).pattern == UNIFORM && walks_rows(work, &strides, &memory, &counted))
            APPEND(work->scratch, loops, counted);
    }
    for (int i = 0; i < loops.count; i++)
        unroll(work, &loops.items[i]);
    return loops.count > 0;
}
