/* Moves costly operations out of the loops and regions in which their operands don't change.
 *
 * Needs:  one region, last in the kernel.
 * Leaves: cheap invariants where the source has them, for the C compiler to move.
 */
#include "analysis/loops.h"
#include "analysis/sum.h"
#include "passes/passes.h"

#include <ocl2c/image.h>

enum { LARGEST_LOOP = 4000 }; /* the search is quadratic */

static bool is_costly(const Node *node)
{
    bool divides =
        (node->op == OP_DIV || node->op == OP_REM) && (is_float(node->type) || node->operands[1]->op != OP_CONSTANT);
    return divides || node->op == OP_SQRT || node->op == OP_RSQRT || node->op == OP_CALL_MATH || node->op == OP_CALL;
}

static bool hoist_from(Work *work, Node *loop)
{
    NodeList costly = {0};
    bool changed = false;
    if (count_nodes(loop->body) > LARGEST_LOOP)
        return false;
    FOR_EACH_NESTED (node, loop->body) {
        resolve_operands(node);
        if (is_costly(node))
            APPEND(work->scratch, costly, node);
    }
    for (int i = 0; i < costly.count; i++) {
        if (!is_invariant(costly.items[i], loop))
            continue;
        replace_node(costly.items[i], invariant_before(work->arena, work->function, costly.items[i], loop));
        FOR_EACH_NESTED (node, loop->body)
            resolve_operands(node);
        changed = true;
    }
    return changed;
}

static bool reads_argument(const Function *function, const Node *node)
{
    Sum address = node->op == OP_LOAD ? sum_of_address(function, node->operands[0]) : (Sum){0};
    if (!address.is_valid || address.count || address.root->op != OP_PARAMETER)
        return false;
    const Type *type = function->signature.items[address.root->index].type;
    int64_t bytes = type->kind == TYPE_IMAGE ? (int64_t)sizeof(ocl2c_image) : type->bytes;
    return type->kind != TYPE_POINTER && address.constant >= 0 && address.constant + scalar_bytes(node->type) <= bytes;
}

/* The fields of an image or of a struct passed by value are always there, and never change. */
static bool read_arguments_once(Work *work)
{
    Function *function = work->function;
    NodeList loads = {0};
    FOR_EACH_NESTED (node, &function->body)
        if (reads_argument(function, node))
            APPEND(work->scratch, loads, node);
    for (int i = 0; i < loads.count; i++) {
        Node *load = loads.items[i];
        Sum address = sum_of_address(function, load->operands[0]);
        Builder builder = builder_before(work->arena, function, function->body.last);
        replace_node(load, build_load(&builder, load->type, build_byte_offset(&builder, address.root, address.constant),
                                      SPACE_CONSTANT));
    }
    resolve_function(function);
    return loads.count > 0;
}

bool hoist_invariants(Work *work)
{
    bool changed = read_arguments_once(work);
    FOR_EACH_NESTED (node, &work->function->body)
        changed |= repeats(node) && hoist_from(work, node);
    return changed;
}
