/* Splits private objects into variables, one for each scalar in them that the function touches.
 *
 * Needs:  nothing.
 * Leaves: the objects that are indexed at run time, or whose address goes elsewhere than a load or store.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

enum { LARGEST_OBJECT = 4096 };

/* One byte of an object. */
typedef struct Cell {
    Scalar widest; /* of the accesses that start here */
    int start;     /* of the variable that holds it */
    Variable *variable;
} Cell;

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

/* NULL if the object must stay. */
static Cell *find_cells(Work *work, const Object *object, const ObjectUse *use)
{
    int64_t bytes = object->type->bytes, offset = 0;
    if (bytes > LARGEST_OBJECT || object->storage != STORAGE_STACK || use->escapes.count || !use->accesses.count)
        return NULL;
    Cell *cells = NEW_ARRAY(work->scratch, Cell, bytes);
    for (int i = 0; i < use->accesses.count; i++) {
        Scalar type = accessed_type(use->accesses.items[i]);
        if (!constant_offset(use->accesses.items[i]->operands[0], &offset) || offset < 0 ||
            offset > bytes - scalar_bytes(type))
            return NULL;
        if (scalar_bytes(type) > scalar_bytes(cells[offset].widest))
            cells[offset].widest = type;
    }
    return lay_out(cells, (int)bytes) ? cells : NULL;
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

static void promote_access(Work *work, const Object *object, Cell *cells, Node *access)
{
    int64_t place = 0;
    constant_offset(access->operands[0], &place);
    int start = cells[place].start, offset = (int)place - start;
    if (!cells[start].variable) {
        const char *name = object->name ? name_at(work->arena, object->name, object->type, start) : NULL;
        cells[start].variable = add_variable(work->arena, work->function, name, cells[start].widest);
        cells[start].variable->is_declared = true;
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
    const ObjectUse *uses = find_object_uses(work->scratch, function);
    Cell **cells = NEW_ARRAY(work->scratch, Cell *, function->objects.count);
    for (int i = 0; i < function->objects.count; i++)
        cells[i] = find_cells(work, function->objects.items[i], &uses[i]);
    bool changed = false;
    for (int i = 0; i < function->objects.count; i++) {
        for (int j = 0; j < uses[i].accesses.count && cells[i]; j++)
            promote_access(work, function->objects.items[i], cells[i], uses[i].accesses.items[j]);
        changed |= cells[i] != NULL;
    }
    resolve_function(function);
    return changed;
}
