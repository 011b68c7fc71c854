/* Settles the formats of images, so that a read or write keeps the code for one format and one sampler.
 *
 * Needs:  simplified values, and callees that are still as the front end made them.
 * Leaves: constants for known formats. A call that passes such an image goes to a copy of its callee, which knows the
 *         format and the call's samplers too.
 */
#include "analysis/index.h"
#include "passes/passes.h"

#include <inttypes.h>
#include <ocl2c/kernel.h>
#include <stddef.h>

static uint64_t format_of(const Node *value)
{
    return value->op == OP_PARAMETER ? value->format : 0;
}

static void take_kernels_facts(Work *work)
{
    Function *kernel = work->function;
    Builder builder = builder_at_end(work->arena, kernel, &kernel->body);
    for (int i = 0; i < kernel->facts.arguments.count; i++) {
        ArgumentFact fact = kernel->facts.arguments.items[i];
        Node *parameter = kernel->parameters.items[fact.index];
        if (kernel->signature.items[fact.index].type->kind == TYPE_IMAGE)
            parameter->format = fact.bits;
        else if (kernel->signature.items[fact.index].type->kind == TYPE_SAMPLER)
            replace_uses(kernel, parameter, build_bits(&builder, parameter->type, fact.bits));
    }
}

static bool settle_field(Work *work, Node *load)
{
    uint64_t format = format_of(root_of(load->operands[0]));
    int64_t offset = 0;
    if (!format || !constant_offset(load->operands[0], &offset) ||
        (offset != offsetof(ocl2c_image, order) && offset != offsetof(ocl2c_image, type)))
        return false;
    Builder builder = builder_before(work->arena, work->function, load);
    replace_node(load, build_bits(&builder, load->type,
                                  offset == offsetof(ocl2c_image, order) ? format >> 32 : (uint32_t)format));
    return true;
}

static bool may_be_sampler(const Node *operand)
{
    return operand->op == OP_CONSTANT && operand->type == U32 &&
           operand->bits & (OCL2C_FILTER_NEAREST | OCL2C_FILTER_LINEAR) &&
           operand->bits <= (OCL2C_FILTER_LINEAR | OCL2C_ADDRESS_MIRRORED_REPEAT | OCL2C_NORMALIZED_COORDS);
}

static Function *copy_for(Work *work, const Node *call)
{
    Function *copy = copy_function(work->module, call->callee);
    Builder builder = builder_at_end(work->arena, copy, &copy->body);
    for (int i = 0; i < call->operand_count; i++) {
        const Node *operand = call->operands[i];
        copy->parameters.items[i]->format = format_of(operand);
        if (may_be_sampler(operand))
            replace_uses(copy, copy->parameters.items[i], build_bits(&builder, operand->type, operand->bits));
    }
    return copy;
}

static void redirect_call(Work *work, Node *call)
{
    const char *key = arena_format(work->scratch, "%p", (void *)call->callee);
    bool passes_image = false;
    for (int i = 0; i < call->operand_count; i++)
        passes_image |= format_of(call->operands[i]) != 0;
    for (int i = 0; i < call->operand_count && passes_image; i++)
        if (format_of(call->operands[i]) || may_be_sampler(call->operands[i]))
            key = arena_format(work->scratch, "%s %d:%" PRIx64, key, i, call->operands[i]->bits);
    if (!passes_image)
        return;
    Function *copy = table_get(&work->module->copies, key);
    if (!copy) {
        copy = copy_for(work, call);
        table_put(work->arena, &work->module->copies, arena_format(work->arena, "%s", key), copy);
    }
    call->callee = copy;
}

bool settle_formats(Work *work)
{
    Function *function = work->function;
    take_kernels_facts(work);
    bool has_format = false, changed = false;
    for (int i = 0; i < function->parameters.count; i++)
        has_format |= format_of(function->parameters.items[i]) != 0;
    if (!has_format)
        return false;
    NodeList nodes = {0};
    FOR_EACH_NESTED (node, &function->body)
        if (node->op == OP_LOAD || node->op == OP_CALL)
            APPEND(work->scratch, nodes, node);
    for (int i = 0; i < nodes.count; i++) {
        resolve_operands(nodes.items[i]);
        if (nodes.items[i]->op == OP_LOAD)
            changed |= settle_field(work, nodes.items[i]);
        else
            redirect_call(work, nodes.items[i]);
    }
    resolve_function(function);
    return changed;
}
