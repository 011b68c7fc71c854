/* Replaces calls by the bodies of their callees.
 *
 * Needs:  callees simplified already.
 * Leaves: calls of pure functions that are worth a name, and of functions too large to copy for each of their calls.
 *         Neither kind holds a barrier, an id or local memory.
 */
#include "passes/passes.h"

enum {
    SMALL_FUNCTION = 24,
    PER_PARAMETER = 4,            /* more, if it has effects: a vector goes in and comes back component by component */
    SMALL_MATHS_FUNCTION = 10,    /* a longer one reads better by name, and can be hoisted whole */
    SMALL_INTEGER_FUNCTION = 120, /* it may compute an index, whose stride matters */
    SMALL_HELPER = 150,           /* of a built-in, whose own name is the one that the user knows */
    MOST_GROWTH = 30000,          /* nodes that the copies of one function may add to a caller */
    MOST_COMPOUND_GROWTH = 4000,  /* the same for a large one, if the caller will be copied in turn */
    LARGE_FUNCTION = 400,
    LARGEST_STACK_FRAME = 1 << 14,
};

typedef struct Callee {
    const Function *function;
    int size, calls;
    bool needs_kernel;
} Callee;

typedef LIST(Callee) CalleeList;

static Callee describe(const Function *function)
{
    int64_t frame = 0;
    for (int i = 0; i < function->objects.count; i++)
        frame += function->objects.items[i]->type->bytes;
    return (Callee){.function = function,
                    .size = count_nodes(&function->body),
                    .needs_kernel = needs_kernel(function) || frame > LARGEST_STACK_FRAME};
}

static Callee *find_callee(Work *work, CalleeList *callees, const Function *function)
{
    for (int i = callees->count - 1; i >= 0; i--)
        if (callees->items[i].function == function)
            return &callees->items[i];
    APPEND(work->arena, *callees, describe(function));
    return &callees->items[callees->count - 1];
}

static bool should_inline(const Work *work, const Callee *callee)
{
    const Function *function = callee->function;
    bool is_maths = function->is_library && function->is_pure && is_float(function->result->type);
    if (callee->needs_kernel || callee->size <= (is_maths ? SMALL_MATHS_FUNCTION : SMALL_FUNCTION))
        return true;
    if (work->function->is_library && work->function->result && callee->size <= SMALL_HELPER)
        return true;
    if (function->is_pure)
        return !function->is_library && is_integer(function->result->type) && callee->size <= SMALL_INTEGER_FUNCTION;
    if (callee->size <= SMALL_FUNCTION + PER_PARAMETER * function->parameters.count)
        return true;
    bool compounds = !work->function->is_kernel && callee->size > LARGE_FUNCTION;
    int64_t growth = (int64_t)callee->size * (callee->calls - 1);
    return work->compilation->options.checked || growth <= (compounds ? MOST_COMPOUND_GROWTH : MOST_GROWTH);
}

static void inline_call(Work *work, Node *call)
{
    Function *callee = call->callee;
    Copier copier = copier_from(work->module, builder_before(work->arena, work->function, call), callee);
    for (int i = 0; i < call->operand_count; i++)
        callee->parameters.items[i]->copy = call->operands[i];
    copy_nodes(&copier, callee->body.first, NULL);
    if (callee->is_library) /* its names would only crowd out the user's */
        FOR_EACH_NESTED (node, &callee->body)
            node->copy->name = NULL;
    forget_copies(callee->body.first, NULL);
    for (int i = 0; i < call->operand_count; i++)
        callee->parameters.items[i]->copy = NULL;
    if (callee->result) {
        copier.variables[callee->result->id]->name = callee->name;
        copier.variables[callee->result->id]->is_library = true;
        replace_node(call, build_get(&copier.builder, copier.variables[callee->result->id]));
    } else {
        remove_node(call);
    }
}

bool inline_calls(Work *work)
{
    NodeList calls = {0};
    CalleeList callees = {0};
    int size = count_nodes(&work->function->body);
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->op == OP_CALL) {
            APPEND(work->arena, calls, node);
            find_callee(work, &callees, node->callee)->calls++;
        }
    }
    for (int i = 0; i < calls.count; i++) {
        Node *call = calls.items[i];
        const Callee *callee = find_callee(work, &callees, call->callee);
        if (!should_inline(work, callee))
            continue;
        size += callee->size;
        if (size > MOST_INLINED_NODES)
            fail(work->compilation, call->location, "inlining '%s' grows '%s' past the limit of %d operations",
                 call->callee->name, work->function->name, MOST_INLINED_NODES);
        resolve_operands(call);
        inline_call(work, call);
    }
    resolve_function(work->function);
    return calls.count > 0;
}
