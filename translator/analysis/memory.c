#include "analysis/memory.h"

#include "analysis/loops.h"
#include "ir/edit.h"

#include <ocl2c/kernel.h>

enum { MOST_PAIRS = 10000 }; /* of loads and stores that one question compares */

/* Memory of two kinds never overlaps. */
typedef enum Kind { KIND_GLOBAL = 1, KIND_LOCAL = 2, KIND_PRIVATE = 4, KIND_UNCHANGING = 0 } Kind;

Memory analyse_memory(Arena *arena, const Function *function)
{
    return (Memory){.function = function,
                    .pointers = trace_pointers(arena, function),
                    .assumes_disjoint = function->assumptions & OCL2C_ASSUMES_DISJOINT};
}

static unsigned kinds_in_space(Space space)
{
    switch (space) {
    case SPACE_PRIVATE: return KIND_PRIVATE;
    case SPACE_LOCAL: return KIND_LOCAL;
    case SPACE_GENERIC: return KIND_GLOBAL | KIND_LOCAL | KIND_PRIVATE;
    default: return KIND_GLOBAL;
    }
}

static unsigned kind_of(const Function *kernel, Allocation allocation)
{
    if (allocation.object)
        return allocation.object->space == SPACE_CONSTANT ? KIND_UNCHANGING : kinds_in_space(allocation.object->space);
    const Type *type = kernel->signature.items[allocation.parameter].type;
    return allocation.is_pixels         ? KIND_GLOBAL
           : type->kind == TYPE_POINTER ? kinds_in_space(type->space)
                                        : KIND_UNCHANGING;
}

static unsigned kinds_of(const Function *function, const Node *access, const Targets *targets)
{
    unsigned kinds = targets->is_open ? kinds_in_space(access->space) : 0;
    for (int i = 0; i < targets->count && !targets->is_open; i++)
        kinds |= kind_of(function, targets->items[i]);
    return kinds;
}

static bool allocations_may_overlap(const Memory *memory, Allocation a, Allocation b)
{
    if (same_allocation(a, b))
        return true;
    if (a.object || b.object || !(kind_of(memory->function, a) & kind_of(memory->function, b) & KIND_GLOBAL))
        return false;
    const KernelParameter *first = &memory->function->signature.items[a.parameter],
                          *second = &memory->function->signature.items[b.parameter];
    if ((first->is_restrict || second->is_restrict) && !memory->ignores_restrict)
        return false;
    /* The runtime checks only the buffers that it was told are written. */
    return !memory->assumes_disjoint || (!first->is_written && !second->is_written);
}

bool may_alias(const Memory *memory, const Node *a, const Node *b)
{
    Targets first = targets_of(&memory->pointers, a->operands[0]),
            second = targets_of(&memory->pointers, b->operands[0]);
    if (!(kinds_of(memory->function, a, &first) & kinds_of(memory->function, b, &second)))
        return false;
    if (first.is_open || second.is_open)
        return true;
    for (int i = 0; i < first.count; i++)
        for (int j = 0; j < second.count; j++)
            if (allocations_may_overlap(memory, first.items[i], second.items[j]))
                return true;
    return false;
}

/* One thread runs a whole group, so only global memory can change behind its back. */
bool synchronises(const Function *function, const Node *node)
{
    if (is_access(node))
        return node->is_volatile && kinds_in_space(accessed_space(function, node)) & KIND_GLOBAL;
    return has_trait(node, READS | WRITES) && !is_pure(node) && node->op != OP_VECTOR_LOAD;
}

/* The answer for an initialiser's thousands of stores, without parsing them. */
static bool are_apart_in_object(const Node *a, const Node *b)
{
    const Node *here = a->operands[0], *there = b->operands[0];
    if (here->op != OP_OFFSET || there->op != OP_OFFSET || here->operands[0] != there->operands[0] ||
        here->scale != 1 || there->scale != 1 || here->operands[0]->op != OP_ADDRESS ||
        here->operands[1]->op != OP_CONSTANT || there->operands[1]->op != OP_CONSTANT)
        return false;
    uint64_t distance = there->operands[1]->bits - here->operands[1]->bits;
    return distance >= (uint64_t)scalar_bytes(accessed_type(a)) &&
           -distance >= (uint64_t)scalar_bytes(accessed_type(b));
}

