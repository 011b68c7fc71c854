/* Splits private objects into variables, one for each scalar in them that the function touches.
 *
 * Needs:  nothing.
 * Leaves: the objects that are indexed at run time, or whose address goes elsewhere than a load or store.
 */
#include "analysis/sum.h"
#include "passes/passes.h"

enum { LARGEST_OBJECT = 4096 };

/* One byte of an object. */
typedef struct Cell {
    Scalar widest; /* of the accesses that start here */
    int start;     /* of the variable that holds it */
    Variable *variable;
} Cell;

typedef struct Place {
    Object *object;
    int64_t offset;
} Place;

typedef struct Promoter {
    Work *work;
    Place *places; /* by node id: where a pointer points */
    Cell **cells;  /* by object id; NULL if the object must stay */
} Promoter;

static void note_access(Promoter *promoter, const Node *access, Place place)
{
    Cell *cells = promoter->cells[place.object->id];
    Scalar type = accessed_type(access);
    if (place.offset < 0 || place.offset > place.object->type->bytes - scalar_bytes(type))
        promoter->cells[place.object->id] = NULL;
    else if (cells && scalar_bytes(type) > scalar_bytes(cells[place.offset].widest))
        cells[place.offset].widest = type;
}

static void trace_pointers(Promoter *promoter, const Node *node)
{
    if (node->op == OP_ADDRESS && node->object->space == SPACE_PRIVATE)
        promoter->places[node->id] = (Place){node->object, 0};
    for (int i = 0; i < node->operand_count; i++) {
        Place place = promoter->places[node->operands[i]->id];
        if (!place.object)
            continue;
        const Node *index = node->op == OP_OFFSET ? node->operands[1] : NULL;
        if (index && index->op == OP_CONSTANT && (int64_t)index->bits == (int16_t)index->bits)
            promoter->places[node->id] = (Place){place.object, place.offset + (int64_t)index->bits * node->scale};
        else if (is_access(node) && i == 0)
            note_access(promoter, node, place);
        else
            promoter->cells[place.object->id] = NULL;
    }
}

/* Fails if two accesses overlap and neither holds the other. */
static bool lay_out(Cell *cells, int bytes)
{
    for (int offset = 0, start = 0, end = 0; offset < bytes; offset++) {
        int reach = offset + scalar_bytes(cells[offset].widest);
        if (offset >= end) {
            start = offset;
            end = reach;
        }
        if (reach > end)
            return false;
        cells[offset].start = start;
    }
    return true;
}

/* As the source would name it: `p[1].x` is p_1_x. */
static const char *name_at(Arena *arena, const char *name, const Type *type, int64_t offset)
{
    if ((type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) && type->element->bytes) {
        int index = (int)(offset / type->element->bytes);
        name = type->kind == TYPE_VECTOR && type->count <= 4 ? arena_format(arena, "%s_%c", name, "xyzw"[index])
                                                             : arena_format(arena, "%s_%d", name, index);
        return name_at(arena, name, type->element, offset % type->element->bytes);
    }
    for (int i = 0; type->kind == TYPE_STRUCT && i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (offset >= field->offset && offset < field->offset + field->type->bytes)
            return name_at(arena, field->name ? arena_format(arena, "%s_%s", name, field->name) : name, field->type,
                           offset - field->offset);
    }
    return name;
}

static Node *as_bits(Builder *builder, Node *value)
{
    return build_bitcast(builder, integer_of(scalar_bytes(value->type), false), value);
}

static Node *read_part(Builder *builder, Variable *variable, int offset, Scalar type)
{
    Node *whole = build_get(builder, variable);
    if (scalar_bytes(type) == scalar_bytes(variable->type))
        return build_bitcast(builder, type, whole);
    whole = as_bits(builder, whole);
    Node *shifted = build_binary(builder, OP_SHR, whole, build_integer(builder, whole->type, 8L * offset));
    return build_bitcast(builder, type, build_convert(builder, integer_of(scalar_bytes(type), false), shifted));
}

static void write_part(Builder *builder, Variable *variable, int offset, Node *value)
{
    if (scalar_bytes(value->type) < scalar_bytes(variable->type)) {
        Node *whole = as_bits(builder, build_get(builder, variable));
        uint64_t part = ((UINT64_C(1) << scalar_bits(value->type)) - 1) << 8 * offset;
        Node *kept = build_binary(builder, OP_AND, whole, build_bits(builder, whole->type, ~part));
        Node *placed = build_binary(builder, OP_SHL, build_convert(builder, whole->type, as_bits(builder, value)),
                                    build_integer(builder, whole->type, 8L * offset));
        value = build_binary(builder, OP_OR, kept, placed);
    }
    build_set(builder, variable, build_bitcast(builder, variable->type, value));
}

static void promote_access(Promoter *promoter, Node *access, Place place)
{
    Work *work = promoter->work;
    Cell *cells = promoter->cells[place.object->id];
    int start = cells[place.offset].start, offset = (int)place.offset - start;
    if (!cells[start].variable) {
        const char *name =
            place.object->name ? name_at(work->arena, place.object->name, place.object->type, start) : NULL;
        cells[start].variable = add_variable(work->arena, work->function, name, cells[start].widest);
    }
    Builder builder = builder_before(work->arena, work->function, access);
    resolve_operands(access);
    if (access->op == OP_LOAD) {
        replace_node(access, read_part(&builder, cells[start].variable, offset, access->type));
    } else {
        write_part(&builder, cells[start].variable, offset, access->operands[1]);
        remove_node(access);
    }
}

bool promote_objects(Work *work)
{
    Function *function = work->function;
    Promoter promoter = {work, NEW_ARRAY(work->scratch, Place, function->node_count),
                         NEW_ARRAY(work->scratch, Cell *, function->objects.count)};
    for (int i = 0; i < function->objects.count; i++) {
        const Object *object = function->objects.items[i];
        if (object->type->bytes <= LARGEST_OBJECT && object->storage == STORAGE_STACK)
            promoter.cells[i] = NEW_ARRAY(work->scratch, Cell, object->type->bytes);
    }
    FOR_EACH_NESTED (node, &function->body)
        trace_pointers(&promoter, node);
    for (int i = 0; i < function->objects.count; i++)
        if (promoter.cells[i] && !lay_out(promoter.cells[i], (int)function->objects.items[i]->type->bytes))
            promoter.cells[i] = NULL;

    NodeList accesses = {0};
    FOR_EACH_NESTED (node, &function->body) {
        const Object *object = is_access(node) ? promoter.places[node->operands[0]->id].object : NULL;
        if (object && promoter.cells[object->id])
            APPEND(work->scratch, accesses, node);
    }
    for (int i = 0; i < accesses.count; i++)
        promote_access(&promoter, accesses.items[i], promoter.places[accesses.items[i]->operands[0]->id]);
    resolve_function(function);
    return accesses.count > 0;
}
