/* Turns each region into loops over its gangs.
 *
 * Needs:  scheduled regions and placed objects.
 * Leaves: no REGION and no id. Whole gangs run with no mask, then the rest of each row: as a gang that steps back,
 *         with a mask, or one at a time.
 */
#include "vectorise/vectorise.h"

#include "ir/constant.h"

Vectoriser start_vectoriser(Work *work, const Function *source, int dimension)
{
    Arena *scratch = work->scratch;
    Vectoriser vectoriser = {.work = work, .source = source};
    vectoriser.strides = find_strides(scratch, source, find_divergence(scratch, source), dimension);
    vectoriser.bundles = find_bundles(scratch, source, &vectoriser.strides);
    vectoriser.memory = analyse_memory(scratch, source);
    vectoriser.values = NEW_ARRAY(scratch, Widened, source->node_count);
    vectoriser.variables = NEW_ARRAY(scratch, WidenedVariable, source->variables.count);
    vectoriser.constructs = NEW_ARRAY(scratch, Node *, source->node_count);
    vectoriser.running = arena_allocate(scratch, sizeof *vectoriser.running * (size_t)source->node_count);
    return vectoriser;
}

/* A variable that the region assigns is the gang's own. The others belong to the group, and stay as they are. */
static void reset_variables(Vectoriser *vectoriser)
{
    for (int assigned = 0; assigned < 2; assigned++) {
        FOR_EACH_NESTED (node, vectoriser->region->body) {
            if (!names_variable(node))
                continue;
            WidenedVariable *widened = &vectoriser->variables[node->variable->id];
            if (!assigned)
                widened->copies = &node->variable;
            else if (node->op == OP_SET && !node->variable->is_shared)
                widened->copies = NULL;
        }
    }
}

/* A loop under construction. */
typedef struct Sweep {
    Builder outside;
    Node *loop;
    Variable *counter;
    Node *position;
} Sweep;

static Variable *start_counter(Vectoriser *vectoriser, const char *name, Node *start)
{
    Variable *counter = add_variable(vectoriser->builder.arena, vectoriser->builder.function, name, I64);
    build_set(&vectoriser->builder, counter, start);
    return counter;
}

/* Enters `while (end - counter >= reach)`, or `while (counter < end)` without a reach. */
static Sweep open_sweep(Vectoriser *vectoriser, Variable *counter, Node *end, Node *reach)
{
    Builder *builder = &vectoriser->builder;
    Sweep sweep = {*builder, build_loop(builder), counter, NULL};
    *builder = builder_inside(builder, sweep.loop->body);
    sweep.position = build_get(builder, counter);
    Node *is_past = reach ? build_binary(builder, OP_LT, build_exact(builder, OP_SUB, end, sweep.position), reach)
                          : build_binary(builder, OP_GE, sweep.position, end);
    build_break_if(builder, is_past, sweep.loop);
    return sweep;
}

static void close_sweep(Vectoriser *vectoriser, Sweep sweep, Node *step)
{
    Builder *builder = &vectoriser->builder;
    builder->location = vectoriser->region->location;
    build_set(builder, sweep.counter, build_exact(builder, OP_ADD, sweep.position, step));
    *builder = sweep.outside;
}

/* Runs one gang from `position` on, and returns how many work-items of the row that covers. */
static Node *run_gang(Vectoriser *vectoriser, Gang gang, Node *position, bool is_whole)
{
    int dimension = vectoriser->source->lane_dimension;
    vectoriser->gang = gang;
    vectoriser->local_ids[dimension] = position;
    vectoriser->mask = (Mask){0};
    if (!is_whole && gang.width.lane_bytes) {
        Node *left = build_exact(&vectoriser->builder, OP_SUB, vectoriser->region->operands[3 + dimension], position);
        Node *mask = vectoriser->mask.vectors[0] = build_node(&vectoriser->builder, OP_FIRST_LANES, BOOL, 1, &left);
        mask->width = gang.width;
        mask->name = "in_range";
        inherit_name(left, "left");
    }
    reset_variables(vectoriser);
    widen_block(vectoriser, vectoriser->region->body);
    return build_lane_count(vectoriser, gang.vectors);
}

static void sweep_gangs(Vectoriser *vectoriser, Gang gang, Variable *counter, bool is_whole)
{
    Node *end = vectoriser->region->operands[3 + vectoriser->source->lane_dimension];
    vectoriser->gang = gang;
    Sweep sweep = open_sweep(vectoriser, counter, end, is_whole ? build_lane_count(vectoriser, gang.vectors) : NULL);
    close_sweep(vectoriser, sweep, run_gang(vectoriser, gang, sweep.position, is_whole));
}

typedef enum Repeatable { NEVER_REPEATABLE, REPEATABLE_IF_DISJOINT, ALWAYS_REPEATABLE } Repeatable;

