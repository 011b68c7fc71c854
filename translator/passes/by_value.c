/* Passes the values in private objects to a helper, in place of their addresses.
 *
 * Needs:  callees with footprints, and loops unrolled, so that arguments point to known places.
 * Leaves: where it can, a call of a twin that takes the scalars which the helper reads, and returns those which it
 *         writes. The objects can then become variables on both sides, and the twin has a vector form.
 */
#include "analysis/footprints.h"
#include "passes/passes.h"

typedef struct Cell {
    int parameter;      /* of the helper */
    const Touch *touch; /* NULL for the parameter itself */
} Cell;

typedef struct Twin {
    Function *function;         /* NULL if it would have no vector form */
    LIST(Cell) inputs, outputs; /* its parameters; its results, after the helper's own */
} Twin;

static int64_t end_of(const Touch *touch)
{
    return touch->offset + scalar_bytes(touch->type);
}

static const Type *type_that_holds(Arena *arena, const Footprint *footprint)
{
    Scalar scalar = footprint->touches.count ? footprint->touches.items[0].type : U8;
    int64_t bytes = scalar_bytes(scalar), count = 1;
    for (int i = 0; i < footprint->touches.count; i++)
        while (count * bytes < end_of(&footprint->touches.items[i]))
            count++;
    Type *types = NEW_ARRAY(arena, Type, 2);
    types[0] = (Type){.kind = TYPE_SCALAR, .scalar = scalar, .bytes = bytes, .alignment = bytes};
    types[1] = (Type){.kind = TYPE_ARRAY, .element = types, .count = count, .bytes = count * bytes, .alignment = bytes};
    return &types[count > 1];
}

static void replace_pointer(Work *work, Twin *twin, Node *pointer, const Footprint *footprint)
{
    Function *function = twin->function;
    Object *object =
        add_object(work->module, function, pointer->name, type_that_holds(work->arena, footprint), SPACE_PRIVATE);
    Builder start = {work->arena, function, &function->body, function->body.first, function->location};
    Builder end = builder_at_end(work->arena, function, &function->body);
    Node *address = build_address(&start, object);
    replace_uses(function, pointer, address);
    for (int i = 0; i < footprint->touches.count; i++) {
        const Touch *touch = &footprint->touches.items[i];
        const char *name =
            object->type->kind == TYPE_ARRAY
                ? arena_format(work->arena, "%s_%d", pointer->name, (int)touch->offset / scalar_bytes(touch->type))
                : pointer->name;
        Node *place = build_byte_offset(&start, address, touch->offset);
        build_store(&start, place, build_parameter(&start, touch->type, name), SPACE_PRIVATE);
        APPEND(work->arena, twin->inputs, {pointer->index, touch});
        if (!touch->is_written)
            continue;
        Variable *result = add_variable(work->arena, function, arena_format(work->arena, "new_%s", name), touch->type);
        add_result(work->arena, function, result);
        build_set(&end, result, build_load(&end, touch->type, place, SPACE_PRIVATE));
        APPEND(work->arena, twin->outputs, {pointer->index, touch});
    }
}

/* Such as those for what the helper only writes. */
static void drop_unused_inputs(Work *work, Twin *twin)
{
    NodeList *parameters = &twin->function->parameters;
    bool *is_used = NEW_ARRAY(work->scratch, bool, twin->function->node_count);
    FOR_EACH_NESTED (node, &twin->function->body)
        for (int i = 0; i < node->operand_count; i++)
            is_used[node->operands[i]->id] = true;
    int kept = 0;
    for (int i = 0; i < parameters->count; i++) {
        if (!is_used[parameters->items[i]->id])
            continue;
        twin->inputs.items[kept] = twin->inputs.items[i];
        parameters->items[kept] = parameters->items[i];
        parameters->items[kept]->index = kept;
        kept++;
    }
    twin->inputs.count = parameters->count = kept;
}

static Twin make_twin(Work *work, const Node *call)
{
    Twin twin = {.function = copy_function(work->module, call->callee)};
    NodeList parameters = twin.function->parameters;
    twin.function->parameters = (NodeList){0};
    for (int i = 0; i < parameters.count; i++) {
        if (private_object(call->operands[i])) {
            replace_pointer(work, &twin, parameters.items[i], &call->callee->footprints[i]);
            continue;
        }
        parameters.items[i]->index = twin.inputs.count;
        APPEND(work->arena, twin.function->parameters, parameters.items[i]);
        APPEND(work->arena, twin.inputs, {i, NULL});
    }
    Work inner = *work;
    inner.function = twin.function;
    prepare_function(&inner);
    drop_unused_inputs(work, &twin);
    find_effects(&inner);
    /* By way of another pointer, it might find the caller's objects as they were before the call. */
    if (!has_vector_form(twin.function) || twin.function->may_reach_private)
        twin.function = NULL;
    return twin;
}

