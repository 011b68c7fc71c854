/* Makes plain loads and stores of atomics on local memory: one thread runs the whole group.
 *
 * Needs:  vectorised code, where atomics run one work-item at a time.
 * Leaves: atomics on global memory.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

static Node *new_value(Builder *builder, const Node *atomic, Node *old)
{
    static const Op arithmetic[] = {
        [ATOMIC_ADD] = OP_ADD, [ATOMIC_SUB] = OP_SUB, [ATOMIC_AND] = OP_AND, [ATOMIC_OR] = OP_OR,
        [ATOMIC_XOR] = OP_XOR, [ATOMIC_MIN] = OP_MIN, [ATOMIC_MAX] = OP_MAX};
    if (atomic->atomic == ATOMIC_EXCHANGE)
        return atomic->operands[1];
    if (atomic->atomic == ATOMIC_SWAP)
        return build_select(builder, build_binary(builder, OP_EQ, old, atomic->operands[1]), atomic->operands[2], old);
    return build_binary(builder, arithmetic[atomic->atomic], old, atomic->operands[1]);
}

bool make_local_atomics_plain(Work *work)
{
    NodeList atomics = {0};
    FOR_EACH_NESTED (node, &work->function->body)
        if (node->op == OP_ATOMIC && accessed_space(work->function, node) == SPACE_LOCAL)
            APPEND(work->scratch, atomics, node);
    for (int i = 0; i < atomics.count; i++) {
        Node *atomic = atomics.items[i];
        Builder builder = builder_before(work->arena, work->function, atomic);
        Node *old = build_load(&builder, atomic->type, atomic->operands[0], SPACE_LOCAL);
        build_store(&builder, atomic->operands[0], new_value(&builder, atomic, old), SPACE_LOCAL);
        replace_node(atomic, old);
    }
    resolve_function(work->function);
    return atomics.count > 0;
}
