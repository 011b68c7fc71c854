/* Answers the questions about a kernel's work-groups that its source already settles.
 *
 * Needs:  a kernel with its calls inlined.
 * Leaves: constants for a required size, and QUERY_LOCAL_SIZE only where groups may differ in size.
 */
#include "passes/passes.h"

bool settle_queries(Work *work)
{
    NodeList sizes = {0};
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->op == OP_QUERY && node->query == QUERY_LOCAL_SIZE && !work->module->allows_non_uniform_groups) {
            node->query = QUERY_ENQUEUED_SIZE;
            changed = true;
        }
        if (node->op == OP_QUERY && node->query == QUERY_ENQUEUED_SIZE && work->function->required_size[node->index])
            APPEND(work->scratch, sizes, node);
    }
    for (int i = 0; i < sizes.count; i++) {
        Builder builder = builder_before(work->arena, work->function, sizes.items[i]);
        replace_node(sizes.items[i], build_bits(&builder, U64, work->function->required_size[sizes.items[i]->index]));
    }
    resolve_function(work->function);
    return changed || sizes.count > 0;
}
