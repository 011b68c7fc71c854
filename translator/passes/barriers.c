/* Cuts a kernel at its barriers into regions, each a loop over the work-items of the group.
 *
 * A construct that holds a barrier belongs to the "spine", which runs once for the group. Where only some work-items
 * leave such a construct, they are parked: each notes which end it waits at, and skips every region until then.
 *
 * Needs:  one region round the whole kernel, from open_region().
 * Leaves: no BARRIER; only uniform, pure code outside regions; no value or varying variable shared by two regions.
 */
#include "passes/bounds.h"
#include "passes/regions.h"

typedef struct Splitter {
    Cut cut;
    Node *whole;
    bool *is_spine; /* by node id */
    int *places;    /* by node id: counted from one, if work-items park at its end */
    int place_count;
    Variable *parked; /* zero, or the place where the work-item waits; NULL if none ever does */
} Splitter;

static Dimensions used_dimensions(const Function *function)
{
    Dimensions used = 0;
    FOR_EACH_NESTED (node, &function->body) {
        if (counts_work_items(node))
            return ALL_DIMENSIONS;
        if (id_dimension(node) >= 0)
            used |= 1 << id_dimension(node);
    }
    return used ? used : 1;
}

bool open_region(Work *work)
{
    Function *function = work->function;
    Node *first = function->body.first, *box[6];
    function->swept = used_dimensions(function);
    Builder builder = builder_at_end(work->arena, function, &function->body);
    builder.before = first;
    for (int d = 0; d < 3; d++) {
        bool is_fixed = function->sees_groups && function->required_size[d] && function->has_whole_groups;
        box[d] = build_integer(&builder, I64, 0);
        box[3 + d] = !(function->swept >> d & 1) ? build_integer(&builder, I64, 1)
                     : is_fixed                  ? build_bits(&builder, I64, function->required_size[d])
                                : build_convert(&builder, I64, build_query(&builder, QUERY_LOCAL_SIZE, d));
    }
    Node *region = build_node(&builder, OP_REGION, VOID, 6, box);
    move_nodes(first, NULL, region->body, NULL);
    return false;
}

static bool mark_up_to(Splitter *splitter, const Node *node, const Node *top)
{
    bool changed = false;
    for (; node != top; node = owner_of(node)) {
        changed |= !splitter->is_spine[node->id];
        splitter->is_spine[node->id] = true;
    }
    return changed;
}

static void find_spine(Splitter *splitter)
{
    Cut *cut = &splitter->cut;
    cut->divergence = find_divergence(cut->work->scratch, cut->work->function);
    cut->known_nodes = cut->work->function->node_count;
    splitter->is_spine = NEW_ARRAY(cut->work->scratch, bool, cut->known_nodes);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_NESTED (node, splitter->whole->body) {
            if (node->op == OP_BARRIER)
                changed |= mark_up_to(splitter, node, splitter->whole);
            else if (node->op == OP_BREAK && splitter->is_spine[node->target->id] && !varies(&cut->divergence, node))
                changed |= mark_up_to(splitter, node, node->target);
        }
    }
}

/* BLOCK end { BLOCK other { if (!condition) break other; body; break end; } otherwise } */
static void branch_by_jumps(Work *work, Node *branch)
{
    Builder builder = builder_before(work->arena, work->function, branch);
    Node *end = build_block(&builder);
    builder = builder_inside(&builder, end->body);
    Node *other = build_block(&builder);
    move_nodes(branch->otherwise->first, NULL, end->body, NULL);
    builder = builder_inside(&builder, other->body);
    build_break_if(&builder, build_unary(&builder, OP_NOT, branch->operands[0]), other);
    move_nodes(branch->body->first, NULL, other->body, NULL);
    if (other->next && !ends_in_break(other->body))
        build_break(&builder, end);
    remove_node(branch);
}