/* Whether a row may end with a whole gang that steps back over work-items which have run already. */
static Repeatable may_step_back(const Vectoriser *vectoriser, Gang gang)
{
    /* A single vector of 32-bit lanes has a tail that is nearly as quick, and simpler to read. */
    bool has_slow_tail = gang.vectors > 1 || gang.width.lane_bytes < 4;
    if (!has_slow_tail || !is_enabled(vectoriser->work->compilation, "overlap-tails"))
        return NEVER_REPEATABLE;
    Effects effects = effects_of(vectoriser->work->scratch, vectoriser->source, vectoriser->region->body);
    Memory memory = vectoriser->memory;
    memory.ignores_restrict = true; /* callers work in place all the same, and on a GPU they get away with it */
    if (is_idempotent(&memory, &effects))
        return ALWAYS_REPEATABLE;
    memory.assumes_disjoint = true;
    return is_idempotent(&memory, &effects) ? REPEATABLE_IF_DISJOINT : NEVER_REPEATABLE;
}

/* Leaves `again` unless the rest of the row is worth a gang and the row holds one; else x = end - gang. */
static void step_back(Vectoriser *vectoriser, Gang gang, Variable *counter, Repeatable repeatable, Node *again)
{
    Builder *builder = &vectoriser->builder;
    Node *const *bounds = &vectoriser->region->operands[vectoriser->source->lane_dimension];
    Node *last_start = build_exact(builder, OP_SUB, bounds[3], build_lane_count(vectoriser, gang.vectors));
    last_start->name = "last_gang";
    Node *left = build_exact(builder, OP_SUB, bounds[3], build_get(builder, counter));
    Node *pays = build_binary(builder, OP_GT, left, build_lane_count(vectoriser, gang.vectors > 1));
    Node *steps = build_binary(builder, OP_AND, pays, build_binary(builder, OP_GE, last_start, bounds[0]));
    if (repeatable == REPEATABLE_IF_DISJOINT)
        steps =
            build_binary(builder, OP_AND, steps, build_convert(builder, BOOL, build_query(builder, QUERY_DISJOINT, 0)));
    build_break_if(builder, build_unary(builder, OP_NOT, steps), again);
    build_set(builder, counter, last_start);
}

/* for (;;) { whole gangs; if (!steps back) break; } */
static void sweep_whole_gangs(Vectoriser *vectoriser, Gang gang, Variable *counter)
{
    Builder outside = vectoriser->builder, *builder = &vectoriser->builder;
    Repeatable repeatable = may_step_back(vectoriser, gang);
    Node *again = repeatable ? build_loop(builder) : NULL;
    if (again)
        *builder = builder_inside(builder, again->body);
    sweep_gangs(vectoriser, gang, counter, true);
    if (again) {
        step_back(vectoriser, gang, counter, repeatable, again);
        *builder = outside;
    }
}

/* while (x < end) { if (a whole gang fits and passes its guards) gang; else tail; }
 * Builds nothing, and fails, if the gang has no guard to hoist. */
static bool sweep_guarded_gangs(Vectoriser *vectoriser, Gang gang, Variable *counter)
{
    Builder *builder = &vectoriser->builder;
    Node *end = vectoriser->region->operands[3 + vectoriser->source->lane_dimension];
    Sweep sweep = open_sweep(vectoriser, counter, end, NULL);
    vectoriser->gang = gang;
    Node *left = build_exact(builder, OP_SUB, end, sweep.position);
    inherit_name(left, "left");
    Node *branch = build_if(builder, build_binary(builder, OP_GE, left, build_lane_count(vectoriser, gang.vectors)));
    branch->is_likely = true;
    *builder = builder_inside(builder, branch->body);
    vectoriser->hoisted_guards.count = 0;
    vectoriser->guarded_gang = branch;
    Variable *covered = add_variable(builder->arena, builder->function, "covered", I64);
    build_set(builder, covered, run_gang(vectoriser, gang, sweep.position, true));
    vectoriser->guarded_gang = NULL;
    if (vectoriser->hoisted_guards.count == 0) {
        *builder = sweep.outside;
        remove_node(sweep.loop);
        return false;
    }
    test_hoisted_guards(vectoriser, branch);
    *builder = builder_inside(builder, branch->otherwise);
    Gang tail = {.width = gang.width, .vectors = 1, .rows = 1};
    build_set(builder, covered, run_gang(vectoriser, tail, sweep.position, false));
    *builder = builder_inside(builder, sweep.loop->body);
    close_sweep(vectoriser, sweep, build_get(builder, covered));
    return true;
}

static const char *const axes[3] = {"local_x", "local_y", "local_z"};

static Gang tail_of(Gang gang)
{
    return (Gang){
        .width = gang.has_masked_tail || gang.is_always_masked ? gang.width : (Width){0}, .vectors = 1, .rows = 1};
}

