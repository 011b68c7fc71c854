/* Writes an index or pointer that all work-items advance alike as its first value plus a uniform distance.
 *
 * Needs:  the lane dimension, and a kernel not yet cut at its barriers.
 * Leaves: a value that keeps its stride and its guards, where a variable, or one stored at a barrier, would lose them.
 */
#include "analysis/loops.h"
#include "analysis/strides.h"
#include "passes/passes.h"

typedef struct Mention {
    Node *node;
    Advance advance; /* of a SET */
} Mention;

typedef struct Counter {
    Node *start; /* the SET that comes first */
    LIST(Mention) later;
    bool may_wrap, is_rejected;
} Counter;

static void note_mention(Work *work, const Divergence *divergence, Counter *counter, Node *node)
{
    if (!counter->start) {
        counter->start = node;
        counter->is_rejected = node->op != OP_SET || !varies(divergence, node->operands[0]) ||
                               (!is_integer(node->variable->type) && node->variable->type != POINTER);
    } else if (!counter->is_rejected) {
        Mention mention = {node, {.is_exact = true}};
        counter->is_rejected = !stands_in(node, counter->start->parent);
        if (node->op == OP_SET)
            counter->is_rejected |= varies(divergence, node) ||
                                    !match_advance(work->function, node, &mention.advance) ||
                                    !is_uniform_index(divergence, &mention.advance.step);
        counter->may_wrap |= !mention.advance.is_exact;
        APPEND(work->scratch, counter->later, mention);
    }
}

/* A pointer's distance counts elements where it can: the largest unit, up to a `double16`, that divides every step. */
static int64_t unit_of(const Counter *counter)
{
    int64_t bits = counter->start->variable->type == POINTER ? 128 : 1;
    for (int i = 0; i < counter->later.count; i++)
        bits |= grain_of(&counter->later.items[i].advance.step) | counter->later.items[i].advance.step.constant;
    return bits & -bits;
}

static Node *advanced(Builder *builder, Node *first, Node *distance, bool is_exact)
{
    Node *sum = build_binary(builder, OP_ADD, build_convert(builder, distance->type, first), distance);
    sum->never_overflows = is_exact;
    sum->is_speculative = true;
    return build_convert(builder, first->type, sum);
}

static void rebase(Work *work, const Counter *counter)
{
    const Variable *variable = counter->start->variable;
    Node *first = counter->start->operands[0];
    const char *name = arena_format(work->arena, "%s_distance", variable->name ? variable->name : "index");
    bool is_exact = is_signed(variable->type) && !counter->may_wrap;
    int64_t unit = unit_of(counter);
    /* An `int` that never overflows can still travel farther than an `int` holds. */
    Variable *distance =
        add_variable(work->arena, work->function, name, variable->type == POINTER || is_exact ? I64 : variable->type);
    Builder builder = builder_before(work->arena, work->function, counter->start);
    build_set(&builder, distance, build_integer(&builder, distance->type, 0));
    for (int i = 0; i < counter->later.count; i++) {
        const Mention *mention = &counter->later.items[i];
        builder = builder_before(work->arena, work->function, mention->node);
        if (mention->node->op == OP_GET) { /* its `copy` is the distance that was read with it */
            mention->node->copy = build_get(&builder, distance);
        } else {
            Node *step = build_index(&builder, &mention->advance.step, distance->type, unit, false);
            build_set(&builder, distance, build_binary(&builder, OP_ADD, mention->advance.read->copy, step));
        }
    }
    for (int i = 0; i < counter->later.count; i++) {
        Node *node = counter->later.items[i].node;
        if (node->op != OP_GET)
            continue;
        builder = builder_before(work->arena, work->function, node);
        Node *value = variable->type == POINTER ? build_offset(&builder, first, node->copy, unit)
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

bool rewrite_induction_variables(Work *work)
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
