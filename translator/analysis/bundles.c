#include "analysis/bundles.h"

#include "analysis/memory.h"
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
    Memory memory;
    const Strides *strides;
    Bundle **bundles;
} Finder;

static bool is_scattered(const Finder *finder, const Node *node)
{
    if (!is_access(node) || node->is_volatile || finder->bundles[node->id])
        return false;
    Stride stride = stride_of(finder->strides, node->operands[0]);
    return stride.pattern != UNIFORM && !has_step(stride, 0) && !has_step(stride, scalar_bytes(accessed_type(node))) &&
           accessed_type(node) != POINTER;
}

/* Loads move up past `other`, and stores down. Which loads would move is not known yet, so they are checked later. */
static bool blocks_stores(const Finder *finder, const Neighbour *found, int count, const Node *other)
{
    for (int i = 0; i < count; i++)
        if (may_conflict(&finder->memory, found[i].access, other))
            return true;
    return false;
}

static bool can_load_early(const Finder *finder, const Node *first, const Node *load)
{
    for (const Node *node = first; node != load; node = node->next) {
        /* Its earlier stores have moved down to here. */
        const Bundle *bundle = node->op == OP_STORE ? finder->bundles[node->id] : NULL;
        for (int i = 0; i < (bundle ? bundle->length : 1); i++)
            if (may_conflict(&finder->memory, load, bundle ? bundle->members[i] : node))
                return false;
    }
    return true;
}

static int find_neighbours(const Finder *finder, Node *first, Neighbour *found)
{
    Index address = access_index(finder->function, first);
    int count = 1, bytes = scalar_bytes(accessed_type(first)), distance = 0;
    found[0] = (Neighbour){first, 0, 0};
    for (Node *node = first->next; node && !node->body && count < MOST_NEIGHBOURS && distance++ < FARTHEST_NODE;
         node = node->next) {
        if (first->op == OP_STORE && blocks_stores(finder, found, count, node))
            break;
        if (node->op != first->op || !is_scattered(finder, node) || accessed_type(node) != accessed_type(first))
            continue;
        Index other = access_index(finder->function, node);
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

static void start_bundle(const Finder *finder, Node *first)
{
    Neighbour found[MOST_NEIGHBOURS];
    int count = find_neighbours(finder, first, found), leading_order = 0;
    int64_t lowest = 0;
    while (neighbour_at(found, count, lowest - 1))
        lowest--;
    lowest %= LONGEST_BUNDLE; /* so that a long stretch splits evenly */
    Bundle *bundle = NEW(finder->arena, Bundle);
    for (const Neighbour *next = NULL;
         bundle->length < LONGEST_BUNDLE && (next = neighbour_at(found, count, lowest + bundle->length));) {
        if (first->op == OP_LOAD ? next->order == 0 : next->order >= leading_order) {
            bundle->leader = next->access;
            bundle->leader_position = bundle->length;
            leading_order = next->order;
        }
        bundle->members[bundle->length++] = next->access;
    }
    for (int i = 0; i < bundle->length && bundle->length > 1; i++)
        finder->bundles[bundle->members[i]->id] = bundle;
}

Bundle **find_bundles(Arena *arena, const Function *function, const Strides *strides)
{
    Finder finder = {arena, function, analyse_memory(arena, function), strides,
                     NEW_ARRAY(arena, Bundle *, function->node_count)};
    const PackPlace *packs = function->shuns_packs ? NULL : find_packs(arena, &finder.memory, strides);
    FOR_EACH_NESTED (node, &function->body) {
        if (packs && packs[node->id].length) {
            finder.bundles[node->id] = NEW(arena, Bundle);
            *finder.bundles[node->id] = (Bundle){1, {node}, node, 0, packs[node->id]};
        }
    }
    FOR_EACH_NESTED (node, &function->body)
        if (is_scattered(&finder, node))
            start_bundle(&finder, node);
    return finder.bundles;
}
