/* Lowers initialisers, which libclang shows as they were written: with designators, left-out braces and gaps. */
#include "frontend/lowering.h"

#include "frontend/text.h"

#include <string.h>

/* Either the initial bytes of a static object, or a place to store to. */
typedef struct Target {
    Lowering *lowering;
    Object *object;
    const Value *place;
} Target;

/* A member of the target: the `index`th of the aggregate at `offset`. */
typedef struct Step {
    const Type *type;
    int64_t offset, index;
} Step;

/* From a pair of braces down to the member that the next initialiser is for. */
typedef LIST(Step) Path;

static void initialise(const Target *target, const Type *type, int64_t offset, CXCursor initialiser);

static Value lower_vector_list(Lowering *lowering, const Type *type, CXCursor list)
{
    Cursors items = operands_of(lowering->unit, list);
    Value vector = {.type = type};
    int count = 0;
    for (int i = 0; i < items.count && count < width_of(type); i++) {
        CXCursor item = items.items[i];
        Value value = item.kind == CXCursor_InitListExpr ? lower_vector_list(lowering, with_width(type, 1), item)
                                                         : lower_loaded(lowering, item);
        if (width_of(value.type) == 1 && type->kind != TYPE_VECTOR)
            return convert(lowering, &value, type);
        if (type->is_half || value.type->is_half)
            value = convert(lowering, &value, with_width(type, width_of(value.type)));
        for (int part = 0; part < width_of(value.type) && count < width_of(type); part++)
            vector.parts[count++] = build_convert(lowering->builder, type->scalar, value.parts[part]);
    }
    while (count < width_of(type))
        vector.parts[count++] = build_bits(lowering->builder, type->scalar, 0);
    return vector;
}

static void forget_relocations(Object *object, int64_t offset, int64_t bytes)
{
    int kept = 0;
    for (int i = 0; i < object->relocations.count; i++) {
        Relocation relocation = object->relocations.items[i];
        if (relocation.offset + 8 <= offset || relocation.offset >= offset + bytes)
            object->relocations.items[kept++] = relocation;
    }
    object->relocations.count = kept;
}

/* A relocation's own bytes are all ones until the object is complete, so that overwriting one is noticed. */
static void write_bytes(Object *object, int64_t offset, const void *bytes, int64_t count)
{
    if (object->relocations.count && memchr(object->initial + offset, 0xFF, (size_t)count))
        forget_relocations(object, offset, count);
    if (bytes)
        memmove(object->initial + offset, bytes, (size_t)count);
    else
        memset(object->initial + offset, 0, (size_t)count);
}

static void write_address(const Target *target, Relocation relocation)
{
    write_bytes(target->object, relocation.offset, &(uint64_t){UINT64_MAX}, 8);
    APPEND(target->lowering->arena, target->object->relocations, relocation);
}

static const Object *require_static(const Target *target, Object *object)
{
    if (!object || (object->space != SPACE_CONSTANT && object->space != SPACE_GLOBAL))
        FAIL(target->lowering, "cannot work out the initial value of '%s'", target->object->name);
    return object;
}

static void write_scalar(const Target *target, int64_t offset, const Node *scalar)
{
    if (scalar->op == OP_CONSTANT) {
        write_bytes(target->object, offset, &scalar->bits, scalar_bytes(scalar->type));
        return;
    }
    while ((scalar->op == OP_BITCAST || scalar->op == OP_CONVERT) && scalar_bytes(scalar->type) == 8)
        scalar = scalar->operands[0];
    Relocation relocation = {.offset = offset};
    relocation.target = object_at(scalar, &relocation.addend);
    require_static(target, relocation.target);
    write_address(target, relocation);
}

static void write_copy(const Target *target, int64_t offset, const Value *value)
{
    int64_t start = 0, bytes = value->type->bytes;
    const Object *source = require_static(target, object_at(value->address, &start));
    if (start < 0 || start > source->type->bytes - bytes || source == target->object)
        require_static(target, NULL);
    write_bytes(target->object, offset, source->initial ? source->initial + start : NULL, bytes);
    for (int i = 0; i < source->relocations.count; i++) {
        Relocation relocation = source->relocations.items[i];
        if (relocation.offset >= start && relocation.offset < start + bytes)
            write_address(target,
                          (Relocation){relocation.offset - start + offset, relocation.target, relocation.addend});
    }
}

static void put(const Target *target, const Type *type, int64_t offset, const Value *value)
{
    Lowering *lowering = target->lowering;
    check_function_size(lowering);
    Value converted = convert(lowering, value, type);
    if (target->place) {
        Value place = place_within(lowering, target->place, type, offset);
        store(lowering, &place, &converted);
    } else if (is_aggregate(type)) {
        write_copy(target, offset, &converted);
    } else {
        for (int i = 0; i < width_of(type); i++)
            write_scalar(target, offset + i * scalar_bytes(type->scalar), converted.parts[i]);
    }
}

