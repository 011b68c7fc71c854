/* Moves costly operations out of the loops and regions in which their operands don't change.
 *
 * Needs:  one region, last in the kernel. hoist_operations() takes any number, for what crossings.c recomputes.
 * Leaves: cheap invariants where the source has them, for the C compiler to move.
 */
#include "analysis/cost.h"
#include "analysis/loops.h"
#include "analysis/sum.h"
#include "passes/bounds.h"
#include "passes/passes.h"

#include <ocl2c/image.h>

enum { LARGEST_LOOP = 4000 }; /* the search is quadratic */

static bool hoist_from(Work *work, Node *loop)
{
    NodeList costly = {0};
    bool changed = false;
    if (count_nodes(loop->body) > LARGEST_LOOP || contains_op(loop->body, OP_REGION)) /* outside which no id exists */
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

static bool feeds_any(const Node *load, NodeList users)
{
    for (int i = 0; i < users.count; i++)
        for (int j = 0; j < users.items[i]->operand_count; j++)
            if (derives_from(users.items[i]->operands[j], load))
                return true;
    return false;
}

/* The bounds may leave no work-item to run, and then the address may not be valid. */
static Node *load_before_region(Work *work, Node *region, const Node *load)
{
    Builder builder = builder_before(work->arena, work->function, region);
    Variable *value = add_variable(work->arena, work->function, load->name ? load->name : "shared", load->type);
    build_set(&builder, value, build_bits(&builder, load->type, 0));
    Node *runs = build_unary(&builder, OP_NOT, build_is_empty(&builder, region));
    Builder inside = builder_inside(&builder, build_if(&builder, runs)->body);
    build_set(&inside, value,
              build_load(&inside, load->type, recompute(&inside, load->operands[0], region), load->space));
    return build_get(&builder, value);
}

/* As in `exp(settings[0])`. Each work-item loads these before it stores, so a store to them would be a race. */
static bool read_settings_once(Work *work, Node *region)
{
    bool changed = false;
    if (region->op != OP_REGION || count_nodes(region->body) > LARGEST_LOOP)
        return false;
    Divergence divergence = find_divergence(work->scratch, work->function);
    NodeList costly = {0};
    FOR_EACH_NESTED (node, region->body)
        if (is_costly(node) && !varies(&divergence, node))
            APPEND(work->scratch, costly, node);
    FOR_EACH_NODE (node, region->body) {
        if (node->body || node->op == OP_BREAK || has_effect(node))
            break;
        if (node->op != OP_LOAD || node->type == POINTER || root_of(node->operands[0])->op != OP_PARAMETER ||
            !is_invariant(node->operands[0], region) || !feeds_any(node, costly))
            continue;
        replace_node(node, load_before_region(work, region, node));
        resolve_function(work->function);
        changed = true;
    }
    return changed;
}

bool hoist_operations(Work *work)
{
    bool changed = false;
    FOR_EACH_NESTED (node, &work->function->body)
        changed |= repeats(node) && hoist_from(work, node);
    return changed;
}

bool hoist_invariants(Work *work)
{
    bool changed = read_arguments_once(work);
    changed |= work->function->body.last && read_settings_once(work, work->function->body.last);
    return hoist_operations(work) || changed;
}
