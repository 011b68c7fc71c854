/* Fills a large private object from tables in a loop, where it was given a long list of constants one by one.
 *
 * Needs:  simplified values.
 * Leaves: code whose size doesn't depend on the length of an initialiser.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

#include <string.h>

enum { MOST_SEPARATE_STORES = 64, LARGEST_OBJECT = 1 << 24 };

/* Stores of constants to different bytes of one object, any of which may move up to the first. */
typedef struct Series {
    Object *object;
    Node *first;
    NodeList by_type[SCALAR_COUNT];
} Series;

typedef struct Filler {
    Work *work;
    Memory memory;
    Node ***claims; /* by object id, then by byte: the first store of the last series that wrote it */
} Filler;

static int64_t offset_of(const Node *store)
{
    int64_t offset = 0;
    return constant_offset(store->operands[0], &offset) ? offset : -1;
}

/* The private object that `node` stores to at a known place, if it can hold a long list. */
static Object *filled_object(const Node *node)
{
    Object *object = node->op == OP_STORE && !node->is_volatile ? private_object(node->operands[0]) : NULL;
    if (!object || object->type->bytes <= MOST_SEPARATE_STORES || object->type->bytes > LARGEST_OBJECT)
        return NULL;
    int64_t offset = offset_of(node);
    return offset >= 0 && offset <= object->type->bytes - scalar_bytes(accessed_type(node)) ? object : NULL;
}

static bool claim_bytes(Filler *filler, const Series *series, const Node *store)
{
    Node ***claims = &filler->claims[series->object->id];
    if (!*claims)
        *claims = NEW_ARRAY(filler->work->scratch, Node *, series->object->type->bytes);
    Node **bytes = *claims + offset_of(store);
    for (int i = 0; i < scalar_bytes(accessed_type(store)); i++) {
        if (bytes[i] == series->first)
            return false;
        bytes[i] = series->first;
    }
    return true;
}

/* Returns the node that ends the series, or NULL. */
static Node *gather_series(Filler *filler, Series *series)
{
    for (Node *node = series->first; node; node = node->next) {
        if (filled_object(node) == series->object) {
            const Node *value = node->operands[1];
            if (!claim_bytes(filler, series, node))
                return node;
            if (value->op == OP_CONSTANT && value->type != POINTER && offset_of(node) % scalar_bytes(value->type) == 0)
                APPEND(filler->work->scratch, series->by_type[value->type], node);
        } else if (node->body || node->op == OP_BREAK || node->op == OP_STORE ||
                   synchronises(filler->work->function, node) ||
                   (node->op == OP_LOAD && may_alias(&filler->memory, node, series->first))) {
            return node;
        }
    }
    return NULL;
}

static Object *add_table(Work *work, const Object *filled, const char *contents, Scalar type, int count)
{
    const char *name = arena_format(work->arena, "%s_%s", filled->name ? filled->name : "initial", contents);
    const Type *array = array_type(work->arena, scalar_type(type), count);
    Object *table = add_object(work->module, work->function, name, array, SPACE_CONSTANT);
    table->initial = NEW_ARRAY(work->arena, unsigned char, array->bytes);
    return table;
}

static Node *read_table(Builder *builder, Object *table, Node *index)
{
    const Type *element = table->type->element;
    Node *address = build_offset(builder, build_address(builder, table), index, element->bytes);
    return build_load(builder, element->scalar, address, SPACE_CONSTANT);
}

/* Where the store of round `index` goes: by a formula if the stores are evenly spaced, else by a second table. */
static Node *build_place(Work *work, Builder *builder, Object *object, const NodeList *stores, Node *index)
{
    int64_t start = offset_of(stores->items[0]), step = offset_of(stores->items[1]) - start;
    bool is_even = true;
    for (int i = 0; i < stores->count; i++)
        is_even &= offset_of(stores->items[i]) == start + i * step;
    if (is_even)
        return build_offset(builder, build_byte_offset(builder, build_address(builder, object), start), index, step);
    int bytes = scalar_bytes(accessed_type(stores->items[0]));
    Object *places = add_table(work, object, "places", I32, stores->count);
    for (int i = 0; i < stores->count; i++) {
        int32_t place = (int32_t)(offset_of(stores->items[i]) / bytes);
        memcpy(places->initial + (size_t)i * sizeof place, &place, sizeof place);
    }
    return build_offset(builder, build_address(builder, object), read_table(builder, places, index), bytes);
}

static void build_fill(Work *work, const Series *series, const NodeList *stores)
{
    Scalar type = accessed_type(stores->items[0]);
    size_t bytes = (size_t)scalar_bytes(type);
    Object *values = add_table(work, series->object, "values", type, stores->count);
    for (int i = 0; i < stores->count; i++)
        memcpy(values->initial + (size_t)i * bytes, &stores->items[i]->operands[1]->bits, bytes);
    Builder builder = builder_before(work->arena, work->function, series->first);
    Variable *counter = add_variable(work->arena, work->function, "element", I32);
    build_set(&builder, counter, build_integer(&builder, I32, 0));
    Node *loop = build_loop(&builder);
    builder = builder_inside(&builder, loop->body);
    Node *index = build_get(&builder, counter);
    build_break_if(&builder, build_binary(&builder, OP_GE, index, build_integer(&builder, I32, stores->count)), loop);
    Node *place = build_place(work, &builder, series->object, stores, index);
    build_store(&builder, place, read_table(&builder, values, index), SPACE_PRIVATE);
    build_set(&builder, counter, build_exact(&builder, OP_ADD, index, build_integer(&builder, I32, 1)));
}

static bool roll_series(Work *work, const Series *series)
{
    bool changed = false;
    for (int type = 0; type < SCALAR_COUNT; type++) {
        if (series->by_type[type].count > MOST_SEPARATE_STORES) {
            build_fill(work, series, &series->by_type[type]);
            changed = true;
        }
    }
    for (const NodeList *stores = series->by_type; stores < series->by_type + SCALAR_COUNT; stores++)
        for (int i = 0; i < stores->count && stores->count > MOST_SEPARATE_STORES; i++)
            remove_node(stores->items[i]);
    return changed;
}

static bool roll_block(Filler *filler, Block *block)
{
    bool changed = false;
    for (Node *node = block->first; node;) {
        Series series = {.object = filled_object(node), .first = node};
        if (series.object) {
            node = gather_series(filler, &series);
            changed |= roll_series(filler->work, &series);
        } else {
            changed |= node->body && roll_block(filler, node->body);
            changed |= node->otherwise && roll_block(filler, node->otherwise);
            node = node->next;
        }
    }
    return changed;
}

bool roll_initialisers(Work *work)
{
    Function *function = work->function;
    if (!function->objects.count)
        return false;
    Filler filler = {work, analyse_memory(work->scratch, function),
                     NEW_ARRAY(work->scratch, Node **, function->objects.count)};
    return roll_block(&filler, &function->body);
}
