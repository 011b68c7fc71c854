/* Answers the questions about a launch that the kernel's source or its facts already settle.
 *
 * Needs:  a kernel with its calls inlined.
 * Leaves: constants for known sizes and scalars; QUERY_LOCAL_SIZE only where groups may differ in size; no barrier in a
 *         group of one. For a host, only the facts that made a difference, so that the code suits more launches.
 */
#include "passes/passes.h"

#include "ir/constant.h"

#include <string.h>

bool sees_groups(const Function *kernel)
{
    if (kernel
            ->waits) /* for a work-item in an earlier group, so the groups must be those that the caller had in mind */
        return true;
    FOR_EACH_NESTED (node, &kernel->body) {
        bool asks = node->op == OP_QUERY && node->query >= QUERY_LOCAL_ID && node->query <= QUERY_GROUP_COUNT;
        if (asks || node->op == OP_BARRIER || (node->op == OP_ADDRESS && node->object->space == SPACE_LOCAL))
            return true;
    }
    for (int i = 0; i < kernel->signature.count; i++)
        if (kernel->signature.items[i].type->kind == TYPE_POINTER &&
            kernel->signature.items[i].type->space == SPACE_LOCAL)
            return true;
    return false;
}

static bool is_per_dimension(const Node *query)
{
    return query->query <= QUERY_GROUP_FIRST || query->query == QUERY_GLOBAL_INDEX;
}

static bool is_factor(const Function *kernel, const Node *parameter)
{
    FOR_EACH_NESTED (node, &kernel->body) {
        for (int side = node->op == OP_MUL ? 0 : 1; side < 2 && node->op >= OP_MUL && node->op <= OP_REM; side++) {
            const Node *operand = node->operands[side];
            if ((operand->op == OP_CONVERT ? operand->operands[0] : operand) == parameter && is_integer(node->type))
                return true;
        }
    }
    return false;
}

/* A host offers every integer that is 1, in case it is a stride. */
static void drop_idle_facts(Function *kernel)
{
    KernelFacts *facts = &kernel->facts;
    if (!sees_groups(kernel))
        memset(facts->local_size, 0, sizeof facts->local_size);
    Dimensions asked = 0;
    FOR_EACH_NESTED (node, &kernel->body)
        asked |= node->op == OP_QUERY && is_per_dimension(node) ? 1 << node->index : 0;
    for (int d = 0; d < 3; d++)
        facts->global_size[d] *= asked >> d & 1;
    int kept = 0;
    for (int i = 0; i < facts->arguments.count; i++) {
        ArgumentFact fact = facts->arguments.items[i];
        if (fact.bits != 1 || kernel->signature.items[fact.index].type->kind != TYPE_SCALAR ||
            is_factor(kernel, kernel->parameters.items[fact.index]))
            facts->arguments.items[kept++] = fact;
    }
    facts->arguments.count = kept;
}

static bool settle_scalars(Work *work)
{
    Function *kernel = work->function;
    Builder builder = builder_at_end(work->arena, kernel, &kernel->body);
    for (int i = 0; i < kernel->facts.arguments.count; i++) {
        ArgumentFact fact = kernel->facts.arguments.items[i];
        Node *parameter = kernel->parameters.items[fact.index];
        if (parameter->type != POINTER)
            replace_uses(kernel, parameter, build_bits(&builder, parameter->type, fact.bits));
    }
    return kernel->facts.arguments.count > 0;
}

static bool has_groups_of_one(const Function *kernel)
{
    return kernel->required_size[0] * kernel->required_size[1] * kernel->required_size[2] == 1;
}

/* NULL if it is still open. */
static Node *answer(Builder *builder, const Node *node)
{
    const Function *kernel = builder->function;
    uint64_t local = is_per_dimension(node) ? kernel->required_size[node->index] : 0;
    uint64_t global = is_per_dimension(node) ? kernel->facts.global_size[node->index] : 0;
    uint64_t groups = global == 1 ? 1 : global && local ? (global + local - 1) / local : 0;
    switch (node->query) {
    case QUERY_SUB_GROUP_SIZE: return build_integer(builder, U64, kernel->sub_group_size);
    case QUERY_ENQUEUED_SIZE: return local ? build_bits(builder, U64, local) : NULL;
    case QUERY_LOCAL_SIZE: return local == 1 || global == 1 ? build_bits(builder, U64, 1) : NULL;
    case QUERY_LOCAL_ID: return local == 1 || global == 1 ? build_bits(builder, U64, 0) : NULL;
    case QUERY_GLOBAL_SIZE: return global ? build_bits(builder, U64, global) : NULL;
    case QUERY_GLOBAL_INDEX: return global == 1 ? build_bits(builder, U64, 0) : NULL;
    case QUERY_GLOBAL_ID: return global == 1 ? build_query(builder, QUERY_GLOBAL_OFFSET, node->index) : NULL;
    case QUERY_GROUP_ID:
        return groups == 1                 ? build_bits(builder, U64, 0)
               : has_groups_of_one(kernel) ? build_query(builder, QUERY_GLOBAL_INDEX, node->index)
                                           : NULL;
    case QUERY_GROUP_COUNT:
        return groups                      ? build_bits(builder, U64, groups)
               : has_groups_of_one(kernel) ? build_query(builder, QUERY_GLOBAL_SIZE, node->index)
                                           : NULL;
    default: return NULL;
    }
}

static bool settle_sizes(Work *work)
{
    Function *kernel = work->function;
    NodeList nodes = {0};
    FOR_EACH_NESTED (node, &kernel->body)
        if (node->op == OP_QUERY || (node->op == OP_BARRIER && has_groups_of_one(kernel)))
            APPEND(work->scratch, nodes, node);
    for (int i = 0; i < nodes.count; i++) {
        Node *node = nodes.items[i];
        if (node->op == OP_BARRIER) {
            remove_node(node);
            continue;
        }
        if (node->query == QUERY_LOCAL_SIZE && kernel->has_whole_groups)
            node->query = QUERY_ENQUEUED_SIZE;
        Builder builder = builder_before(work->arena, kernel, node);
        Node *value = answer(&builder, node);
        if (value)
            replace_node(node, value);
    }
    resolve_function(kernel);
    return nodes.count > 0;
}

bool settle_facts(Work *work)
{
    Function *kernel = work->function;
    if (work->compilation->options.launch.is_offered)
        drop_idle_facts(kernel);
    if (kernel->facts.local_size[0])
        memcpy(kernel->required_size, kernel->facts.local_size, sizeof kernel->required_size);
    kernel->has_whole_groups = !work->module->allows_non_uniform_groups || kernel->facts.local_size[0];
    bool changed = settle_scalars(work);
    return settle_sizes(work) || changed;
}