static bool is_string_for(const Type *type, CXCursor initialiser)
{
    return type->kind == TYPE_ARRAY && type->element->kind == TYPE_SCALAR && type->element->bytes == 1 &&
           bare_expression(initialiser).kind == CXCursor_StringLiteral;
}

static void put_string(const Target *target, const Type *type, int64_t offset, CXCursor initialiser)
{
    Lowering *lowering = target->lowering;
    size_t length = 0;
    const char *spelling = name_of(lowering->unit, bare_expression(initialiser));
    const char *text = decode_string(lowering->arena, strchr(spelling, '"'), &length);
    if (target->object) {
        write_bytes(target->object, offset, NULL, type->bytes);
    } else if ((int64_t)length < type->count) {
        Value place = place_within(lowering, target->place, type, offset);
        fill_place(lowering, &place, NULL);
    }
    for (int64_t i = 0; i < type->count && i < (int64_t)length; i++) {
        Value character = scalar_value(build_integer(lowering->builder, I8, text[i]));
        put(target, type->element, offset + i, &character);
    }
}

static int64_t member_count(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->count : type->fields.count;
}

static Step *last_step(const Path *path)
{
    return &path->items[path->count - 1];
}

/* The member that the path ends at, as a step to its own first member. */
static Step member_at(const Path *path)
{
    const Step *step = last_step(path);
    if (step->type->kind == TYPE_ARRAY)
        return (Step){step->type->element, step->offset + step->index * step->type->element->bytes, 0};
    const Field *field = &step->type->fields.items[step->index];
    return (Step){field->type, step->offset + field->offset, 0};
}

static void descend(const Target *target, Path *path)
{
    APPEND(target->lowering->arena, *path, member_at(path));
}

/* Moves to the next member. The path is empty after the last. */
static void advance(Path *path)
{
    while (path->count && (last_step(path)->type->kind == TYPE_UNION ||
                           ++last_step(path)->index >= member_count(last_step(path)->type)))
        path->count--;
}

/* Whether an expression gives the whole member its value; if not, it is for the first thing inside. */
static bool is_whole_member(Lowering *lowering, const Type *type, CXCursor initialiser)
{
    return !is_aggregate(type) || member_count(type) == 0 || initialiser.kind == CXCursor_InitListExpr ||
           is_string_for(type, initialiser) || type_of(lowering, initialiser) == type;
}

/* For a member that is no aggregate, or that has no braces. */
static Value lower_whole(Lowering *lowering, const Type *type, CXCursor initialiser)
{
    if (initialiser.kind == CXCursor_InitListExpr)
        return lower_vector_list(lowering, type, initialiser);
    /* Unlike the builder, clang folds offsets and differences of addresses. */
    Node *number = lowering->is_static ? evaluate(lowering, initialiser) : NULL;
    return number ? constant_value(lowering, initialiser, number) : lower_expression(lowering, initialiser);
}

/* `shared` is NULL, or keeps the value for the other members of a range, since its effects happen once. */
static void initialise_member(const Target *target, Path *path, CXCursor initialiser, Value *shared)
{
    Lowering *lowering = target->lowering;
    while (!is_whole_member(lowering, member_at(path).type, initialiser))
        descend(target, path);
    Step member = member_at(path);
    if (!shared || (target->object && is_aggregate(member.type))) {
        initialise(target, member.type, member.offset, initialiser);
        return;
    }
    if (!shared->type && is_aggregate(member.type)) {
        *shared = new_temporary(lowering, "element", member.type);
        initialise_place(lowering, shared, initialiser);
    } else if (!shared->type) {
        Value value = lower_whole(lowering, member.type, initialiser);
        *shared = convert(lowering, &value, member.type);
    }
    put(target, member.type, member.offset, shared);
}

static bool is_range(const Unit *unit, CXCursor first, CXCursor second)
{
    return *find_outside_brackets(text_start(unit, first), '.') == '.' &&
           text_start(unit, second) < find_outside_brackets(text_start(unit, first), ']');
}

static int64_t field_index(const Target *target, const Type *record, CXCursor designator)
{
    Lowering *lowering = target->lowering;
    const char *name = name_of(lowering->unit, designator);
    for (int i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (field->name ? strcmp(field->name, name) == 0 : field->type == type_of(lowering, designator))
            return i;
    }
    FAIL(lowering, "this designator is not supported");
}

