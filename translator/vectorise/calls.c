/* Widens a call into one of its callee's vector form, which is made once for each width and set of uniform parameters.
 */
#include "vectorise/vectorise.h"

static bool takes_mask(const Function *helper)
{
    return helper->needs_mask || !helper->is_pure;
}

static bool suits(const Function *form, const Function *helper, Width width, const bool *is_uniform)
{
    for (int i = 0; i < helper->parameters.count; i++)
        if (is_vector(form->parameters.items[i]) == is_uniform[i])
            return false;
    return same_width(form->width, width);
}

static Node *add_parameter(Vectoriser *vectoriser, Scalar type, const char *name, bool is_uniform)
{
    Node *parameter = build_parameter(&vectoriser->builder, is_uniform ? type : lane_type(type), name);
    parameter->width = is_uniform ? (Width){0} : vectoriser->gang.width;
    return parameter;
}

static void widen_helper(Work *work, const Function *helper)
{
    Function *form = work->function;
    Vectoriser vectoriser = start_vectoriser(work, helper, 0);
    vectoriser.gang = (Gang){.width = form->width, .vectors = 1, .rows = 1};
    vectoriser.builder = builder_at_end(work->arena, form, &form->body);
    for (int i = 0; i < helper->parameters.count; i++) {
        const Node *scalar = helper->parameters.items[i];
        Widened *value = start_value(&vectoriser, scalar);
        bool is_uniform = helper->uniform_parameters[i];
        *(is_uniform ? &value->rows->base : value->parts) =
            add_parameter(&vectoriser, scalar->type, scalar->name, is_uniform);
    }
    for (int i = 0; i < helper->results.count; i++) {
        const Variable *result = helper->results.items[i];
        add_result(work->arena, form, add_vector_variable(&vectoriser, result->name, result->type));
    }
    for (int i = 0; i < helper->results.count; i++)
        vectoriser.variables[helper->results.items[i]->id].copies = &form->results.items[i];
    if (takes_mask(helper)) { /* the caller may have active lanes only in its other vectors */
        vectoriser.mask.vectors[0] = add_parameter(&vectoriser, BOOL, "active", false);
        Node *any = build_node(&vectoriser.builder, OP_ANY, BOOL, 1, vectoriser.mask.vectors);
        vectoriser.builder = builder_inside(&vectoriser.builder, build_if(&vectoriser.builder, any)->body);
    }
    widen_block(&vectoriser, &helper->body);
    clean_up(work);
}

static Function *vector_form(Work *work, Function *helper, Width width, const bool *is_uniform)
{
    for (int i = 0; i < helper->versions.count; i++)
        if (suits(helper->versions.items[i], helper, width, is_uniform))
            return helper->versions.items[i];
    Work inner = *work;
    inner.function = NEW(work->arena, Function);
    *inner.function = (Function){.name = helper->name,
                                 .location = helper->location,
                                 .is_library = helper->is_library,
                                 .is_noinline = helper->is_noinline,
                                 .is_pure = helper->is_pure,
                                 .needs_mask = helper->needs_mask,
                                 .phase = PHASE_VECTORISED,
                                 .width = width};
    helper->uniform_parameters = is_uniform;
    widen_helper(&inner, helper);
    helper->uniform_parameters = NULL;
    APPEND(work->arena, helper->versions, inner.function);
    return inner.function;
}

/* A pure helper has one form for all its calls. With memory, a uniform pointer or index saves a gather. */
Node *widen_call(Vectoriser *vectoriser, const Node *call, int part)
{
    Work *work = vectoriser->work;
    int count = call->operand_count;
    Node **operands = NEW_ARRAY(work->scratch, Node *, count + 1);
    bool *is_uniform = NEW_ARRAY(work->scratch, bool, count);
    for (int i = 0; i < count; i++) {
        is_uniform[i] = !call->callee->is_pure && lane_stride(vectoriser, call->operands[i]).pattern == UNIFORM;
        operands[i] = is_uniform[i] ? scalar_of(vectoriser, call->operands[i], part / vectoriser->gang.vectors)
                                    : vector_of(vectoriser, call->operands[i], part);
    }
    Node *mask = vectoriser->mask.vectors[part % vectoriser->gang.vectors];
    if (takes_mask(call->callee))
        operands[count++] = mask ? mask : build_splat(vectoriser, build_bits(&vectoriser->builder, BOOL, true));
    Node *widened = build_node(&vectoriser->builder, OP_CALL, lane_type(call->type), count, operands);
    widened->callee = vector_form(work, call->callee, vectoriser->gang.width, is_uniform);
    return widened;
}
