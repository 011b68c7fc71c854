/* Decides where each private and local object lives.
 *
 * Needs:  scheduled regions.
 * Leaves: on the C stack, small objects that one work-item at a time uses. The others get a copy for each work-item
 *         of the gang or group, interleaved where possible, so that a uniform index gives a contiguous vector.
 */
#include "analysis/memory.h"
#include "passes/regions.h"

#include <ocl2c/kernel.h>

enum { STACK_BYTES = 1 << 15 };

typedef struct Usage {
    const Node *region;
    bool crosses_regions, is_vectorised, escapes;
} Usage;

static void note_user(Usage *usage, const Node *user)
{
    const Node *region = region_of(user);
    usage->crosses_regions |= (usage->region && usage->region != region) || owner_of(region);
    usage->region = region;
    usage->is_vectorised |= region->gang.width.lane_bytes != 0;
}

static Usage usage_of(const ObjectUse *use)
{
    Usage usage = {.escapes = use->escapes.count > 0};
    for (int i = 0; i < use->escapes.count; i++)
        note_user(&usage, use->escapes.items[i]);
    for (int i = 0; i < use->accesses.count; i++)
        note_user(&usage, use->accesses.items[i]);
    return usage;
}

static int64_t round_up(int64_t number, int64_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

static int64_t copy_bytes(const Object *object)
{
    return round_up(object->type->bytes, object->alignment);
}

static Node *build_slot(Builder *builder, Storage storage)
{
    if (storage == STORAGE_ITEM)
        return build_item_slot(builder);
    return build_convert(builder, I64, build_query(builder, QUERY_GANG_SLOT, builder->function->lane_dimension));
}

static Node *interleaved_address(Builder *builder, Node *pointer, int bytes)
{
    Index address = address_index(builder->function, pointer);
    Storage storage = address.base->object->storage;
    Node *index = build_index(builder, &address, I32, bytes, false);
    Node *slots = build_query(builder, storage == STORAGE_ITEM ? QUERY_ITEM_SLOTS : QUERY_GANG_SLOTS, 0);
    index = build_exact(builder, OP_MUL, index, build_convert(builder, I32, slots));
    index = build_exact(builder, OP_ADD, index, build_convert(builder, I32, build_slot(builder, storage)));
    return build_offset(builder, address.base, index, bytes);
}

static void redirect_accesses(Work *work, Object *object, const ObjectUse *use)
{
    const NodeList *nodes = object->is_interleaved ? &use->accesses : &use->addresses;
    for (int i = 0; i < nodes->count; i++) {
        Node *node = nodes->items[i];
        Builder builder = builder_before(work->arena, work->function, node);
        if (is_access(node)) {
            node->operands[0] = interleaved_address(&builder, node->operands[0], scalar_bytes(accessed_type(node)));
        } else {
            Node *slot = build_slot(&builder, object->storage);
            replace_node(node, build_offset(&builder, build_address(&builder, object), slot, copy_bytes(object)));
        }
    }
}

static void reserve(Work *work, Object *object, int64_t *total, int64_t bytes, int64_t alignment)
{
    if (object->alignment > OCL2C_SCRATCH_ALIGNMENT)
        fail(work->compilation, object->location, "'%s' asks for an alignment past the limit of %d bytes", object->name,
             OCL2C_SCRATCH_ALIGNMENT);
    object->offset = round_up(*total, alignment);
    *total = object->offset + bytes;
}

static void lay_out(Work *work, Object *object, int64_t gang_items)
{
    Function *function = work->function;
    if (object->space == SPACE_LOCAL)
        reserve(work, object, &function->local_bytes, object->type->bytes,
                object->alignment > 64 ? object->alignment : 64);
    else if (object->storage == STORAGE_GANG)
        reserve(work, object, &function->gang_bytes, round_up(copy_bytes(object) * gang_items, OCL2C_SCRATCH_ALIGNMENT),
                1);
    else if (object->storage == STORAGE_ITEM)
        reserve(work, object, &function->item_bytes, copy_bytes(object), object->alignment > 64 ? 2 : 1);
}

bool place_objects(Work *work)
{
    Function *function = work->function;
    bool asks_for_spaces = work->compilation->options.checks_all, changed = false;
    const ObjectUse *uses = find_object_uses(work->scratch, function);
    note_layouts(work->scratch, function);
    int64_t stack = 0;
    int regions = 0;
    FOR_EACH_NESTED (node, &function->body) {
        regions += node->op == OP_REGION;
        asks_for_spaces |= node->op == OP_QUERY && node->query == QUERY_PRIVATE_MEMORY;
    }
    for (int i = 0; i < function->objects.count; i++) {
        Object *object = function->objects.items[i];
        Usage usage = object->storage == STORAGE_STACK ? usage_of(&uses[i]) : (Usage){0};
        int64_t gang_items = 1;
        if (usage.region) {
            Gang gang = usage.region->gang;
            gang_items =
                usage.is_vectorised ? gang.vectors * (64 / (gang.width.lane_bytes ? gang.width.lane_bytes : 1)) : 1;
            if (usage.crosses_regions || (usage.escapes && regions > 1))
                object->storage = STORAGE_ITEM;
            else if (usage.is_vectorised || (usage.escapes && asks_for_spaces) ||
                     stack + object->type->bytes > STACK_BYTES)
                object->storage = STORAGE_GANG;
            else
                stack += object->type->bytes;
        }
        if (usage.region && object->storage != STORAGE_STACK) {
            redirect_accesses(work, object, &uses[i]);
            changed = true;
        }
        lay_out(work, object, gang_items);
    }
    resolve_function(function);
    return changed;
}
