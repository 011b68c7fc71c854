/* Writes an index or pointer that all work-items advance alike as its first value plus a uniform distance.
 *
 * Needs:  the lane dimension, and a kernel not yet cut at its barriers.
 * Leaves: a value that keeps its stride and its guards, where a variable, or one stored at a barrier, would lose them.
 */
#include "analysis/strides.h"
#include "passes/passes.h"

typedef struct Counter {
    Node *start; /* the SET that comes first */
    NodeList later;
    int64_t scale;
    bool is_rejected;
} Counter;

/* Whether `value` is the counter's variable plus uniform steps. */
static bool is_advance(const Divergence *divergence, Counter *counter, const Node *value)
{
    if (value->op == OP_GET)
        return value->variable == counter->start->variable;
    if (value->op == OP_OFFSET && (!counter->scale || counter->scale == value->scale))
        counter->scale = value->scale;
    else if (value->op != OP_ADD)
        return false;
    return !varies(divergence, value->operands[1]) && is_advance(divergence, counter, value->operands[0]);
}

static void note_mention(Work *work, const Divergence *divergence, Counter *counter, Node *node)
{
    if (!counter->start) {
        counter->start = node;
        counter->is_rejected = node->op != OP_SET || !varies(divergence, node->operands[0]) ||
                               (!is_integer(node->variable->type) && node->variable->type != POINTER);
    } else if (!counter->is_rejected) {
        const Block *block = node->parent;
        while (block != counter->start->parent && block->owner)
            block = block->owner->parent;
        counter->is_rejected =
            block != counter->start->parent ||
            (node->op == OP_SET && (varies(divergence, node) || !is_advance(divergence, counter, node->operands[0])));
        APPEND(work->scratch, counter->later, node);
    }
}

/* A GET's `copy` is the distance that was read with it. */
static Node *distance_of(Builder *builder, Node *value)
{
    if (value->op == OP_GET)
        return value->copy;
    Node *distance = distance_of(builder, value->operands[0]);
    return build_binary(builder, OP_ADD, distance, build_convert(builder, distance->type, value->operands[1]));
}

static Node *advanced(Builder *builder, Node *first, Node *distance, bool is_exact)
{
    Node *sum = build_binary(builder, OP_ADD, build_convert(builder, distance->type, first), distance);
    sum->never_overflows = is_exact;
    sum->is_speculative = true;
    return build_convert(builder, first->type, sum);
}

static bool never_wraps(const Node *advance)
{
    return advance->op == OP_GET || (advance->never_overflows && never_wraps(advance->operands[0]));
}

static void rebase(Work *work, const Counter *counter)
{
    const Variable *variable = counter->start->variable;
    Node *first = counter->start->operands[0];
    const char *name = arena_format(work->arena, "%s_distance", variable->name ? variable->name : "index");
    bool is_exact = is_signed(variable->type);
    for (int i = 0; i < counter->later.count; i++)
        is_exact &= counter->later.items[i]->op == OP_GET || never_wraps(counter->later.items[i]->operands[0]);
    /* An `int` that never overflows can still travel farther than an `int` holds. */
    Variable *distance =
        add_variable(work->arena, work->function, name, variable->type == POINTER || is_exact ? I64 : variable->type);
    Builder builder = builder_before(work->arena, work->function, counter->start);
    build_set(&builder, distance, build_integer(&builder, distance->type, 0));
    for (int i = 0; i < counter->later.count; i++) {
        Node *node = counter->later.items[i];
        builder = builder_before(work->arena, work->function, node);
        if (node->op == OP_GET)
            node->copy = build_get(&builder, distance);
        else
            build_set(&builder, distance, distance_of(&builder, node->operands[0]));
    }
    for (int i = 0; i < counter->later.count; i++) {
        Node *node = counter->later.items[i];
        if (node->op != OP_GET)
            continue;
        builder = builder_before(work->arena, work->function, node);
        Node *value = variable->type == POINTER ? build_offset(&builder, first, node->copy, counter->scale)
                                                : advanced(&builder, first, node->copy, is_exact);
        if (value != first) {
            value->never_overflows = is_exact;
            value->is_speculative = true;
            value->name = variable->name;
        }
        replace_node(node, value);
    }
}

/* A vector of pointers would also halve the lanes. */
static bool loses_stride(const Strides *strides, const Node *start)
{
    return strides->of_variable[start->variable->id].pattern == VARYING &&
           (start->variable->type == POINTER || stride_of(strides, start->operands[0]).pattern == LINEAR);
}

bool rebase_counters(Work *work)
{
    Function *function = work->function;
    bool has_barriers = contains_op(&function->body, OP_BARRIER);
    Strides strides = find_lane_strides(work->scratch, function);
    int count = function->variables.count;
    Counter *counters = NEW_ARRAY(work->scratch, Counter, count);
    FOR_EACH_NESTED (node, &function->body)
        if (names_variable(node))
            note_mention(work, &strides.divergence, &counters[node->variable->id], node);
    bool changed = false;
    for (int i = 0; i < count; i++) {
        if (counters[i].start && !counters[i].is_rejected &&
            (has_barriers || loses_stride(&strides, counters[i].start))) {
            rebase(work, &counters[i]);
            changed = true;
        }
    }
    resolve_function(function);
    return changed;
}
