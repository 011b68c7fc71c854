/* Says where a row may end with a whole gang that steps back over work-items which have run already.
 *
 * They do no harm if they just store the same values again: so the region must not read anything that it writes.
 */
#include "vectorise/vectorise.h"

#include "analysis/sum.h"

#include <ocl2c/kernel.h>

enum { MOST_ACCESSES = 200 }; /* the search is quadratic */

/* A gang's private arrays hold nothing when it starts. */
static bool outlives_gang(const Node *access)
{
    const Object *object = private_object(access->operands[0]);
    return !object || object->storage == STORAGE_ITEM;
}

/* A kernel cannot write `constant` memory, but a caller may pass its output there too, to work in place. */
static bool may_be_output(const Function *function, const Node *load)
{
    const Node *root = root_of(load->operands[0]);
    bool is_value = root->op == OP_PARAMETER && function->signature.items[root->index].type->kind != TYPE_POINTER;
    return accessed_space(function, load) == SPACE_CONSTANT && root->op != OP_ADDRESS && !is_value &&
           !(function->assumptions & OCL2C_ASSUMES_DISJOINT);
}

static bool reads_what_it_writes(const Function *function, NodeList loads, NodeList stores)
{
    for (int i = 0; i < loads.count; i++)
        for (int j = 0; j < stores.count; j++)
            if (may_share_memory(function, loads.items[i], stores.items[j]) ||
                (may_be_output(function, loads.items[i]) && !is_small_memory(function, stores.items[j])))
                return true;
    return false;
}

Repeatable region_is_repeatable(const Work *work, const Node *region)
{
    NodeList loads = {0}, stores = {0};
    FOR_EACH_NESTED (node, region->body) {
        if (!has_trait(node, READS | WRITES) || is_pure(node))
            continue;
        if (!is_access(node) || node->is_volatile)
            return NEVER_REPEATABLE;
        NodeList *list = node->op == OP_LOAD ? &loads : &stores;
        if (outlives_gang(node))
            APPEND(work->scratch, *list, node);
    }
    if (loads.count + stores.count > MOST_ACCESSES || !is_enabled(work->compilation, "step-back"))
        return NEVER_REPEATABLE;
    if (!reads_what_it_writes(work->function, loads, stores))
        return ALWAYS_REPEATABLE;
    Function disjoint = *work->function;
    disjoint.assumptions |= OCL2C_ASSUMES_DISJOINT;
    return reads_what_it_writes(&disjoint, loads, stores) ? NEVER_REPEATABLE : REPEATABLE_IF_DISJOINT;
}
