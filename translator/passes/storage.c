/* Decides where each private and local object lives.
 *
 * Needs:  scheduled regions.
 * Leaves: on the C stack, small objects that one work-item at a time uses. The others get a copy for each work-item
 *         of the gang or group, interleaved where possible, so that a uniform index gives a contiguous vector.
 */
#include "analysis/sum.h"
#include "passes/regions.h"

#include <ocl2c/kernel.h>

enum { STACK_BYTES = 1 << 15, MOST_INTERLEAVED_ELEMENTS = 1 << 16 };

typedef struct Usage {
    const Node *region;
    bool crosses_regions, is_vectorised, escapes;
    int element_bytes; /* if all accesses are whole elements of one size; else -1 */
} Usage;

static Object *unplaced_root(Node *pointer)
{
    Object *object = private_object(pointer);
    return object && object->storage == STORAGE_STACK ? object : NULL;
}

static void note_access(const Function *function, Usage *usage, const Node *access)
{
    Sum address = sum_of_address(function, access->operands[0]);
    int bytes = scalar_bytes(accessed_type(access));
    bool is_whole = address.is_valid && address.constant % bytes == 0;
    for (int i = 0; i < address.count; i++)
        is_whole &= address.terms[i].factor % bytes == 0;
    usage->element_bytes = is_whole && (!usage->element_bytes || usage->element_bytes == bytes) ? bytes : -1;
}

static Usage *find_usage(Work *work, bool *asks_for_spaces)
{
    Usage *usages = NEW_ARRAY(work->scratch, Usage, work->function->objects.count);
    FOR_EACH_NESTED (node, &work->function->body) {
        *asks_for_spaces |= node->op == OP_QUERY && node->query == QUERY_PRIVATE_MEMORY;
        for (int i = 0; i < node->operand_count; i++) {
            const Object *object = unplaced_root(node->operands[i]);
            if (!object || node->op == OP_OFFSET)
                continue;
            Usage *usage = &usages[object->id];
            const Node *region = region_of(node);
            usage->crosses_regions |= (usage->region && usage->region != region) || owner_of(region);
            usage->region = region;
            usage->is_vectorised |= region->gang.width.lane_bytes != 0;
            if (is_access(node) && i == 0)
                note_access(work->function, usage, node);
            else
                usage->escapes = true;
        }
    }
    return usages;
}

static bool is_interleaved(const Object *object, const Usage *usage)
{
    return !usage->escapes && usage->element_bytes > 0 &&
           object->type->bytes / usage->element_bytes <= MOST_INTERLEAVED_ELEMENTS;
}

static int64_t round_up(int64_t number, int64_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

static int64_t copy_bytes(const Object *object)
{
    return round_up(object->type->bytes, object->alignment);
}

static Node *build_slot(Builder *builder, Storage storage, Dimensions used)
{
    if (storage == STORAGE_ITEM)
        return build_item_slot(builder, used);
    return build_convert(builder, I64, build_query(builder, QUERY_GANG_SLOT, builder->function->lane_dimension));
}

static Node *interleaved_address(Builder *builder, Node *pointer, int bytes, Dimensions used)
{
    Sum address = sum_of_address(builder->function, pointer);
    Storage storage = address.root->object->storage;
    Node *index = build_integer(builder, I32, address.constant / bytes);
    for (int i = 0; i < address.count; i++) {
        Node *term = build_binary(builder, OP_MUL, build_convert(builder, I32, address.terms[i].value),
                                  build_integer(builder, I32, address.terms[i].factor / bytes));
        index = build_binary(builder, OP_ADD, term, index);
    }
    Node *slots = build_query(builder, storage == STORAGE_ITEM ? QUERY_ITEM_SLOTS : QUERY_GANG_SLOTS, 0);
    index = build_exact(builder, OP_MUL, index, build_convert(builder, I32, slots));
    index = build_exact(builder, OP_ADD, index, build_convert(builder, I32, build_slot(builder, storage, used)));
    return build_offset(builder, address.root, index, bytes);
}

static void redirect_accesses(Work *work, const Usage *usages, const bool *is_moved)
{
    Function *function = work->function;
    Dimensions used = used_dimensions(function);
    NodeList addresses = {0};
    FOR_EACH_NESTED (node, &function->body) {
        const Node *root = is_access(node) ? root_of(node->operands[0]) : node;
        if (root->op != OP_ADDRESS || root->object->space != SPACE_PRIVATE || !is_moved[root->object->id])
            continue;
        const Usage *usage = &usages[root->object->id];
        Builder builder = builder_before(work->arena, function, node);
        if (root != node && is_interleaved(root->object, usage))
            node->operands[0] = interleaved_address(&builder, node->operands[0], usage->element_bytes, used);
        else if (root == node && !is_interleaved(root->object, usage))
            APPEND(work->scratch, addresses, node);
    }
    for (int i = 0; i < addresses.count; i++) {
        Object *object = addresses.items[i]->object;
        Builder builder = builder_before(work->arena, function, addresses.items[i]);
        Node *slot = build_slot(&builder, object->storage, used);
        replace_node(addresses.items[i],
                     build_offset(&builder, build_address(&builder, object), slot, copy_bytes(object)));
    }
    resolve_function(function);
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
    bool asks_for_spaces = false, changed = false;
    const Usage *usages = find_usage(work, &asks_for_spaces);
    bool *is_moved = NEW_ARRAY(work->scratch, bool, function->objects.count);
    int64_t stack = 0;
    int regions = 0;
    FOR_EACH_NESTED (node, &function->body)
        regions += node->op == OP_REGION;
    for (int i = 0; i < function->objects.count; i++) {
        Object *object = function->objects.items[i];
        const Usage *usage = &usages[i];
        int64_t gang_items = 1;
        if (usage->region) {
            Gang gang = usage->region->gang;
            gang_items =
                usage->is_vectorised ? gang.vectors * (64 / (gang.width.lane_bytes ? gang.width.lane_bytes : 1)) : 1;
            if (usage->crosses_regions || (usage->escapes && regions > 1))
                object->storage = STORAGE_ITEM;
            else if (usage->is_vectorised || (usage->escapes && asks_for_spaces) ||
                     stack + object->type->bytes > STACK_BYTES)
                object->storage = STORAGE_GANG;
            else
                stack += object->type->bytes;
            changed |= is_moved[i] = object->storage != STORAGE_STACK;
        }
        lay_out(work, object, gang_items);
    }
    redirect_accesses(work, usages, is_moved);
    return changed;
}
