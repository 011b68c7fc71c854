/* Runs a group in lockstep through a loop that strides by the size of the range, as a GPU would. */
#include "passes/interchange.h"

#include "analysis/memory.h"
#include "passes/bounds.h"

enum { SHORTEST_GROUP_STRIDE = 32 };

static bool indexes_memory(const Function *function, const CountedLoop *counted)
{
    FOR_EACH_NODE (node, counted->loop->body) {
        if (!is_access(node))
            continue;
        Index address = address_index(function, node->operands[0]);
        if (factor_of(&address, counted->read))
            return true;
    }
    return false;
}

/* `for (i = id; i < n; i += size)`. Since `i` indexes memory, it is taken not to wrap. */
bool is_grid_stride(const Divergence *divergence, const Function *function, const CountedLoop *counted)
{
    Index start = exact_index(function, counted->start);
    if (!is_comparable(function, counted->start) || !varies(divergence, counted->start) || !start.is_valid ||
        !is_size_of_range(counted->step) ||
        (counted->step->op == OP_CONSTANT && counted->step->bits < SHORTEST_GROUP_STRIDE))
        return false;
    for (int i = 0; i < start.count; i++)
        if (varies(divergence, start.terms[i].value) &&
            (id_dimension(start.terms[i].value) < 0 || start.terms[i].factor < 0))
            return false;
    return indexes_memory(function, counted);
}

/* for (round = 0; lowest start + round < n; round += size) { if (start + round < n) body; barrier; } */
void lock_steps(Work *work, const CountedLoop *counted)
{
    Node *loop = counted->loop;
    Node *limit = invariant_before(work->arena, work->function, counted->limit, loop);
    Node *step = invariant_before(work->arena, work->function, counted->step, loop);
    Builder builder = builder_before(work->arena, work->function, loop);
    Index lowest = exact_index(work->function, counted->start);
    for (int i = 0; i < lowest.count; i++)
        if (id_dimension(lowest.terms[i].value) >= 0)
            lowest.terms[i].value = build_id_origin(&builder, lowest.terms[i].value);
    Node *first = build_index(&builder, &lowest, I64, 1, true);
    limit = build_comparable(&builder, limit);
    Variable *rounds = add_variable(work->arena, work->function, "advance", I64);
    build_set(&builder, rounds, build_integer(&builder, I64, 0));

    Node *outer = build_loop(&builder);
    builder = builder_inside(&builder, outer->body);
    Node *advance = build_get(&builder, rounds);
    build_break_if(&builder, build_binary(&builder, OP_GE, build_exact(&builder, OP_ADD, first, advance), limit),
                   outer);
    Node *position = build_exact(&builder, OP_ADD, build_convert(&builder, I64, counted->start), advance);
    Node *guard = build_if(&builder, build_binary(&builder, OP_LT, position, limit));
    build_node(&builder, OP_BARRIER, VOID, 0, NULL);
    build_set(&builder, rounds, build_exact(&builder, OP_ADD, advance, build_convert(&builder, I64, step)));

    builder = builder_inside(&builder, guard->body);
    Node *counter =
        build_exact(&builder, OP_ADD, counted->start, build_convert(&builder, counted->read->type, advance));
    counter->name = counted->read->variable->name;
    build_set(&builder, counted->read->variable, counter);
    remove_node(counted->exit);
    move_nodes(loop->body->first, NULL, guard->body, NULL);
    remove_node(loop);
}