/* Whether the region's extent along a dimension is a known multiple. */
static bool divides_evenly(const Node *region, int dimension, int multiple)
{
    const Node *start = region->operands[dimension], *end = region->operands[3 + dimension];
    return is_constant(start, 0) && end->op == OP_CONSTANT && (int64_t)end->bits % multiple == 0;
}

/* On every CPU. */
static bool has_no_tail(const Vectoriser *vectoriser)
{
    Gang gang = vectoriser->region->gang;
    if (!gang.width.lane_bytes)
        return false;
    int lanes = 64 / gang.width.lane_bytes < gang.width.most_lanes ? 64 / gang.width.lane_bytes : gang.width.most_lanes;
    return divides_evenly(vectoriser->region, vectoriser->source->lane_dimension, lanes * gang.vectors) &&
           (gang.rows == 1 || divides_evenly(vectoriser->region, vectoriser->source->row_dimension, gang.rows));
}

static void sweep_row(Vectoriser *vectoriser)
{
    int dimension = vectoriser->source->lane_dimension;
    Gang gang = vectoriser->region->gang;
    Variable *counter = start_counter(vectoriser, axes[dimension], vectoriser->region->operands[dimension]);
    bool has_whole_gangs = gang.width.lane_bytes && !gang.is_always_masked;
    if (has_whole_gangs && gang.rows == 1 && is_enabled(vectoriser->work->compilation, "hoist-guards") &&
        sweep_guarded_gangs(vectoriser, gang, counter))
        return;
    if (has_no_tail(vectoriser)) {
        sweep_gangs(vectoriser, gang, counter, true);
        return;
    }
    if (has_whole_gangs)
        sweep_whole_gangs(vectoriser, gang, counter);
    sweep_gangs(vectoriser, tail_of(gang), counter, false);
}

/* Several rows at once, as far as they are whole; then what is left of each. */
static void sweep_band(Vectoriser *vectoriser)
{
    Builder *builder = &vectoriser->builder;
    const Node *region = vectoriser->region;
    int lanes = vectoriser->source->lane_dimension, rows = vectoriser->source->row_dimension;
    Node *first_row = vectoriser->local_ids[rows];
    Node *height = build_binary(builder, OP_MIN, build_exact(builder, OP_SUB, region->operands[3 + rows], first_row),
                                build_integer(builder, I64, region->gang.rows));
    height->name = "rows";
    Variable *counter = start_counter(vectoriser, axes[lanes], region->operands[lanes]);
    Node *is_whole =
        build_if(builder, build_binary(builder, OP_EQ, height, build_integer(builder, I64, region->gang.rows)));
    Builder outside = *builder;
    *builder = builder_inside(builder, is_whole->body);
    sweep_whole_gangs(vectoriser, region->gang, counter);
    *builder = outside;

    Node *done = build_get(builder, counter), *end = build_exact(builder, OP_ADD, first_row, height);
    Sweep sweep = open_sweep(vectoriser, start_counter(vectoriser, "tail_row", first_row), end, NULL);
    vectoriser->local_ids[rows] = sweep.position;
    sweep_gangs(vectoriser, tail_of(region->gang), start_counter(vectoriser, "tail", done), false);
    close_sweep(vectoriser, sweep, build_integer(builder, I64, 1));
}

static void sweep_dimensions(Vectoriser *vectoriser, const int *outer, int count)
{
    const Node *region = vectoriser->region;
    if (count == 0 && region->gang.rows > 1 && !has_no_tail(vectoriser)) {
        sweep_band(vectoriser);
    } else if (count == 0) {
        sweep_row(vectoriser);
    } else if (is_constant(region->operands[*outer], 0) && is_constant(region->operands[3 + *outer], 1)) {
        vectoriser->local_ids[*outer] = region->operands[*outer];
        sweep_dimensions(vectoriser, outer + 1, count - 1);
    } else {
        Variable *counter = start_counter(vectoriser, axes[*outer], region->operands[*outer]);
        Sweep sweep = open_sweep(vectoriser, counter, region->operands[3 + *outer], NULL);
        vectoriser->local_ids[*outer] = sweep.position;
        sweep_dimensions(vectoriser, outer + 1, count - 1);
        close_sweep(vectoriser, sweep, build_integer(&vectoriser->builder, I64, count == 1 ? region->gang.rows : 1));
    }
}

bool vectorise_regions(Work *work)
{
    Function *function = work->function;
    Vectoriser vectoriser = start_vectoriser(work, function, function->lane_dimension);
    int order[3];
    order_dimensions(function, order);
    NodeList regions = {0};
    FOR_EACH_NESTED (node, &function->body)
        if (node->op == OP_REGION)
            APPEND(work->scratch, regions, node);
    for (int i = 0; i < regions.count; i++) {
        vectoriser.region = regions.items[i];
        vectoriser.builder = builder_before(work->arena, function, regions.items[i]);
        sweep_dimensions(&vectoriser, order, COUNT_OF(order) - 1);
        remove_node(regions.items[i]);
    }
    return true;
}
