/* Makes a constant table of a private array that only ever holds the constants of its initialiser.
 *
 * Needs:  simplified values.
 * Leaves: one table for all work-items, where each would have filled a copy.
 */
#include "analysis/sum.h"
#include "passes/passes.h"

#include <string.h>

enum { LARGEST_TABLE = 1 << 16 };

typedef struct Candidate {
    unsigned char *bytes, *is_stored;
    bool is_rejected;
    Object *table;
} Candidate;

/* A byte that is stored once holds that value or, before it, an undefined one. So the place of the store is no matter.
 */
static bool record_store(Work *work, Candidate *candidate, const Object *object, const Node *store)
{
    Sum address = sum_of_address(work->function, store->operands[0]);
    const Node *value = store->operands[1];
    size_t size = (size_t)scalar_bytes(value->type);
    if (value->op != OP_CONSTANT || !address.is_valid || address.count || address.constant < 0 ||
        address.constant > object->type->bytes - (int64_t)size || object->type->bytes > LARGEST_TABLE)
        return false;
    if (!candidate->bytes) {
        candidate->bytes = NEW_ARRAY(work->arena, unsigned char, object->type->bytes);
        candidate->is_stored = NEW_ARRAY(work->scratch, unsigned char, object->type->bytes);
    }
    if (memchr(candidate->is_stored + address.constant, 1, size))
        return false;
    memset(candidate->is_stored + address.constant, 1, size);
    memcpy(candidate->bytes + address.constant, &value->bits, size);
    return true;
}

bool share_tables(Work *work)
{
    Function *function = work->function;
    Candidate *candidates = NEW_ARRAY(work->scratch, Candidate, function->objects.count);
    FOR_EACH_NESTED (node, &function->body) {
        for (int i = 0; i < node->operand_count; i++) {
            const Object *object = private_object(node->operands[i]);
            if (object && node->op != OP_OFFSET && node->op != OP_LOAD)
                candidates[object->id].is_rejected |=
                    node->op != OP_STORE || i != 0 || !record_store(work, &candidates[object->id], object, node);
        }
    }
    NodeList addresses = {0}, stores = {0};
    FOR_EACH_NESTED (node, &function->body) {
        const Object *object = private_object(node->op == OP_STORE ? node->operands[0] : node);
        if (!object || node->op == OP_OFFSET || candidates[object->id].is_rejected || !candidates[object->id].bytes)
            continue;
        if (node->op == OP_STORE)
            APPEND(work->scratch, stores, node);
        else
            APPEND(work->scratch, addresses, node);
    }
    for (int i = 0; i < stores.count; i++)
        remove_node(stores.items[i]);
    for (int i = 0; i < addresses.count; i++) {
        const Object *object = addresses.items[i]->object;
        Candidate *candidate = &candidates[object->id];
        if (!candidate->table) {
            candidate->table = add_object(work->module, function, object->name, object->type, SPACE_CONSTANT);
            candidate->table->initial = candidate->bytes;
        }
        addresses.items[i]->object = candidate->table;
    }
    return addresses.count > 0;
}
