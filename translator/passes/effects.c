/* Finds what a function does to the world outside it.
 *
 * Needs:  callees done already.
 * Leaves: for a helper, whether it is pure or may run in lanes, and what it touches through its parameters; for a
 *         kernel, is_read and is_written of each parameter.
 */
#include "analysis/footprints.h"
#include "analysis/memory.h"
#include "passes/passes.h"

static void find_purity(Function *function)
{
    function->is_pure = function->results.count && result_type(function) != POINTER && function->objects.count == 0;
    function->needs_mask = false;
    for (int i = 0; i < function->parameters.count; i++)
        function->is_pure &= function->parameters.items[i]->type != POINTER;
    FOR_EACH_NESTED (node, &function->body) {
        bool is_plain = node->op != OP_QUERY && (!has_trait(node, READS | WRITES) || is_pure(node));
        function->is_pure &= is_plain || (node->op == OP_LOAD && accessed_constant(node));
        function->needs_mask |= !function->is_library && (node->op == OP_LOOP || node->op == OP_LOAD ||
                                                          (node->op == OP_CALL && node->callee->needs_mask));
    }
}

static void find_reach(Function *function)
{
    function->may_run_in_lanes = function->objects.count == 0;
    function->may_reach_private = false;
    FOR_EACH_NESTED (node, &function->body) {
        const Function *callee = node->op == OP_CALL ? node->callee : NULL;
        Space space = is_access(node) || node->op == OP_ATOMIC ? accessed_space(function, node) : SPACE_CONSTANT;
        function->may_run_in_lanes &= !node->is_volatile && (!callee || has_vector_form(callee));
        function->may_reach_private |=
            space == SPACE_PRIVATE || space == SPACE_GENERIC || (callee && callee->may_reach_private);
    }
}

/* Callers may pass read-only memory for what is not written, so a mere suspicion must not overrule `const`. Results
 * stay right either way: memory.c lets a pointer of unknown origin alias everything. */
static void describe_parameter(KernelParameter *parameter, ParameterUse use)
{
    const Type *type = parameter->type;
    bool is_writable = type->kind == TYPE_POINTER || (type->kind == TYPE_IMAGE && !type->is_constant);
    parameter->is_read = use.is_read;
    parameter->is_written = is_writable && (use.is_written || (use.may_be_written && !type->is_constant));
}

bool find_effects(Work *work)
{
    Function *function = work->function;
    Memory memory = analyse_memory(work->scratch, function);
    const ParameterUse *uses = find_parameter_uses(work->scratch, &memory);
    if (function->is_kernel) {
        for (int i = 0; i < function->signature.count; i++)
            describe_parameter(&function->signature.items[i], uses[i]);
        return false;
    }
    function->writes_through = NEW_ARRAY(work->arena, bool, function->parameters.count);
    for (int i = 0; i < function->parameters.count; i++)
        function->writes_through[i] = uses[i].is_written;
    find_purity(function);
    find_reach(function);
    function->footprints = find_footprints(work->arena, function);
    function->keeps_to_footprints = keeps_to_footprints(function);
    return false;
}
