/* Moves the loop over work-items inside a loop of the kernel, by giving that loop a barrier.
 *
 * A gang that runs a whole loop alone touches a sliver of each far-apart row or stride. In lockstep with the rest of
 * its group, as on a GPU, it reads memory in long runs and shares what it loads.
 *
 * Needs:  one region, and the lane dimension.
 * Leaves: barriers for barriers.c to cut at, and a tile for the runtime.
 */
#include "analysis/loops.h"
#include "analysis/range.h"
#include "analysis/strides.h"
#include "analysis/sum.h"
#include "ir/constant.h"
#include "passes/bounds.h"
#include "passes/passes.h"
#include "passes/tune.h"

enum {
    LARGEST_BODY = 200,
    FAR_BYTES = 512,
    SHORTEST_GROUP_STRIDE = 32,
    STRIP_ITEMS = 2048,
    STRIP_ROUNDS = 8,
    BLOCK_COLUMNS = 128,
    BLOCK_ROWS = 128,
    BLOCK_ROUNDS = 32,
};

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
           !varies(divergence, counted->step) && !is_live(divergence->liveness.after[loop->id], counted->read->variable);
}

static bool indexes_memory(const Function *function, const CountedLoop *counted)
{
    FOR_EACH_NODE (node, counted->loop->body) {
        if (node->op != OP_LOAD && node->op != OP_STORE)
            continue;
        Sum address = sum_of_address(function, node->operands[0]);
        for (int i = 0; i < address.count; i++)
            if (address.terms[i].value == counted->read)
                return true;
    }
    return false;
}

static bool is_size_of_range(const Node *value, int depth)
{
    if (value->op == OP_QUERY)
        return value->query == QUERY_GLOBAL_SIZE || value->query == QUERY_GROUP_COUNT ||
               value->query == QUERY_LOCAL_SIZE || value->query == QUERY_ENQUEUED_SIZE;
    if (value->op == OP_CONSTANT)
        return (int64_t)value->bits >= (depth ? 1 : SHORTEST_GROUP_STRIDE) && (int64_t)value->bits <= INT16_MAX;
    if (value->op == OP_CONVERT)
        return is_integer(value->type) && scalar_bytes(value->type) >= 4 && is_size_of_range(value->operands[0], depth);
    return value->op == OP_MUL && depth < 2 && is_size_of_range(value->operands[0], depth + 1) &&
           is_size_of_range(value->operands[1], depth + 1);
}

/* `for (i = id; i < n; i += size)`. Since `i` indexes memory, it is taken not to wrap. */
static bool is_grid_stride(const Divergence *divergence, const Function *function, const CountedLoop *counted)
{
    Sum start = sum_of_integer(function, counted->start);
    if (!varies(divergence, counted->start) || !start.is_valid || !is_size_of_range(counted->step, 0))
        return false;
    for (int i = 0; i < start.count; i++)
        if (varies(divergence, start.terms[i].value) && (id_dimension(start.terms[i].value) < 0 || start.terms[i].factor < 0))
            return false;
    return indexes_memory(function, counted);
}

/* for (round = 0; lowest start + round < n; round += size) { if (start + round < n) body; barrier; } */
static void lock_steps(Work *work, const CountedLoop *counted)
{
    Node *loop = counted->loop;
    Node *limit = invariant_before(work->arena, work->function, counted->limit, loop);
    Node *step = invariant_before(work->arena, work->function, counted->step, loop);
    Builder builder = builder_before(work->arena, work->function, loop);
    Sum lowest = sum_of_integer(work->function, counted->start);
    for (int i = 0; i < lowest.count; i++)
        if (id_dimension(lowest.terms[i].value) >= 0)
            lowest.terms[i].value = build_id_origin(&builder, lowest.terms[i].value);
    Node *first = build_sum(&builder, &lowest);
    limit = build_comparable(&builder, limit);
    Variable *rounds = add_variable(work->arena, work->function, "advance", I64);
    build_set(&builder, rounds, build_integer(&builder, I64, 0));

    Node *outer = build_loop(&builder);
    builder = builder_inside(&builder, outer->body);
    Node *advance = build_get(&builder, rounds);
    build_break_if(&builder, build_binary(&builder, OP_GE, build_exact(&builder, OP_ADD, first, advance), limit), outer);
    Node *position = build_exact(&builder, OP_ADD, build_convert(&builder, I64, counted->start), advance);
    Node *guard = build_if(&builder, build_binary(&builder, OP_LT, position, limit));
    build_node(&builder, OP_BARRIER, VOID, 0, NULL);
    build_set(&builder, rounds, build_exact(&builder, OP_ADD, advance, build_convert(&builder, I64, step)));

    builder = builder_inside(&builder, guard->body);
    Node *counter = build_exact(&builder, OP_ADD, counted->start, build_convert(&builder, counted->read->type, advance));
    counter->name = counted->read->variable->name;
    build_set(&builder, counted->read->variable, counter);
    remove_node(counted->exit);
    move_nodes(loop->body->first, NULL, guard->body, NULL);
    remove_node(loop);
}

