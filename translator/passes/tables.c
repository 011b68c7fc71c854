/* Makes a constant table of a private array that only ever holds the constants of its initialiser.
 *
 * Needs:  simplified values.
 * Leaves: one table for all work-items, where each would have filled a copy.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

#include <string.h>

enum { LARGEST_TABLE = 1 << 16 };

/* NULL unless all that is stored are constants, each byte once at most. Such a byte holds that value or, before it, an
 * undefined one, so the place of the store is no matter. */
static unsigned char *find_contents(Work *work, const Object *object, const ObjectUse *use)
{
    unsigned char *contents = NULL, *is_stored = NULL;
    int64_t bytes = object->type->bytes, offset = 0;
    for (int i = 0; i < use->accesses.count && !use->escapes.count && bytes <= LARGEST_TABLE; i++) {
        const Node *store = use->accesses.items[i];
        if (store->op != OP_STORE)
            continue;
        const Node *value = store->operands[1];
        size_t size = (size_t)scalar_bytes(value->type);
        if (value->op != OP_CONSTANT || !constant_offset(store->operands[0], &offset) || offset < 0 ||
            offset > bytes - (int64_t)size || (is_stored && memchr(is_stored + offset, 1, size)))
            return NULL;
        if (!contents) {
            contents = NEW_ARRAY(work->arena, unsigned char, bytes);
            is_stored = NEW_ARRAY(work->scratch, unsigned char, bytes);
        }
        memset(is_stored + offset, 1, size);
        memcpy(contents + offset, &value->bits, size);
    }
    return contents;
}

bool share_tables(Work *work)
{
    Function *function = work->function;
    const ObjectUse *uses = find_object_uses(work->scratch, function);
    bool changed = false;
    for (int i = 0; i < function->objects.count; i++) {
        const Object *object = function->objects.items[i];
        unsigned char *contents = find_contents(work, object, &uses[i]);
        if (!contents)
            continue;
        Object *table = add_object(work->module, function, object->name, object->type, SPACE_CONSTANT);
        table->initial = contents;
        for (int j = 0; j < uses[i].accesses.count; j++)
            if (uses[i].accesses.items[j]->op == OP_STORE)
                remove_node(uses[i].accesses.items[j]);
        for (int j = 0; j < uses[i].addresses.count; j++)
            uses[i].addresses.items[j]->object = table;
        changed = true;
    }
    return changed;
}