/* Follows the designators from the `next`th on, which ends with the initialiser. A range repeats the rest. */
static void designate(const Target *target, Path *path, const Cursors *parts, int next, Value *shared)
{
    Lowering *lowering = target->lowering;
    CXCursor part = parts->items[next++];
    bool is_field = part.kind == CXCursor_MemberRef;
    int64_t first =
        is_field ? field_index(target, last_step(path)->type, part) : (int64_t)lower_constant(lowering, part)->bits;
    int64_t last = first;
    if (!is_field && next < parts->count - 1 && is_range(lowering->unit, part, parts->items[next]))
        last = (int64_t)lower_constant(lowering, parts->items[next++])->bits;
    if (first < 0 || last >= member_count(last_step(path)->type))
        FAIL(lowering, "this designator is not supported");
    Value of_range = {0};
    if (!shared && last > first)
        shared = &of_range;
    int depth = path->count;
    for (int64_t index = first; index <= last; index++) {
        path->count = depth;
        last_step(path)->index = index;
        if (next == parts->count - 1) {
            initialise_member(target, path, parts->items[next], shared);
        } else {
            descend(target, path);
            designate(target, path, parts, next, shared);
        }
    }
}

static bool has_designators(CXCursor item)
{
    return item.kind == CXCursor_UnexposedExpr && clang_getCursorType(item).kind == CXType_Void;
}

static bool passes_through_union(const Path *path)
{
    for (int i = 0; i < path->count; i++)
        if (path->items[i].type->kind == TYPE_UNION)
            return true;
    return false;
}

/* Returns whether the list may have left some of the aggregate out. */
static bool initialise_members(const Target *target, Step whole, const Cursors *items)
{
    Arena *arena = target->lowering->arena;
    Path path = {0};
    APPEND(arena, path, whole);
    bool has_gaps = false;
    for (int i = 0; i < items->count && member_count(whole.type); i++) {
        if (has_designators(items->items[i])) {
            Cursors parts = children_of(target->lowering->unit, items->items[i]);
            path.count = 1;
            designate(target, &path, &parts, 0, NULL);
            has_gaps = true;
        } else if (path.count) {
            initialise_member(target, &path, items->items[i], NULL);
        }
        has_gaps |= passes_through_union(&path);
        advance(&path);
    }
    return has_gaps || path.count;
}

static void initialise_from_list(const Target *target, const Type *type, int64_t offset, const Cursors *items)
{
    Lowering *lowering = target->lowering;
    if (target->object)
        write_bytes(target->object, offset, NULL, type->bytes);
    Node *start = target->place ? build_block(lowering->builder) : NULL;
    bool has_gaps = initialise_members(target, (Step){type, offset, 0}, items);
    if (!start)
        return;
    /* Only now is it known whether zeros must come first. */
    Block *outer = enter_block(lowering, start->body);
    if (has_gaps) {
        Value place = place_within(lowering, target->place, type, offset);
        fill_place(lowering, &place, NULL);
    }
    enter_block(lowering, outer);
    move_nodes(start->body->first, NULL, outer, start);
    remove_node(start);
}

static void initialise(const Target *target, const Type *type, int64_t offset, CXCursor initialiser)
{
    Lowering *lowering = target->lowering;
    if (is_string_for(type, initialiser)) {
        put_string(target, type, offset, initialiser);
    } else if (initialiser.kind == CXCursor_InitListExpr && is_aggregate(type)) {
        Cursors items = operands_of(lowering->unit, initialiser);
        if (items.count && is_string_for(type, items.items[0]))
            put_string(target, type, offset, items.items[0]);
        else
            initialise_from_list(target, type, offset, &items);
    } else {
        Value value = lower_whole(lowering, type, initialiser);
        put(target, type, offset, &value);
    }
}

void initialise_place(Lowering *lowering, const Value *place, CXCursor initialiser)
{
    initialise(&(Target){.lowering = lowering, .place = place}, place->type, 0, initialiser);
}

void initialise_object(Lowering *lowering, Object *object, CXCursor initialiser)
{
    object->initial = arena_allocate(lowering->arena, (size_t)object->type->bytes);
    initialise(&(Target){.lowering = lowering, .object = object}, object->type, 0, initialiser);
    for (int i = 0; i < object->relocations.count; i++)
        memset(object->initial + object->relocations.items[i].offset, 0, 8);
}

Value lower_compound_literal(Lowering *lowering, CXCursor literal)
{
    const Type *type = type_of(lowering, literal);
    CXCursor list = last_operand(literal);
    if (type->kind == TYPE_VECTOR)
        return lower_vector_list(lowering, type, list);
    if (lowering->is_static) {
        bool is_constant = space_of(clang_getCursorType(literal)) == SPACE_CONSTANT || is_record(type);
        Object *object = new_object(lowering, "literal", type, is_constant ? SPACE_CONSTANT : SPACE_GLOBAL);
        initialise_object(lowering, object, list);
        return place_of(lowering, object);
    }
    Value place = new_temporary(lowering, "literal", type);
    initialise_place(lowering, &place, list);
    return place;
}
