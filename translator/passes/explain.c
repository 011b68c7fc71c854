#include "passes/explain.h"

#include "analysis/cost.h"
#include "ir/constant.h"

#include <math.h>
#include <string.h>

/* As in `x * 0.5`, for a float x. */
static bool widens_for_literal(const Node *node)
{
    bool has_literal = false, has_float = false;
    for (int i = 0; i < node->operand_count; i++) {
        const Node *operand = node->operands[i];
        has_literal |= operand->type == F64 && operand->op == OP_CONSTANT;
        has_float |= operand->type == F64 && operand->op == OP_CONVERT && operand->operands[0]->type == F32;
    }
    return has_literal && has_float;
}

/* algebra.c has multiplied out the whole powers up to 4, which stay within pow's accuracy. */
static bool takes_small_power(const Node *node)
{
    if (node->op != OP_CALL || !node->callee->is_library || strncmp(node->callee->name, "pow", 3) != 0 ||
        node->operand_count != 2 || node->operands[1]->op != OP_CONSTANT)
        return false;
    const Node *power = node->operands[1];
    double halves = 2 * (is_float(power->type) ? float_value(power) : (double)(int64_t)power->bits);
    return halves == floor(halves) && fabs(halves) <= 32;
}

static bool is_new(const Work *work, Table *seen, const char *key)
{
    bool is_known = table_get(seen, key);
    table_put(work->arena, seen, key, seen);
    return !is_known;
}

static void explain_function(const Work *work, const Function *function, Table *seen)
{
    FOR_EACH_NESTED (node, &function->body) {
        const char *advice = takes_small_power(node) ? "this small constant power costs a logarithm and an "
                                                       "exponential; products, sqrt and division cost less"
                             : widens_for_literal(node)
                                 ? "a literal with no 'f' makes this float arithmetic double, which halves the lanes"
                                 : NULL;
        if (advice &&
            is_new(work, seen, arena_format(work->arena, "%s:%d %s", node->location.file, node->location.line, advice)))
            remark(work->compilation, node->location, "%s", advice);
        if (node->op == OP_CALL && !node->callee->is_library &&
            is_new(work, seen, arena_format(work->arena, "%p", (void *)node->callee)))
            explain_function(work, node->callee, seen);
    }
}

void explain_arithmetic(const Work *work)
{
    explain_function(work, work->function, &(Table){0});
}

void explain_lanes(const Work *work, const Strides *strides, Bundle *const *bundles, const Node *region)
{
    Gang gang = region->gang;
    remark(work->compilation, region->location,
           "'%s' runs in SIMD lanes along dimension %d: %d vector%s of %d-bit lanes%s", work->function->name,
           strides->dimension, gang.vectors, gang.vectors > 1 ? "s" : "", 8 * gang.width.lane_bytes,
           gang.rows > 1 ? arena_format(work->arena, ", in each of %d rows", gang.rows) : "");
    FOR_EACH_NESTED (node, region->body) {
        const Node *root = is_access(node) ? root_of(node->operands[0]) : NULL;
        const char *name = !root ? NULL : root->op == OP_ADDRESS ? root->object->name : root->name;
        const char *place = name ? arena_format(work->arena, "'%s'", name) : "memory";
        bool is_varying = stride_of(strides, node).pattern != UNIFORM;
        Reach reach = root ? reach_of(strides, node) : REACH_UNIFORM;
        if (root && bundles[node->id] && bundles[node->id]->pack.length)
            remark(work->compilation, node->location, "each work-item's elements of %s stay side by side in the lanes",
                   place);
        else if (reach == REACH_STRIDED && is_stack_address(root))
            remark(work->compilation, node->location,
                   "%s is accessed as several types, or through a pointer, so each work-item's copy lies apart", place);
        else if (reach == REACH_SCATTERED)
            remark(work->compilation, node->location,
                   "the index into %s differs freely between work-items, so it is %s", place,
                   node->op == OP_LOAD ? "gathered" : "scattered");
        else if (reach == REACH_STRIDED)
            remark(work->compilation, node->location, "neighbouring work-items are not neighbours in %s, so it is %s",
                   place, bundles[node->id] ? "transposed in registers" : "accessed with a stride");
        else if (root && stride_of(strides, node->operands[0]).is_guarded)
            remark(work->compilation, node->location, "each gang tests whether its indices into %s are contiguous",
                   place);
        else if (node->op == OP_LOOP && is_varying)
            remark(work->compilation, node->location,
                   "work-items leave this loop at different times, so it runs masked");
        else if (node->op == OP_IF && is_varying && exit_target(node) != owner_of(node))
            remark(work->compilation, node->location, "this branch diverges; a side that no lane takes is skipped");
        else if ((node->op == OP_CALL_MATH || counts_work_items(node)) && is_varying &&
                 !(node->op == OP_CALL && has_vector_form(node->callee)))
            remark(work->compilation, node->location, "this call has no vector form, so lanes make it in turn");
    }
}

void warn_of_barriers(const Work *work)
{
    Divergence divergence = find_divergence(work->scratch, work->function);
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->op != OP_BARRIER || node->is_lockstep)
            continue;
        const Node *around = owner_of(node);
        while (around && !varies(&divergence, around))
            around = owner_of(around);
        if (around)
            warn(work->compilation, node->location,
                 "all work-items of a group must reach this barrier, but their ids decide whether they do");
    }
}