/* A load that is contiguous across lanes and jumps far each round. */
static const Node *find_column_walk(const Strides *strides, const Function *function, const CountedLoop *counted)
{
    if (varies(&strides->divergence, counted->read) || !is_constant(counted->step, 1) || constant_trips(counted, 64) >= 0)
        return NULL;
    FOR_EACH_NODE (node, counted->loop->body) {
        if (node->op != OP_LOAD || accessed_space(function, node) != SPACE_GLOBAL ||
            !has_step(stride_of(strides, node->operands[0]), scalar_bytes(node->type)))
            continue;
        Sum address = sum_of_address(function, node->operands[0]);
        for (int i = 0; i < address.count; i++) {
            const Node *term = address.terms[i].value;
            if (term->op == OP_ADD) /* unsigned, so it did not come apart */
                term = term->operands[!derives_from(term->operands[0], counted->read)];
            if (term == counted->read ? address.terms[i].factor >= FAR_BYTES
                                      : term->op == OP_MUL && derives_from(term, counted->read))
                return node;
        }
    }
    return NULL;
}

/* for (begin = start; begin < n; begin = end) { end = min(begin + rounds, n); for (k = begin; k < end; k++) body; barrier; } */
static void cut_into_strips(Work *work, const CountedLoop *counted, int rounds)
{
    Node *loop = counted->loop;
    Node *limit = invariant_before(work->arena, work->function, counted->limit, loop);
    Builder builder = builder_before(work->arena, work->function, loop);
    Variable *counter = counted->read->variable;
    const char *name = counter->name ? counter->name : "strip";
    Variable *strip = add_variable(work->arena, work->function, arena_format(work->arena, "%s_begin", name), counter->type);
    build_set(&builder, strip, counted->start);

    Node *outer = build_loop(&builder);
    builder = builder_inside(&builder, outer->body);
    Node *begin = build_get(&builder, strip);
    build_break_if(&builder, build_binary(&builder, OP_GE, begin, limit), outer);
    Scalar plain = integer_of(scalar_bytes(counter->type), false);
    Node *left = build_binary(&builder, OP_SUB, build_convert(&builder, plain, limit), build_convert(&builder, plain, begin));
    Node *length = build_binary(&builder, OP_MIN, left, build_integer(&builder, plain, rounds));
    Node *end = build_exact(&builder, OP_ADD, begin, build_convert(&builder, counter->type, length));
    end->name = arena_format(work->arena, "%s_end", name);
    build_set(&builder, counter, begin);
    move_nodes(loop, loop->next, outer->body, NULL);
    build_node(&builder, OP_BARRIER, VOID, 0, NULL);
    build_set(&builder, strip, end);

    builder = builder_before(work->arena, work->function, counted->exit);
    counted->exit->operands[0] = build_binary(&builder, OP_GE, counted->read, end);
}

static void choose_tile(Function *function, bool has_rows)
{
    if (function->sees_groups)
        return;
    for (int d = 0; d < 3; d++)
        function->tile[d] = 1;
    function->tile[function->lane_dimension] = has_rows ? TUNE(BLOCK_COLUMNS) : TUNE(STRIP_ITEMS);
    if (has_rows)
        function->tile[function->row_dimension] = TUNE(BLOCK_ROWS);
}

bool interchange_loops(Work *work)
{
    Function *function = work->function;
    for (int i = 0; i < function->objects.count; i++)
        if (function->objects.items[i]->space == SPACE_PRIVATE) /* each work-item would need its own copy */
            return false;
    Strides strides = find_strides(work->scratch, function, find_divergence(work->scratch, function), function->lane_dimension);
    LIST(CountedLoop) lockstep = {0}, strips = {0};
    bool shares_rows = false;
    FOR_EACH_NESTED (node, &function->body) {
        CountedLoop counted;
        if (!is_candidate(&strides.divergence, node, &counted))
            continue;
        const Node *walk = function->sees_groups ? NULL : find_column_walk(&strides, function, &counted);
        if (walk) {
            APPEND(work->scratch, strips, counted);
            shares_rows |= function->row_dimension >= 0 && !(varies(&strides.divergence, walk) >> function->row_dimension & 1);
        } else if (is_grid_stride(&strides.divergence, function, &counted)) {
            APPEND(work->scratch, lockstep, counted);
        }
        if ((walk || (lockstep.count && lockstep.items[lockstep.count - 1].loop == node)) && work->is_explained)
            remark(work->compilation, node->location, "the loop over work-items runs inside this loop");
    }
    for (int i = 0; i < lockstep.count; i++)
        lock_steps(work, &lockstep.items[i]);
    for (int i = 0; i < strips.count; i++)
        cut_into_strips(work, &strips.items[i], shares_rows ? TUNE(BLOCK_ROUNDS) : TUNE(STRIP_ROUNDS));
    if (lockstep.count + strips.count == 0)
        return false;
    choose_tile(function, shares_rows);
    return true;
}
