/* Replaces calls by the bodies of their callees.
 *
 * Needs:  callees simplified already.
 * Leaves: calls of pure functions that are worth a name, of `noinline` functions, of large ones that by_value.c may
 *         make pure, and of those too large to copy for each call. None holds a barrier, an id or local memory.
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
    GROWTH_WORTH_SHARING = 2000, /* below it, the constants of each call gain more than the C compiler loses */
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

static int64_t growth_of(const Callee *callee)
{
    return (int64_t)callee->size * (callee->calls - 1);
}

/* Whether it would be a large pure function, if it were passed values in place of pointers. */
static bool may_be_shared(const Callee *callee)
{
    const Function *function = callee->function;
    return !function->is_pure && function->keeps_to_footprints && function->results.count <= 1 &&
           callee->size > LARGE_FUNCTION && !function->is_library;
}

static bool should_inline(const Work *work, const Callee *callee)
{
    const Function *function = callee->function;
    if (function->results.count > 1)
        return false;
    if (callee->needs_kernel || (work->compilation->options.checked && !function->is_pure))
        return true;
    if (function->is_noinline)
        return false;
    bool is_maths = function->is_library && function->is_pure && is_float(result_type(function));
    if (callee->size <= (is_maths ? SMALL_MATHS_FUNCTION : SMALL_FUNCTION))
        return true;
    if (work->function->is_library && work->function->results.count && callee->size <= SMALL_HELPER)
        return true;
    if (function->is_pure)
        return !function->is_library && is_integer(result_type(function)) && callee->size <= SMALL_INTEGER_FUNCTION;
    if (callee->size <= SMALL_FUNCTION + PER_PARAMETER * function->parameters.count)
        return true;
    if (may_be_shared(callee) && growth_of(callee) > GROWTH_WORTH_SHARING &&
        is_enabled(work->compilation, "shared-calls"))
        return false;
    bool compounds = !work->function->is_kernel && callee->size > LARGE_FUNCTION;
    return growth_of(callee) <= (compounds ? MOST_COMPOUND_GROWTH : MOST_GROWTH);
}

static bool was_kept_in_vain(const Work *work, const Callee *callee)
{
    return may_be_shared(callee) && !callee->function->is_noinline && growth_of(callee) <= MOST_GROWTH &&
           work->function->node_count < MOST_INLINED_NODES / 4;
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
    if (callee->results.count) {
        Variable *result = copier.variables[callee->results.items[0]->id];
        result->name = callee->name;
        result->is_library = true;
        replace_node(call, build_get(&copier.builder, result));
    } else {
        remove_node(call);
    }
}

static bool inline_where(Work *work, bool (*is_wanted)(const Work *, const Callee *))
{
    NodeList calls = {0};
    CalleeList callees = {0};
    int old_size = count_nodes(&work->function->body), size = old_size;
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->op == OP_CALL) {
            APPEND(work->arena, calls, node);
            find_callee(work, &callees, node->callee)->calls++;
        }
    }
    for (int i = 0; i < calls.count; i++) {
        Node *call = calls.items[i];
        const Callee *callee = find_callee(work, &callees, call->callee);
        if (!is_wanted(work, callee))
            continue;
        size += callee->size;
        if (size > MOST_INLINED_NODES)
            fail(work->compilation, call->location, "inlining '%s' grows '%s' past the limit of %d operations",
                 call->callee->name, work->function->name, MOST_INLINED_NODES);
        resolve_operands(call);
        inline_call(work, call);
    }
    resolve_function(work->function);
    return size > old_size;
}

bool inline_calls(Work *work)
{
    bool has_calls = contains_op(&work->function->body, OP_CALL);
    inline_where(work, should_inline);
    return has_calls;
}

bool inline_unshared_calls(Work *work)
{
    return inline_where(work, was_kept_in_vain);
}