bool may_conflict(const Memory *memory, const Node *access, const Node *other)
{
    const Function *function = memory->function;
    if (synchronises(function, access) || synchronises(function, other))
        return true;
    if (!is_access(other))
        return other->op == OP_VECTOR_LOAD && access->op == OP_STORE;
    if ((access->op == OP_LOAD && other->op == OP_LOAD) || are_apart_in_object(access, other) ||
        !may_alias(memory, access, other))
        return false;
    Index here = address_index(function, access->operands[0]), there = address_index(function, other->operands[0]);
    return !same_terms(&here, &there) || (here.constant < there.constant + scalar_bytes(accessed_type(other)) &&
                                          there.constant < here.constant + scalar_bytes(accessed_type(access)));
}

Effects effects_of(Arena *arena, const Function *function, const Block *block)
{
    Effects effects = {0};
    FOR_EACH_NESTED (node, block) {
        resolve_operands(node);
        effects.synchronises |= synchronises(function, node);
        if (node->op == OP_LOAD)
            APPEND(arena, effects.loads, node);
        else if (node->op == OP_STORE)
            APPEND(arena, effects.stores, node);
    }
    return effects;
}

bool may_be_written(const Memory *memory, const Node *load, const Node *loop, const Effects *effects)
{
    if (effects->synchronises)
        return true;
    /* A store that misses this round's address may still hit another round's. */
    bool stays = effects->stores.count && is_invariant(load->operands[0], loop);
    for (int i = 0; i < effects->stores.count; i++)
        if ((stays ? may_conflict : may_alias)(memory, load, effects->stores.items[i]))
            return true;
    return false;
}

/* A private array that belongs to one region holds nothing when the work-item starts. */
static bool outlives_region(const Node *access)
{
    const Object *object = private_object(access->operands[0]);
    return !object || object->storage == STORAGE_ITEM;
}

bool is_idempotent(const Memory *memory, const Effects *effects)
{
    const NodeList *loads = &effects->loads, *stores = &effects->stores;
    if (effects->synchronises || (int64_t)loads->count * stores->count > MOST_PAIRS)
        return false;
    for (int i = 0; i < stores->count; i++)
        for (int j = 0; j < loads->count && outlives_region(stores->items[i]); j++)
            if (may_alias(memory, loads->items[j], stores->items[i]))
                return false;
    return true;
}

typedef struct UseFinder {
    const Memory *memory;
    ParameterUse *uses;
    bool reads_anywhere, writes_anywhere;
} UseFinder;

static void note_use(UseFinder *finder, Node *pointer, bool reads, bool writes)
{
    Targets targets = targets_of(&finder->memory->pointers, pointer);
    finder->reads_anywhere |= reads && targets.is_open;
    finder->writes_anywhere |= writes && targets.is_open;
    for (int i = 0; i < targets.count; i++) {
        if (targets.items[i].object)
            continue;
        finder->uses[targets.items[i].parameter].is_read |= reads;
        finder->uses[targets.items[i].parameter].is_written |= writes;
    }
}

ParameterUse *find_parameter_uses(Arena *arena, const Memory *memory)
{
    const Function *function = memory->function;
    UseFinder finder = {.memory = memory, .uses = NEW_ARRAY(arena, ParameterUse, function->parameters.count)};
    FOR_EACH_NESTED (node, &function->body) {
        if (is_access(node) || node->op == OP_ATOMIC)
            note_use(&finder, node->operands[0], has_trait(node, READS), has_trait(node, WRITES));
        if (node->op != OP_CALL || is_pure(node))
            continue;
        finder.reads_anywhere = finder.writes_anywhere = true;
        for (int i = 0; i < node->operand_count; i++)
            if (node->callee->writes_through[i])
                note_use(&finder, node->operands[i], true, true);
    }
    for (int i = 0; i < function->parameters.count; i++) {
        finder.uses[i].is_read |= finder.reads_anywhere && memory->pointers.escapes[i];
        finder.uses[i].may_be_written = finder.writes_anywhere && memory->pointers.escapes[i];
    }
    return finder.uses;
}

Object *private_object(Node *value)
{
    const Node *root = root_of(value);
    return root->op == OP_ADDRESS && root->object->space == SPACE_PRIVATE ? root->object : NULL;
}