static bool remove_varying_branches(Splitter *splitter)
{
    NodeList branches = {0};
    FOR_EACH_NESTED (node, splitter->whole->body)
        if (node->op == OP_IF && splitter->is_spine[node->id] && varies(&splitter->cut.divergence, node))
            APPEND(splitter->cut.work->scratch, branches, node);
    for (int i = 0; i < branches.count; i++)
        branch_by_jumps(splitter->cut.work, branches.items[i]);
    return branches.count > 0;
}

static Builder add_region(Splitter *splitter, Block *block, Node *before, Location location)
{
    Work *work = splitter->cut.work;
    Builder builder = {work->arena, work->function, block, before, location};
    Node *region = build_node(&builder, OP_REGION, VOID, 6, splitter->whole->operands);
    APPEND(work->scratch, splitter->cut.regions, region);
    return builder_inside(&builder, region->body);
}

static bool runs_once(const Splitter *splitter, const Node *node)
{
    const Divergence *divergence = &splitter->cut.divergence;
    if (names_variable(node))
        return divergence->of_variable[node->variable->id] == 0;
    return can_speculate(node) && !varies(divergence, node);
}

static Node *first_for_each_item(const Splitter *splitter, Node *first, const Node *end)
{
    while (first != end && runs_once(splitter, first))
        first = first->next;
    return first;
}

static bool any_waits(const Splitter *splitter, const Node *first, const Node *end)
{
    for (; first != end && splitter->cut.work->function->waits; first = first->next)
        if (holds_wait(first))
            return true;
    return false;
}

/* Puts a region round the nodes from `first` up to `end`, less those at either edge that can run once for all. */
static void enclose(Splitter *splitter, Block *block, Node *first, Node *end)
{
    first = first_for_each_item(splitter, first, end);
    if (first == end)
        return;
    /* What split_block() moved here may have users outside the block, which only a region's values can reach. */
    for (bool trims = !any_waits(splitter, first, end);
         trims && runs_once(splitter, end ? end->previous : block->last);)
        end = end ? end->previous : block->last;
    Builder inside = add_region(splitter, block, first, first->location);
    move_nodes(first, end, inside.block, NULL);
}

static void split_block(Splitter *splitter, Block *block)
{
    Node *first = block->first;
    FOR_EACH_NODE (node, block) {
        if (!splitter->is_spine[node->id])
            continue;
        /* A cut at the start of a block would part a lock from its release. */
        if (node->op == OP_BLOCK && any_waits(splitter, first, node))
            move_nodes(first_for_each_item(splitter, first, node), node, node->body, node->body->first);
        else
            enclose(splitter, block, first, node);
        first = node->next;
        if (node->body)
            split_block(splitter, node->body);
        if (node->otherwise)
            split_block(splitter, node->otherwise);
        if (node->op == OP_BARRIER)
            remove_node(node);
    }
    enclose(splitter, block, first, NULL);
}

static Node *is_parked_at(Builder *builder, const Splitter *splitter, int place)
{
    return build_binary(builder, OP_EQ, build_get(builder, splitter->parked), build_integer(builder, I32, place));
}

static void skip_if_parked(Splitter *splitter, Node *region)
{
    Work *work = splitter->cut.work;
    Node *first = region->body->first;
    Builder builder = builder_before(work->arena, work->function, first);
    Node *awake = build_block(&builder);
    builder = builder_inside(&builder, awake->body);
    build_break_if(&builder, build_unary(&builder, OP_NOT, is_parked_at(&builder, splitter, 0)), awake);
    move_nodes(first, NULL, awake->body, NULL);
    FOR_EACH_NESTED (node, awake->body) {
        if (node->op != OP_BREAK || is_inside(node->target, region))
            continue;
        builder = builder_before(work->arena, work->function, node);
        int *place = &splitter->places[node->target->id];
        *place = *place ? *place : ++splitter->place_count;
        build_set(&builder, splitter->parked, build_integer(&builder, I32, *place));
        node->target = awake;
    }
}

