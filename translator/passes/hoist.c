/* Moves costly operations out of the loops and regions in which their operands don't change.
 *
 * Needs:  one region, last in the kernel. hoist_operations() takes any number, for what crossings.c recomputes.
 * Leaves: cheap invariants where the source has them, for the C compiler to move.
 */
#include "analysis/cost.h"
#include "analysis/loops.h"
#include "analysis/memory.h"
#include "analysis/slice.h"
#include "passes/bounds.h"
#include "passes/passes.h"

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

/* The fields of an image or of a struct passed by value are always there, and never change. */
static bool read_arguments_once(Work *work)
{
    Function *function = work->function;
    NodeList loads = {0};
    int64_t offset = 0;
    FOR_EACH_NESTED (node, &function->body)
        if (node->op == OP_LOAD && accesses_argument(function, node, &offset))
            APPEND(work->scratch, loads, node);
    for (int i = 0; i < loads.count; i++) {
        Node *load = loads.items[i];
        constant_offset(load->operands[0], &offset);
        Builder builder = builder_before(work->arena, function, function->body.last);
        replace_node(load, build_load(&builder, load->type,
                                      build_byte_offset(&builder, root_of(load->operands[0]), offset), SPACE_CONSTANT));
    }
    resolve_function(function);
    return loads.count > 0;
}

/* By node id: what the costly operations that all work-items share are computed from. */
static bool *find_costly_inputs(Work *work, const Node *region)
{
    Divergence divergence = find_divergence(work->scratch, work->function);
    bool *is_input = NEW_ARRAY(work->scratch, bool, work->function->node_count);
    FOR_EACH_NESTED (node, region->body) {
        for (int i = 0; i < node->operand_count && is_costly(node) && !varies(&divergence, node); i++) {
            Slice slice = slice_of(node->operands[i], region->body);
            for (int j = 0; j < slice.count; j++)
                is_input[slice.nodes[j]->id] = true;
        }
    }
    return is_input;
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
    const bool *feeds_costly = find_costly_inputs(work, region);
    FOR_EACH_NODE (node, region->body) {
        if (node->body || node->op == OP_BREAK || has_effect(node))
            break;
        if (node->op != OP_LOAD || node->type == POINTER || root_of(node->operands[0])->op != OP_PARAMETER ||
            !feeds_costly[node->id] || !is_invariant(node->operands[0], region))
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