ObjectUse *find_object_uses(Arena *arena, const Function *function)
{
    ObjectUse *uses = NEW_ARRAY(arena, ObjectUse, function->objects.count);
    FOR_EACH_NESTED (node, &function->body) {
        if (node->op == OP_ADDRESS && node->object->space == SPACE_PRIVATE)
            APPEND(arena, uses[node->object->id].addresses, node);
        for (int i = 0; i < node->operand_count && node->op != OP_OFFSET; i++) {
            const Object *object = private_object(node->operands[i]);
            ObjectUse *use = object ? &uses[object->id] : NULL;
            if (use && is_access(node) && i == 0) {
                APPEND(arena, use->accesses, node);
                use->is_loaded |= node->op == OP_LOAD;
            } else if (use) {
                APPEND(arena, use->escapes, node);
            }
        }
    }
    return uses;
}

static const Type *parameter_behind(const Function *function, const Node *access)
{
    const Node *root = root_of(access->operands[0]);
    return function->is_kernel && root->op == OP_PARAMETER ? function->signature.items[root->index].type : NULL;
}

const Object *accessed_constant(const Node *access)
{
    const Node *root = root_of(access->operands[0]);
    return root->op == OP_ADDRESS && root->object->space == SPACE_CONSTANT ? root->object : NULL;
}

Space accessed_space(const Function *function, const Node *access)
{
    const Node *root = root_of(access->operands[0]);
    const Type *parameter = parameter_behind(function, access);
    if (root->op == OP_ADDRESS)
        return root->object->space;
    if (parameter)
        return parameter->kind == TYPE_POINTER ? parameter->space : SPACE_CONSTANT;
    return access->space;
}

bool accesses_buffer(const Function *function, const Node *access)
{
    const Type *parameter = parameter_behind(function, access);
    return root_of(access->operands[0])->op != OP_ADDRESS && (!parameter || parameter->kind == TYPE_POINTER) &&
           kinds_in_space(accessed_space(function, access)) == KIND_GLOBAL;
}

bool accesses_argument(const Function *function, const Node *access, int64_t *offset)
{
    const Type *type = parameter_behind(function, access);
    if (!type || type->kind == TYPE_POINTER || !constant_offset(access->operands[0], offset))
        return false;
    int64_t bytes = type->kind == TYPE_IMAGE ? (int64_t)sizeof(ocl2c_image) : type->bytes;
    return *offset >= 0 && *offset + scalar_bytes(accessed_type(access)) <= bytes;
}

static bool has_whole_elements(const Function *function, const Object *object, const ObjectUse *use)
{
    enum { MOST_ELEMENTS = 1 << 16 };
    int bytes = use->accesses.count ? scalar_bytes(accessed_type(use->accesses.items[0])) : 1;
    for (int i = 0; i < use->accesses.count; i++) {
        const Node *access = use->accesses.items[i];
        Index address = address_index(function, access->operands[0]);
        if (scalar_bytes(accessed_type(access)) != bytes || !address.is_valid || address.constant % bytes ||
            grain_of(&address) % bytes)
            return false;
    }
    return use->accesses.count && !use->escapes.count && object->type->bytes / bytes <= MOST_ELEMENTS;
}

void note_layouts(Arena *arena, const Function *function)
{
    const ObjectUse *uses = find_object_uses(arena, function);
    for (int i = 0; i < function->objects.count; i++) {
        Object *object = function->objects.items[i];
        object->is_interleaved = has_whole_elements(function, object, &uses[i]);
    }
}

bool is_small_memory(const Function *function, const Node *access)
{
    return root_of(access->operands[0])->op == OP_ADDRESS || accessed_space(function, access) == SPACE_LOCAL;
}

bool stays_within_2_gib(const Function *function, const Node *access)
{
    const Type *parameter = parameter_behind(function, access);
    return is_small_memory(function, access) ||
           (function->assumptions & OCL2C_ASSUMES_SMALL_BUFFERS && parameter && parameter->kind == TYPE_POINTER);
}

Index access_index(const Function *function, const Node *access)
{
    return modular_index(function, access->operands[0], stays_within_2_gib(function, access) ? 4 : 8);
}
