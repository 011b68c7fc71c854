#include "analysis/runs.h"

#include "analysis/sum.h"
#include "ir/edit.h"

enum { MOST_NEIGHBOURS = 16, FARTHEST_NODE = 400 };

typedef struct Neighbour {
    Node *access;
    int64_t offset; /* in elements, from the first that was found */
    int order;
} Neighbour;

typedef struct Finder {
    Arena *arena;
    const Function *function;
    const Strides *strides;
    Run **runs;
} Finder;

static bool is_scattered(const Finder *finder, const Node *node)
{
    if (!is_access(node) || node->is_volatile || finder->runs[node->id])
        return false;
    Stride stride = stride_of(finder->strides, node->operands[0]);
    return stride.pattern != UNIFORM && !has_step(stride, 0) && !has_step(stride, scalar_bytes(accessed_type(node))) &&
           accessed_type(node) != POINTER;
}

/* Loads move up past `other`, and stores down. Which loads would move is not known yet, so they are checked later. */
static bool blocks_stores(const Finder *finder, const Neighbour *found, int count, const Node *other)
{
    for (int i = 0; i < count && has_trait(other, READS | WRITES) && !is_pure(other); i++)
        if (may_overlap(finder->function, found[i].access, other))
            return true;
    return false;
}

static bool can_load_early(const Finder *finder, const Node *first, const Node *load)
{
    for (const Node *node = first; node != load; node = node->next) {
        if (!writes_memory(node))
            continue;
        const Run *run = finder->runs[node->id]; /* whose earlier stores have moved down to here */
        for (int i = 0; i < (run ? run->length : 1); i++)
            if (may_overlap(finder->function, load, run ? run->members[i] : node))
                return false;
    }
    return true;
}

static int find_neighbours(const Finder *finder, Node *first, Neighbour *found)
{
    Sum address = sum_of_access(finder->function, first);
    int count = 1, bytes = scalar_bytes(accessed_type(first)), distance = 0;
    found[0] = (Neighbour){first, 0, 0};
    for (Node *node = first->next; node && !node->body && count < MOST_NEIGHBOURS && distance++ < FARTHEST_NODE;
         node = node->next) {
        if (first->op == OP_STORE && blocks_stores(finder, found, count, node))
            break;
        if (node->op != first->op || !is_scattered(finder, node) || accessed_type(node) != accessed_type(first))
            continue;
        Sum other = sum_of_access(finder->function, node);
        if (same_terms(&address, &other) && (other.constant - address.constant) % bytes == 0 &&
            (first->op == OP_STORE || can_load_early(finder, first, node))) {
            found[count] = (Neighbour){node, (other.constant - address.constant) / bytes, count};
            count++;
        }
    }
    return count;
}

static const Neighbour *neighbour_at(const Neighbour *found, int count, int64_t offset)
{
    for (int i = 0; i < count; i++)
        if (found[i].offset == offset)
            return &found[i];
    return NULL;
}

static void start_run(const Finder *finder, Node *first)
{
    Neighbour found[MOST_NEIGHBOURS];
    int count = find_neighbours(finder, first, found), leading_order = 0;
    int64_t lowest = 0;
    while (neighbour_at(found, count, lowest - 1))
        lowest--;
    lowest %= LONGEST_RUN; /* so that a long stretch splits evenly */
    Run *run = NEW(finder->arena, Run);
    for (const Neighbour *next = NULL;
         run->length < LONGEST_RUN && (next = neighbour_at(found, count, lowest + run->length));) {
        if (first->op == OP_LOAD ? next->order == 0 : next->order >= leading_order) {
            run->leader = next->access;
            run->leader_position = run->length;
            leading_order = next->order;
        }
        run->members[run->length++] = next->access;
    }
    for (int i = 0; i < run->length && run->length > 1; i++)
        finder->runs[run->members[i]->id] = run;
}

Run **find_runs(Arena *arena, const Function *function, const Strides *strides)
{
    Finder finder = {arena, function, strides, NEW_ARRAY(arena, Run *, function->node_count)};
    FOR_EACH_NESTED (node, &function->body)
        if (is_scattered(&finder, node))
            start_run(&finder, node);
    return finder.runs;
}
