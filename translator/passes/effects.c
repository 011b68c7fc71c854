/* Finds what a function does to the world outside it.
 *
 * Needs:  callees done already.
 * Leaves: is_pure, needs_mask and writes_through of a function; is_read and is_written of each parameter of a kernel.
 */
#include "analysis/memory.h"
#include "passes/passes.h"

static void find_purity(Function *function)
{
    function->is_pure = function->result && function->result->type != POINTER && function->objects.count == 0;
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
    return false;
}
