/* Moves the loop over work-items inside a loop of the kernel, by giving that loop a barrier.
 *
 * A gang that runs a whole loop alone touches a sliver of each far-apart row or stride. In lockstep with the rest of
 * its group, as on a GPU, it reads memory in long runs and shares what it loads.
 *
 * Needs:  one region, and the lane dimension.
 * Leaves: barriers for barriers.c to cut at, and a tile for the runtime.
 */
#include "passes/interchange.h"

enum { LARGEST_BODY = 200 };

static bool all_arrive(const Divergence *divergence, const Node *loop)
{
    for (const Node *around = owner_of(loop); around->op != OP_REGION; around = owner_of(around))
        if (varies(divergence, around))
            return false;
    return true;
}

static bool is_candidate(const Divergence *divergence, Node *loop, CountedLoop *counted)
{
    return loop->op == OP_LOOP && count_nodes(loop->body) <= LARGEST_BODY && !contains_op(loop->body, OP_LOOP) &&
           !contains_op(loop->body, OP_BARRIER) && all_arrive(divergence, loop) && match_counted_loop(loop, counted) &&
           counted->step && counted->start && !counted->has_other_exits && !counted->includes_limit &&
           scalar_bytes(counted->read->type) >= 4 && !varies(divergence, counted->limit) &&
           !varies(divergence, counted->step) &&
           !is_live(divergence->liveness.after[loop->id], counted->read->variable);
}

bool interchange_loops(Work *work)
{
    Function *function = work->function;
    if (function->waits) /* a barrier would stop a work-item before it releases the next */
        return false;
    for (int i = 0; i < function->objects.count; i++)
        if (function->objects.items[i]->space == SPACE_PRIVATE) /* each work-item would need its own copy */
            return false;
    Strides strides = find_lane_strides(work->scratch, function);
    Memory memory = analyse_memory(work->scratch, function);
    LIST(CountedLoop) lockstep = {0};
    LIST(Strip) strips = {0};
    bool shares_rows = false;
    FOR_EACH_NESTED (node, &function->body) {
        Strip strip = {0};
        if (!is_candidate(&strides.divergence, node, &strip.counted))
            continue;
        if (gains_from_strips(work, &strides, &memory, &strip))
            APPEND(work->scratch, strips, strip);
        else if (is_grid_stride(&strides.divergence, function, &strip.counted))
            APPEND(work->scratch, lockstep, strip.counted);
        else
            continue;
        shares_rows |= strip.shared.count > 0;
        if (work->is_explained)
            remark(work->compilation, node->location, "the loop over work-items runs inside this loop");
    }
    for (int i = 0; i < lockstep.count; i++)
        lock_steps(work, &lockstep.items[i]);
    for (int i = 0; i < strips.count; i++)
        cut_into_strips(work, &strips.items[i]);
    if (lockstep.count + strips.count == 0)
        return false;
    choose_tile(function, shares_rows);
    return true;
}
