#include "analysis/slice.h"

#include "ir/edit.h"

int place_in_slice(const Slice *slice, const Node *node)
{
    int place = slice->count - 1;
    while (place >= 0 && slice->nodes[place] != node)
        place--;
    return place;
}

/* `waiting` users of the node still need their places. */
static void add_node(Slice *slice, Node *node, const Block *block, int waiting)
{
    if (node->op == OP_CONSTANT || place_in_slice(slice, node) >= 0)
        return;
    if (slice->count + waiting == LARGEST_SLICE) {
        slice->is_whole = false;
        return;
    }
    if (can_speculate(node) && (!block || stands_in(node, block))) {
        resolve_operands(node);
        for (int i = 0; i < node->operand_count; i++)
            add_node(slice, node->operands[i], block, waiting + 1);
    }
    slice->nodes[slice->count++] = node;
}

Slice slice_of(Node *value, const Block *block)
{
    Slice slice = {.is_whole = true};
    add_node(&slice, value, block, 0);
    return slice;
}

bool derives_from(Node *value, const Node *source)
{
    Slice slice = slice_of(value, source->parent);
    return place_in_slice(&slice, source) >= 0;
}

Node *build_substituted(Builder *builder, Node *value, const Node *source, Node *replacement)
{
    Slice slice = slice_of(value, source->parent);
    Node *results[LARGEST_SLICE] = {0};
    for (int i = 0; i < slice.count; i++) {
        Node *node = slice.nodes[i];
        results[i] = node == source ? replacement : node;
        for (int j = 0; j < node->operand_count && can_speculate(node); j++) {
            int place = place_in_slice(&slice, node->operands[j]);
            if (place < 0 || place > i || results[place] == node->operands[j])
                continue;
            if (results[i] == node)
                results[i] = build_like(builder, node, node->operands);
            results[i]->operands[j] = results[place];
            results[i]->is_speculative = true;
            results[i]->name = NULL;
        }
    }
    return slice.count ? results[slice.count - 1] : value;
}
