/* Writes out loops of constant length: tiny ones, and those whose counter indexes a private array.
 *
 * Needs:  simplified values.
 * Leaves: constant indices, so that the arrays can become variables.
 */
#include "analysis/loops.h"
#include "analysis/memory.h"
#include "analysis/slice.h"
#include "passes/passes.h"

enum {
    MOST_TRIPS = 64,
    FEW_TRIPS = 3,
    TINY = 48,
    STENCIL = 250,       /* for a few trips */
    SMALL = 400,         /* if the counter indexes a constant table */
    LARGE = 3000,        /* if it indexes a private array */
    LARGEST_ARRAY = 512, /* bytes; more would not fit in registers anyway */
    LARGEST_FUNCTION = 100000,
};

static bool depends_on_data(Node *index)
{
    Slice slice = slice_of(index, NULL);
    for (int i = 0; i < slice.count; i++)
        if (slice.nodes[i]->op == OP_LOAD && root_of(slice.nodes[i]->operands[0])->op == OP_PARAMETER)
            return true;
    return false;
}

/* By object id. No unrolling turns an array into variables if the caller's data picks its elements. */
static bool *find_pinned_arrays(Work *work)
{
    bool *is_pinned = NEW_ARRAY(work->scratch, bool, work->function->objects.count);
    FOR_EACH_NESTED (node, &work->function->body)
        if (node->op == OP_OFFSET && private_object(node) && depends_on_data(node->operands[1]))
            is_pinned[private_object(node)->id] = true;
    return is_pinned;
}

/* As `count` in `samples[count++]`: every round of the loop moves it on by a constant. */
static bool follows_tally(const Function *function, Node *index, const Node *loop)
{
    Slice slice = slice_of(index, loop->body);
    bool has_tally = false;
    for (int i = 0; i < slice.count; i++) {
        const Node *read = slice.nodes[i];
        if (read->op != OP_GET || !is_inside(read, loop))
            continue;
        FOR_EACH_NESTED (set, loop->body) {
            Advance advance;
            if (set->op != OP_SET || set->variable != read->variable)
                continue;
            if (set->parent != loop->body || !match_advance(function, set, &advance) || advance.step.count)
                return false;
            has_tally = true;
        }
    }
    return has_tally;
}

static int size_limit(const Function *function, const CountedLoop *counted, const bool *is_pinned)
{
    int limit =
        constant_trips(counted, FEW_TRIPS) >= 0 && !contains_op(counted->loop->body, OP_BARRIER) ? STENCIL : TINY;
    bool is_modest = count_nodes(counted->loop->body) <= LARGE;
    FOR_EACH_NESTED (node, counted->loop->body) {
        const Node *root = node->op == OP_OFFSET ? root_of(node) : NULL;
        if (!root || root->op != OP_ADDRESS || !is_modest)
            continue;
        bool follows = derives_from(node->operands[1], counted->read);
        if (root->object->space == SPACE_PRIVATE && root->object->type->bytes <= LARGEST_ARRAY &&
            !is_pinned[root->object->id] && (follows || follows_tally(function, node->operands[1], counted->loop)))
            return LARGE;
        if (follows && root->object->space == SPACE_CONSTANT)
            limit = SMALL;
    }
    return limit;
}

/* An inner loop that starts or ends at this one's counter may unroll once this one has. */
static bool bounds_inner_loop(const Function *function, const CountedLoop *counted, const bool *is_pinned)
{
    FOR_EACH_NESTED (node, counted->loop->body) {
        CountedLoop inner;
        if (node->op == OP_LOOP && match_counted_loop(node, &inner) &&
            size_limit(function, &inner, is_pinned) == LARGE &&
            (derives_from(inner.exit->operands[0], counted->read) ||
             (inner.start && derives_from(inner.start, counted->read))))
            return true;
    }
    return false;
}

static void unroll(Work *work, const CountedLoop *counted, int trips)
{
    Node *loop = counted->loop;
    Builder builder = builder_before(work->arena, work->function, loop);
    loop->copy = build_block(&builder);
    Copier copier = {.builder = builder_inside(&builder, loop->copy->body)};
    remove_node(counted->exit);
    for (int trip = 0; trip < trips; trip++) {
        copy_nodes(&copier, loop->body->first, NULL);
        forget_copies(loop->body->first, NULL);
    }
    remove_node(loop);
}

static bool unroll_in(Work *work, Block *block, const bool *is_pinned, int *size)
{
    bool changed = false;
    FOR_EACH_NODE (node, block) {
        bool inner_changed = node->body && unroll_in(work, node->body, is_pinned, size);
        inner_changed |= node->otherwise && unroll_in(work, node->otherwise, is_pinned, size);
        changed |= inner_changed;
        CountedLoop counted;
        /* A loop is measured only once those inside it have been simplified. */
        if (inner_changed || node->op != OP_LOOP || !match_counted_loop(node, &counted))
            continue;
        int trips = constant_trips(&counted, MOST_TRIPS), unrolled = trips * count_nodes(node->body);
        if (trips < 0 || *size + unrolled > LARGEST_FUNCTION ||
            (trips > 1 && unrolled > (bounds_inner_loop(work->function, &counted, is_pinned)
                                          ? LARGE
                                          : size_limit(work->function, &counted, is_pinned))))
            continue;
        unroll(work, &counted, trips);
        *size += unrolled;
        changed = true;
    }
    return changed;
}

bool unroll_loops(Work *work)
{
    int size = count_nodes(&work->function->body);
    return unroll_in(work, &work->function->body, find_pinned_arrays(work), &size);
}
