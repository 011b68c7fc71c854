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

enum {
    LARGEST_BODY = 200,
    SHORT_LOOP = 64,
    DEEPEST_ADDRESS = 8,
    MOST_PANELS = 4,
    FAR_BYTES = 512,
    SHORTEST_GROUP_STRIDE = 32,
    STRIP_ITEMS = 2048,
    STRIP_ROUNDS = 8,
    BLOCK_COLUMNS = 128,
    BLOCK_ROWS = 128,
    BLOCK_ROUNDS = 64,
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
           !varies(divergence, counted->step) &&
           !is_live(divergence->liveness.after[loop->id], counted->read->variable);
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
    if (!is_comparable(function, counted->start) || !varies(divergence, counted->start) || !start.is_valid ||
        !is_size_of_range(counted->step, 0))
        return false;
    for (int i = 0; i < start.count; i++)
        if (varies(divergence, start.terms[i].value) &&
            (id_dimension(start.terms[i].value) < 0 || start.terms[i].factor < 0))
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

typedef struct Strip {
    CountedLoop counted;
    NodeList shared; /* loads that all rows of work-items have in common */
} Strip;

/* Contiguous across lanes, and far from where it was a round ago. */
static bool walks_column(const Strides *strides, const Function *function, const Node *load, const Node *counter)
{
    if (!has_step(stride_of(strides, load->operands[0]), scalar_bytes(load->type)))
        return false;
    Sum address = sum_of_address(function, load->operands[0]);
    for (int i = 0; i < address.count; i++) {
        const Node *term = address.terms[i].value;
        if (term->op == OP_ADD) /* unsigned, so it did not come apart */
            term = term->operands[!derives_from(term->operands[0], counter)];
        if (term == counter ? address.terms[i].factor >= FAR_BYTES : term->op == OP_MUL && derives_from(term, counter))
            return true;
    }
    return false;
}

static bool follows_counter(const Node *value, const CountedLoop *counted, int depth)
{
    if (value == counted->read || is_invariant(value, counted->loop))
        return true;
    for (int i = 0; i < value->operand_count; i++)
        if (depth == 0 || !follows_counter(value->operands[i], counted, depth - 1))
            return false;
    return has_trait(value, PURE);
}

/* A store that misses this round's load may still hit a later round's. */
static bool stores_to(const Node *loop, const Node *root)
{
    FOR_EACH_NESTED (node, loop->body)
        if (node->op == OP_STORE && root_of(node->operands[0]) == root)
            return true;
    return false;
}

static bool is_shared_by_rows(const Strides *strides, const Function *function, const Node *load,
                              const CountedLoop *counted)
{
    return function->row_dimension >= 0 && !(varies(&strides->divergence, load) >> function->row_dimension & 1) &&
           stride_of(strides, load->operands[0]).pattern == LINEAR && derives_from(load->operands[0], counted->read) &&
           follows_counter(load->operands[0], counted, DEEPEST_ADDRESS) &&
           !may_be_written(function, load, counted->loop->body) &&
           !stores_to(counted->loop, root_of(load->operands[0]));
}

static bool gains_from_strips(Work *work, const Strides *strides, Strip *strip)
{
    const CountedLoop *counted = &strip->counted;
    bool walks = false;
    if (work->function->sees_groups || varies(&strides->divergence, counted->read) || !is_constant(counted->step, 1) ||
        constant_trips(counted, SHORT_LOOP) >= 0)
        return false;
    FOR_EACH_NODE (node, counted->loop->body) {
        if (node->op != OP_LOAD || node->is_volatile || node->type == POINTER ||
            accessed_space(work->function, node) != SPACE_GLOBAL)
            continue;
        bool is_column = walks_column(strides, work->function, node, counted->read);
        bool is_contiguous = has_step(stride_of(strides, node->operands[0]), scalar_bytes(node->type));
        if ((is_column || !is_contiguous) && strip->shared.count < MOST_PANELS &&
            is_shared_by_rows(strides, work->function, node, counted))
            APPEND(work->scratch, strip->shared, node);
        walks |= is_column;
    }
    return walks || strip->shared.count;
}

static Node *place_in_panel(Builder *builder, Object *panel, Node *counter, Node *begin)
{
    Node *round = build_convert(builder, I32, build_binary(builder, OP_SUB, counter, begin));
    Node *column = build_query(builder, QUERY_LOCAL_ID, builder->function->lane_dimension);
    if (counter->type == I32)
        round->never_overflows = true;
    int64_t bytes = panel->type->element->bytes;
    return build_offset(builder, build_offset(builder, build_address(builder, panel), round, BLOCK_COLUMNS * bytes),
                        column, bytes);
}

static Object *add_panel(Work *work, const Node *load)
{
    Type *element = NEW(work->arena, Type), *array = NEW(work->arena, Type);
    int64_t bytes = scalar_bytes(load->type), count = (int64_t)BLOCK_ROUNDS * BLOCK_COLUMNS;
    *element = (Type){.kind = TYPE_SCALAR, .scalar = load->type, .bytes = bytes, .alignment = bytes};
    *array = (Type){.kind = TYPE_ARRAY, .element = element, .count = count, .bytes = count * bytes, .alignment = bytes};
    const char *name = root_of(load->operands[0])->name;
    return add_object(work->module, work->function, arena_format(work->arena, "%s_panel", name ? name : "shared"),
                      array, SPACE_LOCAL);
}

static bool is_outside(const Node *value, const void *loop)
{
    return !is_inside(value, loop);
}

/* Copies what the rows share in one strip to local memory, where it is contiguous and stays in the cache. */
static void pack_panels(Work *work, const Strip *strip, Node *begin, Node *end)
{
    const CountedLoop *counted = &strip->counted;
    Builder builder = builder_before(work->arena, work->function, counted->loop);
    Node *packing = build_loop(&builder);
    build_node(&builder, OP_BARRIER, VOID, 0, NULL);
    build_set(&builder, counted->read->variable, begin);
    builder = builder_inside(&builder, packing->body);
    Node *counter = build_get(&builder, counted->read->variable);
    build_break_if(&builder, build_binary(&builder, OP_GE, counter, end), packing);
    for (int i = 0; i < strip->shared.count; i++) {
        Node *load = strip->shared.items[i];
        Object *panel = add_panel(work, load);
        Node *value = build_load(&builder, load->type,
                                 recompute(&builder, load->operands[0], is_outside, counted->loop), load->space);
        build_store(&builder, place_in_panel(&builder, panel, counter, begin), value, SPACE_LOCAL);
        Builder reader = builder_before(work->arena, work->function, load);
        load->operands[0] = place_in_panel(&reader, panel, counted->read, begin);
        load->space = SPACE_LOCAL;
    }
    build_set(&builder, counted->read->variable,
              build_exact(&builder, OP_ADD, counter, build_integer(&builder, counter->type, 1)));
}

/* for (begin = start; begin < n; begin = end) { end = min(begin + rounds, n); for (k = begin; k < end; k++) body;
 * barrier; } */
static void cut_into_strips(Work *work, const Strip *strip)
{
    const CountedLoop *counted = &strip->counted;
    int rounds = strip->shared.count ? BLOCK_ROUNDS : STRIP_ROUNDS;
    Node *loop = counted->loop;
    Node *limit = invariant_before(work->arena, work->function, counted->limit, loop);
    Builder builder = builder_before(work->arena, work->function, loop);
    Variable *counter = counted->read->variable;
    const char *name = counter->name ? counter->name : "strip";
    Variable *reached =
        add_variable(work->arena, work->function, arena_format(work->arena, "%s_begin", name), counter->type);
    build_set(&builder, reached, counted->start);

    Node *outer = build_loop(&builder);
    builder = builder_inside(&builder, outer->body);
    Node *begin = build_get(&builder, reached);
    build_break_if(&builder, build_binary(&builder, OP_GE, begin, limit), outer);
    Scalar plain = integer_of(scalar_bytes(counter->type), false);
    Node *left =
        build_binary(&builder, OP_SUB, build_convert(&builder, plain, limit), build_convert(&builder, plain, begin));
    Node *length = build_binary(&builder, OP_MIN, left, build_integer(&builder, plain, rounds));
    Node *end = build_exact(&builder, OP_ADD, begin, build_convert(&builder, counter->type, length));
    end->name = arena_format(work->arena, "%s_end", name);
    build_set(&builder, counter, begin);
    move_nodes(loop, loop->next, outer->body, NULL);
    build_node(&builder, OP_BARRIER, VOID, 0, NULL);
    build_set(&builder, reached, end);

    builder = builder_before(work->arena, work->function, counted->exit);
    counted->exit->operands[0] = build_binary(&builder, OP_GE, counted->read, end);
    if (strip->shared.count)
        pack_panels(work, strip, begin, end);
}

static void choose_tile(Function *function, bool has_rows)
{
    if (function->sees_groups)
        return;
    for (int d = 0; d < 3; d++)
        function->tile[d] = 1;
    function->tile[function->lane_dimension] = has_rows ? BLOCK_COLUMNS : STRIP_ITEMS;
    if (has_rows)
        function->tile[function->row_dimension] = BLOCK_ROWS;
}

bool interchange_loops(Work *work)
{
    Function *function = work->function;
    for (int i = 0; i < function->objects.count; i++)
        if (function->objects.items[i]->space == SPACE_PRIVATE) /* each work-item would need its own copy */
            return false;
    Strides strides =
        find_strides(work->scratch, function, find_divergence(work->scratch, function), function->lane_dimension);
    LIST(CountedLoop) lockstep = {0};
    LIST(Strip) strips = {0};
    bool shares_rows = false;
    FOR_EACH_NESTED (node, &function->body) {
        Strip strip = {0};
        if (!is_candidate(&strides.divergence, node, &strip.counted))
            continue;
        if (gains_from_strips(work, &strides, &strip))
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