static const Twin *twin_for(Work *work, const Node *call)
{
    const char *key = arena_format(work->scratch, "%p by value", (void *)call->callee);
    for (int i = 0; i < call->operand_count; i++)
        if (private_object(call->operands[i]))
            key = arena_format(work->scratch, "%s %d", key, i);
    Twin *twin = table_get(&work->module->copies, key);
    if (!twin) {
        twin = NEW(work->arena, Twin);
        *twin = make_twin(work, call);
        table_put(work->arena, &work->module->copies, arena_format(work->arena, "%s", key), twin);
    }
    return twin;
}

enum { UNTOUCHED, ONLY_READ, WRITTEN };

/* Marks the bytes of `object` that one argument touches. Fails if one is outside it, or another argument's too. */
static bool claim_bytes(Work *work, const Node *call, int argument, uint8_t *claims)
{
    const Footprint *footprint = &call->callee->footprints[argument];
    int64_t start = 0, bytes = private_object(call->operands[argument])->type->bytes;
    if (!footprint->is_known || !constant_offset(call->operands[argument], &start) || start < 0 || start > bytes)
        return false;
    uint8_t *own = NEW_ARRAY(work->scratch, uint8_t, bytes);
    for (const Touch *touch = footprint->touches.items;
         touch && touch < footprint->touches.items + footprint->touches.count; touch++) {
        if (start + end_of(touch) > bytes)
            return false;
        for (int64_t at = start + touch->offset; at < start + end_of(touch); at++)
            own[at] |= touch->is_written ? WRITTEN : ONLY_READ;
    }
    for (int64_t at = 0; at < bytes; at++) {
        if (own[at] && claims[at] && (own[at] | claims[at]) & WRITTEN)
            return false;
        claims[at] |= own[at];
    }
    return true;
}

static bool has_separate_objects(Work *work, const Node *call)
{
    enum { LARGEST_OBJECT = 1 << 14 };
    uint8_t **claims = NEW_ARRAY(work->scratch, uint8_t *, work->function->objects.count);
    bool has_object = false;
    for (int i = 0; i < call->operand_count; i++) {
        const Object *object = private_object(call->operands[i]);
        if (!object)
            continue;
        if (object->type->bytes > LARGEST_OBJECT)
            return false;
        if (!claims[object->id])
            claims[object->id] = NEW_ARRAY(work->scratch, uint8_t, object->type->bytes);
        if (!claim_bytes(work, call, i, claims[object->id]))
            return false;
        has_object = true;
    }
    return has_object;
}

static Node *place_of(Builder *builder, const Node *call, Cell cell)
{
    return build_byte_offset(builder, call->operands[cell.parameter], cell.touch->offset);
}

static void call_twin(Work *work, Node *call, const Twin *twin)
{
    Builder builder = builder_before(work->arena, work->function, call);
    Node **operands = NEW_ARRAY(work->scratch, Node *, twin->inputs.count);
    for (int i = 0; i < twin->inputs.count; i++) {
        Cell cell = twin->inputs.items[i];
        operands[i] = cell.touch ? build_load(&builder, cell.touch->type, place_of(&builder, call, cell), SPACE_PRIVATE)
                                 : call->operands[cell.parameter];
    }
    Node *results = build_node(&builder, OP_CALL, result_type(twin->function), twin->inputs.count, operands);
    results->callee = twin->function;
    for (int i = 0, first = call->callee->results.count; i < twin->outputs.count; i++)
        build_store(&builder, place_of(&builder, call, twin->outputs.items[i]),
                    build_result(&builder, results, first + i), SPACE_PRIVATE);
    if (call->type == VOID)
        remove_node(call);
    else
        replace_node(call, build_result(&builder, results, 0));
}

bool pass_by_value(Work *work)
{
    NodeList calls = {0};
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body)
        if (node->op == OP_CALL && !is_pure(node) && node->type != POINTER && !has_several_results(node))
            APPEND(work->scratch, calls, node);
    for (int i = 0; i < calls.count; i++) {
        resolve_operands(calls.items[i]);
        const Twin *twin = has_separate_objects(work, calls.items[i]) ? twin_for(work, calls.items[i]) : NULL;
        if (twin && twin->function) {
            call_twin(work, calls.items[i], twin);
            changed = true;
        }
    }
    resolve_function(work->function);
    return changed;
}
