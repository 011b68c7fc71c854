/* Cache blocking: cuts a loop that walks down columns into strips, each run by a whole tile of work-items. */
#include "passes/interchange.h"

#include "analysis/memory.h"
#include "analysis/slice.h"
#include "ir/constant.h"

enum {
    SHORT_LOOP = 64,
    MOST_PANELS = 4,
    STRIP_ITEMS = 2048,
    STRIP_ROUNDS = 8, /* streams of memory at a time */
    /* A panel of floats fills 32 KiB. */
    BLOCK_COLUMNS = 128,
    BLOCK_ROWS = 128,
    BLOCK_ROUNDS = 64,
};

static bool is_shared_by_rows(const Strides *strides, const Function *function, const Node *load,
                              const CountedLoop *counted)
{
    return function->row_dimension >= 0 && !(varies(&strides->divergence, load) >> function->row_dimension & 1) &&
           stride_of(strides, load->operands[0]).pattern == LINEAR && derives_from(load->operands[0], counted->read) &&
           follows_counter(load->operands[0], counted);
}

bool gains_from_strips(Work *work, const Strides *strides, const Memory *memory, Strip *strip)
{
    const CountedLoop *counted = &strip->counted;
    bool walks = false;
    if (work->function->sees_groups || varies(&strides->divergence, counted->read) || !is_constant(counted->step, 1) ||
        constant_trips(counted, SHORT_LOOP) >= 0)
        return false;
    Effects effects = effects_of(work->scratch, work->function, counted->loop->body);
    FOR_EACH_NODE (node, counted->loop->body) {
        if (node->op != OP_LOAD || node->is_volatile || node->type == POINTER ||
            accessed_space(work->function, node) != SPACE_GLOBAL)
            continue;
        bool is_column = walks_column(strides, work->function, node, counted->read);
        bool is_contiguous = has_step(stride_of(strides, node->operands[0]), scalar_bytes(node->type));
        if ((is_column || !is_contiguous) && strip->shared.count < MOST_PANELS &&
            is_shared_by_rows(strides, work->function, node, counted) &&
            !may_be_written(memory, node, counted->loop, &effects))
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
        Node *value =
            build_load(&builder, load->type, recompute(&builder, load->operands[0], counted->loop), load->space);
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
void cut_into_strips(Work *work, const Strip *strip)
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

void choose_tile(Function *function, bool has_rows)
{
    if (function->sees_groups)
        return;
    for (int d = 0; d < 3; d++)
        function->tile[d] = 1;
    function->tile[function->lane_dimension] = has_rows ? BLOCK_COLUMNS : STRIP_ITEMS;
    if (has_rows)
        function->tile[function->row_dimension] = BLOCK_ROWS;
}
