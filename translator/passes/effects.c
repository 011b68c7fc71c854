/* Finds what a function does to the world outside it.
 *
 * Needs:  callees done already.
 * Leaves: is_pure and needs_mask of a function; is_read and is_written of each parameter of a kernel.
 */
#include "analysis/sum.h"
#include "passes/passes.h"

static bool reads_constant_table(const Node *node)
{
    const Node *root = node->op == OP_LOAD ? root_of(node->operands[0]) : NULL;
    return root && root->op == OP_ADDRESS && root->object->space == SPACE_CONSTANT;
}

static void find_purity(Function *function)
{
    function->is_pure = function->result && function->result->type != POINTER && function->objects.count == 0;
    function->needs_mask = false;
    for (int i = 0; i < function->parameters.count; i++)
        function->is_pure &= function->parameters.items[i]->type != POINTER;
    FOR_EACH_NESTED (node, &function->body) {
        bool is_plain = node->op != OP_QUERY && (!has_trait(node, READS | WRITES) || is_pure(node));
        function->is_pure &= is_plain || reads_constant_table(node);
        function->needs_mask |= !function->is_library && (node->op == OP_LOOP || node->op == OP_LOAD ||
                                                          (node->op == OP_CALL && node->callee->needs_mask));
    }
}

/* Bit sets of the parameters that a pointer may come from. Those past the 63rd share a bit. */
typedef struct Origins {
    uint64_t *of_node, *of_variable;
    uint64_t escaped; /* into memory or a number, from where any pointer may come back */
    uint64_t read, written;
} Origins;

static uint64_t bit_of(int parameter)
{
    return UINT64_C(1) << (parameter < 63 ? parameter : 63);
}

static bool trace(Origins *origins, const Function *kernel, const Node *node)
{
    uint64_t all = 0, *result = &origins->of_node[node->id];
    for (int i = 0; i < node->operand_count; i++)
        all |= origins->of_node[node->operands[i]->id];
    uint64_t address = node->operand_count ? origins->of_node[node->operands[0]->id] : 0;
    const Node *root = node->op == OP_LOAD ? root_of(node->operands[0]) : NULL;
    switch (node->op) {
    case OP_GET: all = origins->of_variable[node->variable->id]; break;
    case OP_SET: result = &origins->of_variable[node->variable->id]; break;
    case OP_LOAD:
        origins->read |= address;
        bool in_image = root->op == OP_PARAMETER && kernel->signature.items[root->index].type->kind == TYPE_IMAGE;
        all = node->type != POINTER ? 0 : in_image ? address : origins->escaped;
        break;
    case OP_STORE:
        origins->written |= address;
        result = &origins->escaped;
        all = origins->of_node[node->operands[1]->id];
        break;
    case OP_ATOMIC:
    case OP_CALL:
        all |= node->op == OP_CALL && !is_pure(node) ? origins->escaped : 0;
        origins->read |= all;
        origins->written |= all;
        origins->escaped |= node->op == OP_CALL ? all : 0;
        all = node->type == POINTER ? all : 0;
        break;
    case OP_BITCAST:
        origins->escaped |= all;
        all = node->type == POINTER ? origins->escaped : 0;
        break;
    default: break;
    }
    bool changed = (all & ~*result) != 0;
    *result |= all;
    return changed;
}

static void find_buffer_uses(Work *work)
{
    Function *kernel = work->function;
    Origins origins = {.of_node = NEW_ARRAY(work->scratch, uint64_t, kernel->node_count),
                       .of_variable = NEW_ARRAY(work->scratch, uint64_t, kernel->variables.count)};
    for (int i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i]->type == POINTER)
            origins.of_node[kernel->parameters.items[i]->id] = bit_of(i);
    for (bool changed = true; changed;) {
        uint64_t escaped = origins.escaped;
        changed = false;
        FOR_EACH_NESTED (node, &kernel->body)
            changed |= trace(&origins, kernel, node);
        changed |= escaped != origins.escaped;
    }
    for (int i = 0; i < kernel->signature.count; i++) {
        KernelParameter *parameter = &kernel->signature.items[i];
        const Type *type = parameter->type;
        /* Where a pointer could only be followed loosely, `const` is taken at its word. */
        bool is_guess = i >= 63 || origins.escaped & bit_of(i);
        bool is_writable = type->kind == TYPE_IMAGE ? !type->is_constant
                                                    : type->kind == TYPE_POINTER && type->space != SPACE_CONSTANT &&
                                                          !(type->is_constant && is_guess);
        parameter->is_read = (origins.read & bit_of(i)) != 0;
        parameter->is_written = is_writable && origins.written & bit_of(i);
    }
}

bool find_effects(Work *work)
{
    if (work->function->is_kernel)
        find_buffer_uses(work);
    else
        find_purity(work->function);
    return false;
}
