#include "analysis/footprints.h"

#include "analysis/memory.h"
#include "ir/edit.h"

enum { MOST_TOUCHES = 128, FARTHEST_TOUCH = 4000 };

static void add_touch(Arena *arena, Footprint *footprint, Touch touch)
{
    for (int i = 0; i < footprint->touches.count; i++) {
        Touch *known = &footprint->touches.items[i];
        if (known->offset == touch.offset && known->type == touch.type) {
            known->is_written |= touch.is_written;
            return;
        }
    }
    footprint->is_known &= footprint->touches.count < MOST_TOUCHES && touch.type != POINTER && touch.offset >= 0 &&
                           touch.offset <= FARTHEST_TOUCH;
    if (footprint->is_known)
        APPEND(arena, footprint->touches, touch);
}

static void add_use(Arena *arena, Footprint *footprint, const Node *user, int operand)
{
    int64_t offset = 0;
    footprint->is_known &=
        constant_offset(user->operands[operand], &offset) && offset >= -FARTHEST_TOUCH && offset <= FARTHEST_TOUCH;
    if (!footprint->is_known)
        return;
    if (is_access(user) && operand == 0 && !user->is_volatile &&
        (user->space == SPACE_PRIVATE || user->space == SPACE_GENERIC)) {
        add_touch(arena, footprint, (Touch){offset, accessed_type(user), user->op == OP_STORE});
        return;
    }
    const Footprint *inner = user->op == OP_CALL ? &user->callee->footprints[operand] : NULL;
    footprint->is_known = inner && inner->is_known;
    for (int i = 0; footprint->is_known && i < inner->touches.count; i++) {
        Touch touch = inner->touches.items[i];
        touch.offset += offset;
        add_touch(arena, footprint, touch);
    }
}

Footprint *find_footprints(Arena *arena, const Function *function)
{
    Footprint *footprints = NEW_ARRAY(arena, Footprint, function->parameters.count);
    for (int i = 0; i < function->parameters.count; i++)
        footprints[i].is_known = function->parameters.items[i]->type == POINTER;
    FOR_EACH_NESTED (node, &function->body) {
        for (int i = 0; i < node->operand_count && node->op != OP_OFFSET; i++) {
            const Node *root = root_of(node->operands[i]);
            if (root->op == OP_PARAMETER && footprints[root->index].is_known)
                add_use(arena, &footprints[root->index], node, i);
        }
    }
    return footprints;
}

static bool is_own_memory(const Function *function, Node *pointer)
{
    const Node *root = root_of(pointer);
    return private_object(pointer) || (root->op == OP_PARAMETER && function->footprints[root->index].is_known);
}

bool keeps_to_footprints(const Function *function)
{
    FOR_EACH_NESTED (node, &function->body) {
        if (!has_trait(node, READS | WRITES) || is_pure(node) || (node->op == OP_LOAD && accessed_constant(node)))
            continue;
        if (!is_access(node) && (node->op != OP_CALL || !node->callee->keeps_to_footprints))
            return false;
        for (int i = 0; i < node->operand_count; i++)
            if (node->operands[i]->type == POINTER && !is_own_memory(function, node->operands[i]))
                return false;
    }
    return true;
}