static void wake_after(Splitter *splitter, Node *construct)
{
    Builder builder = add_region(splitter, construct->parent, construct->next, construct->location);
    Node *waits_here = is_parked_at(&builder, splitter, splitter->places[construct->id]);
    build_set(
        &builder, splitter->parked,
        build_select(&builder, waits_here, build_integer(&builder, I32, 0), build_get(&builder, splitter->parked)));
}

/* With every work-item parked, nothing would steer the loop. */
static void leave_when_all_parked(Splitter *splitter, Node *loop)
{
    Work *work = splitter->cut.work;
    Variable *anyone = add_cut_variable(&splitter->cut, "anyone_awake", BOOL, true);
    Node *first = loop->body->first;
    Builder outside = {work->arena, work->function, loop->body, first, loop->location};
    anyone->is_shared = true;
    build_set(&outside, anyone, build_bits(&outside, BOOL, false));
    Builder inside = add_region(splitter, loop->body, first, loop->location);
    inside = builder_inside(&inside, build_if(&inside, is_parked_at(&inside, splitter, 0))->body);
    build_set(&inside, anyone, build_bits(&inside, BOOL, true));
    build_break_if(&outside, build_unary(&outside, OP_NOT, build_get(&outside, anyone)), loop);
}

static bool has_parking(const Splitter *splitter)
{
    FOR_EACH_NESTED (node, splitter->whole->body)
        if (node->op == OP_BREAK && splitter->is_spine[node->target->id] && !splitter->is_spine[node->id])
            return true;
    return false;
}

static void add_parking(Splitter *splitter, Block *body, NodeList spine)
{
    Cut *cut = &splitter->cut;
    splitter->parked = add_cut_variable(cut, "waits_at", I32, false);
    splitter->places = NEW_ARRAY(cut->work->scratch, int, cut->known_nodes);
    FOR_EACH_NESTED (node, body) /* the spine goes on even with every work-item parked */
        node->is_speculative |= !region_of(node);
    for (int i = 0; i < cut->regions.count; i++)
        skip_if_parked(splitter, cut->regions.items[i]);
    for (int i = 0; i < spine.count; i++) {
        if (splitter->places[spine.items[i]->id])
            wake_after(splitter, spine.items[i]);
        if (spine.items[i]->op == OP_LOOP)
            leave_when_all_parked(splitter, spine.items[i]);
    }
    Builder start = add_region(splitter, body, body->first, splitter->whole->location);
    build_set(&start, splitter->parked, build_integer(&start, I32, 0));
}

/* A guard can leave a group no work-item, and then nothing would steer the spine's loops. */
static void leave_if_empty(Work *work, Node *whole)
{
    Builder builder = builder_before(work->arena, work->function, whole->body->first);
    build_break_if(&builder, build_is_empty(&builder, whole), whole);
}

bool split_at_barriers(Work *work)
{
    Function *function = work->function;
    Splitter splitter = {.cut = {.work = work}, .whole = function->body.last};
    if (!contains_op(&function->body, OP_BARRIER))
        return false;
    do
        find_spine(&splitter);
    while (remove_varying_branches(&splitter));
    for (int i = 0; i < function->variables.count; i++)
        APPEND(work->scratch, splitter.cut.is_uniform, splitter.cut.divergence.of_variable[i] == 0);

    NodeList spine = {0};
    FOR_EACH_NESTED (node, splitter.whole->body)
        if (node->body && splitter.is_spine[node->id])
            APPEND(work->scratch, spine, node);
    bool parks = has_parking(&splitter);
    splitter.whole->op = OP_BLOCK;
    splitter.whole->operand_count = 0;
    split_block(&splitter, splitter.whole->body);
    carry_values(&splitter.cut);
    carry_uniform_variables(&splitter.cut);
    if (parks)
        add_parking(&splitter, splitter.whole->body, spine);
    carry_varying_variables(&splitter.cut);
    if (splitter.whole->body->first)
        leave_if_empty(work, splitter.whole);
    return true;
}
