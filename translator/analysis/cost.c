#include "analysis/cost.h"

#include "analysis/loops.h"
#include "analysis/memory.h"
#include "ir/constant.h"
#include "ir/edit.h"

#include <stdlib.h>

enum {
    USUAL_TRIPS = 16,
    LARGEST_MEASURED_LOOP = 2000,
    LINE_BYTES = 64,
    FAR_ACCESS_COST = 6,
    LOAD_LATENCY = 16, /* as the instructions that could have run meanwhile */
    MOST_CHAIN_VISITS = 64,
    FREE_REGISTERS = 14,
    REGISTER_TILE = 32, /* sums */
};
static const double heaviest_weight = 1e9;

typedef struct Estimator {
    const Function *function;
    const Strides *strides;
    Bundle *const *bundles;
    Cost cost;
} Estimator;

typedef struct Context {
    double scalar, vector; /* weights */
    bool is_masked, in_loop, counts_by_one;
    const Node *counter; /* of the innermost loop, if it is counted */
} Context;

Reach reach_of(const Strides *strides, const Node *access)
{
    Node *pointer = access->operands[0];
    if (is_stack_address(root_of(pointer)) && !root_of(pointer)->object->is_interleaved)
        return offset_by_lane(strides, pointer)->op == OP_OFFSET ? REACH_SCATTERED : REACH_STRIDED;
    if (is_stack_address(root_of(pointer)))
        return offset_by_lane(strides, pointer)->op == OP_OFFSET ? REACH_SCATTERED : REACH_CONTIGUOUS;
    Stride stride = stride_of(strides, pointer);
    if (stride.pattern == UNIFORM || has_step(stride, 0))
        return REACH_UNIFORM;
    if (has_step(stride, scalar_bytes(accessed_type(access))))
        return REACH_CONTIGUOUS;
    return stride.pattern == LINEAR ? REACH_STRIDED : REACH_SCATTERED;
}

bool is_costly(const Node *node)
{
    bool divides =
        (node->op == OP_DIV || node->op == OP_REM) && (is_float(node->type) || node->operands[1]->op != OP_CONSTANT);
    return divides || node->op == OP_SQRT || node->op == OP_RSQRT || node->op == OP_CALL_MATH || node->op == OP_CALL;
}

static double instructions(const Node *node)
{
    switch (node->op) {
    case OP_ADDRESS:
    case OP_QUERY:
    case OP_GET:
    case OP_SET:
    case OP_RESULT:
    case OP_BITCAST:
    case OP_BLOCK:
    case OP_BREAK: return 0;
    case OP_OFFSET: return 0.25;
    case OP_CONVERT: return is_integer(node->type) && is_integer(node->operands[0]->type) ? 0.25 : 1;
    case OP_DIV:
    case OP_REM:
    case OP_SQRT:
    case OP_RSQRT: return 8;
    case OP_ATOMIC: return node->space == SPACE_LOCAL ? 2 : 30;
    case OP_CALL_MATH:
    case OP_CALL_C: return 50;
    case OP_CALL: return count_nodes(&node->callee->body) > 200 ? 200 : 30;
    default: return 1;
    }
}

static void add_access(Estimator *estimator, const Node *access, Context context)
{
    Cost *cost = &estimator->cost;
    const Bundle *bundle = estimator->bundles[access->id];
    Reach reach = bundle && bundle->pack.length ? REACH_CONTIGUOUS : reach_of(estimator->strides, access);
    Stride stride = stride_of(estimator->strides, access->operands[0]);
    int bytes = scalar_bytes(accessed_type(access)), rows = estimator->function->row_dimension;
    bool is_dense = reach == REACH_STRIDED && stride.pattern == LINEAR && !stride.is_symbolic &&
                    stride.step >= -bytes && stride.step <= 4L * bytes;
    int together = !bundle ? 1 : bundle->length * bytes > 16 ? 16 / bytes : bundle->length;
    bool branches_by_lane = access->op == OP_STORE && reach == REACH_SCATTERED && context.in_loop;
    double masking = !context.is_masked ? 1 : branches_by_lane ? 4 : 1.5;
    double per_lane = ((reach == REACH_SCATTERED ? 2.5 : 1.5) + (access->op == OP_STORE)) * masking / together;
    if (reach >= REACH_STRIDED && !is_dense && context.counter) {
        cost->walks_rows |= reach == REACH_STRIDED;
        cost->stores_rows |= access->op == OP_STORE && walks_row(estimator->function, access, context.counter);
    }
    if (reach == REACH_STRIDED && (stride.is_symbolic || llabs(stride.step) > LINE_BYTES) &&
        accessed_space(estimator->function, access) == SPACE_GLOBAL &&
        !(context.counts_by_one && walks_row(estimator->function, access, context.counter)))
        cost->far_accesses += context.vector * FAR_ACCESS_COST / together;
    if (context.counter && accessed_space(estimator->function, access) == SPACE_GLOBAL &&
        walks_column(estimator->strides, estimator->function, access, context.counter))
        cost->scalar += context.scalar * FAR_ACCESS_COST; /* alone, a work-item uses a sliver of each line */
    cost->loads_bundles |= reach >= REACH_STRIDED && context.in_loop && access->op == OP_LOAD && bundle &&
                           bundle->length == LONGEST_BUNDLE;
    cost->by_bytes[bytes] += context.vector;
    cost->loads_packs |= context.in_loop && access->op == OP_LOAD && bundle && bundle->pack.length >= LONGEST_BUNDLE;
    cost->packed_accesses += bundle && bundle->pack.length;
    cost->shuffled_accesses += reach >= REACH_STRIDED && (!bundle || bundle->leader == access);
    if (reach == REACH_CONTIGUOUS)
        cost->per_vector += context.vector * (context.is_masked ? 3 : 1);
    else if (is_dense && (access->op == OP_LOAD || bundle))
        cost->per_vector += context.vector * (context.is_masked ? 6 : 3);
    else
        cost->per_lane += context.vector * per_lane;
    if (access->op == OP_LOAD && context.in_loop && rows >= 0 &&
        !(varies(&estimator->strides->divergence, access) >> rows & 1))
        cost->shared_by_rows += context.vector;
}

static void add_operation(Estimator *estimator, const Node *node, Context context)
{
    Cost *cost = &estimator->cost;
    double count = instructions(node);
    bool adds_to_counter = node->op == OP_ATOMIC && node->atomic <= ATOMIC_SUB &&
                           stride_of(estimator->strides, node->operands[0]).pattern == UNIFORM;
    cost->has_private_array |= is_stack_address(node);
    cost->scalar += count * context.scalar;
    if (node->op == OP_SET) {
        cost->per_vector += stride_of(estimator->strides, node).pattern == UNIFORM ? 0 : context.vector;
    } else if (stride_of(estimator->strides, node).pattern == UNIFORM || adds_to_counter ||
               (!is_access(node) && stride_of(estimator->strides, node).pattern == LINEAR)) {
        cost->per_vector += count * context.vector;
    } else if (is_access(node)) {
        add_access(estimator, node, context);
    } else if (node->op == OP_CALL && !is_pure(node) && has_vector_form(node->callee)) {
        cost->calls++;
        cost->per_vector += count * context.vector;
        cost->per_lane += count / 4 * context.vector; /* it gathers what it reads */
    } else if (counts_work_items(node) || node->op == OP_CALL_MATH) {
        cost->per_lane += (count + 5) * context.vector; /* its operands pass through memory */
    } else if (node->op != OP_OFFSET) {
        Scalar type = has_trait(node, COMPARES) ? node->operands[0]->type : node->type;
        cost->calls += node->op == OP_CALL;
        cost->per_vector += count * context.vector;
        cost->by_bytes[type == BOOL ? 0 : scalar_bytes(type)] += count * context.vector;
        cost->variables_by_bytes[type == BOOL ? 0 : scalar_bytes(type)] += node->op == OP_GET ? context.vector : 0;
    }
}

static int carried_vectors(const Estimator *estimator, const Node *loop)
{
    int count = 0;
    FOR_EACH_NESTED (node, loop->body) {
        if (node->op == OP_SET && estimator->strides->of_variable[node->variable->id].pattern == VARYING &&
            is_live(estimator->strides->divergence.liveness.at_body[loop->id], node->variable))
            count++;
    }
    return count;
}

/* The most loads on a path from a read of `variable` to `value`, or -1 if there is no path. */
static int loads_between(const Variable *variable, const Node *value, int *visits)
{
    if (value->op == OP_GET && value->variable == variable)
        return 0;
    int most = -1;
    for (int i = 0; i < value->operand_count && ++*visits < MOST_CHAIN_VISITS; i++) {
        int loads = loads_between(variable, value->operands[i], visits);
        most = loads > most ? loads : most;
    }
    return most + (most >= 0 && value->op == OP_LOAD);
}

/* As in a walk down a tree, where one work-item alone can only wait for each load. */
static int chained_loads(const Node *loop)
{
    int most = 0;
    FOR_EACH_NODE (node, loop->body) {
        int visits = 0, loads = node->op == OP_SET ? loads_between(node->variable, node->operands[0], &visits) : 0;
        most = loads > most ? loads : most;
    }
    return most;
}

static void add_block(Estimator *estimator, const Block *block, Context context);

static void add_loop(Estimator *estimator, Node *loop, Context context)
{
    Cost *cost = &estimator->cost;
    CountedLoop counted;
    bool is_small = count_nodes(loop->body) <= LARGEST_MEASURED_LOOP;
    context.counter = is_small && match_counted_loop(loop, &counted) ? counted.read : NULL;
    context.counts_by_one = context.counter && counted.step && is_constant(counted.step, 1);
    int trips = context.counter ? constant_trips(&counted, 256) : -1;
    cost->has_loop = context.in_loop = true;
    cost->has_open_loop |= trips < 0;
    if (context.vector < heaviest_weight) {
        context.scalar *= trips < 0 ? USUAL_TRIPS : trips;
        context.vector *= trips < 0 ? USUAL_TRIPS : trips;
    }
    if (stride_of(estimator->strides, loop).pattern != UNIFORM) { /* it runs as long as its slowest lane */
        bool ends_together = context.counter && counted.limit && !counted.has_other_exits &&
                             stride_of(estimator->strides, counted.read).pattern == LINEAR &&
                             stride_of(estimator->strides, counted.limit).pattern != VARYING;
        context.vector *= ends_together ? 1 : 1.5;
        context.is_masked = cost->has_divergent_loop = true;
    }
    int carried = contains_op(loop->body, OP_LOOP) ? 0 : carried_vectors(estimator, loop);
    cost->carried = carried > cost->carried ? carried : cost->carried;
    if (carried >= REGISTER_TILE) /* a load and a store for each spill */
        cost->per_vector += context.vector * 2 * (carried - FREE_REGISTERS);
    double least = cost->scalar + context.scalar * LOAD_LATENCY * chained_loads(loop);
    add_block(estimator, loop->body, context);
    cost->scalar = cost->scalar > least ? cost->scalar : least;
}

/* `y == 0` */
static bool picks_one_id(const Node *condition)
{
    const Node *side = condition->op == OP_EQ ? condition->operands[0] : condition;
    return side != condition && id_dimension(side->op == OP_CONVERT ? side->operands[0] : side) >= 0;
}

static void add_branch(Estimator *estimator, const Node *branch, Context context)
{
    const Divergence *divergence = &estimator->strides->divergence;
    int rows = estimator->function->row_dimension;
    bool is_varying = stride_of(estimator->strides, branch).pattern != UNIFORM;
    estimator->cost.diverges |= is_varying || (rows >= 0 && varies(divergence, branch) >> rows & 1);
    estimator->cost.scalar += context.scalar * (is_varying && !exit_target(branch) ? 4 : 1);
    estimator->cost.per_vector += context.vector * (is_varying ? 3 : 1);
    context.scalar *= 0.6;
    context.vector *= is_varying ? 0.9 : 0.6;
    context.is_masked |= is_varying;
    Context taken = context;
    if (picks_one_id(branch->operands[0])) {
        taken.scalar *= 0.1;
        taken.vector *= is_varying ? 0.3 : 0.1;
    }
    add_block(estimator, branch->body, taken);
    add_block(estimator, branch->otherwise, context);
}

static void add_block(Estimator *estimator, const Block *block, Context context)
{
    FOR_EACH_NODE (node, block) {
        estimator->cost.nodes++;
        if (node->op == OP_LOOP)
            add_loop(estimator, node, context);
        else if (node->op == OP_IF)
            add_branch(estimator, node, context);
        else if (node->body)
            add_block(estimator, node->body, context);
        else if (node->op != OP_BREAK)
            add_operation(estimator, node, context);
    }
}

Cost estimate_cost(const Function *function, const Strides *strides, Bundle *const *bundles, const Block *block)
{
    Estimator estimator = {.function = function, .strides = strides, .bundles = bundles};
    add_block(&estimator, block, (Context){.scalar = 1, .vector = 1});
    /* The C compiler finds vectors inside one work-item that updates a row, or many values, element by element. */
    Cost *cost = &estimator.cost;
    bool is_tile = (cost->loads_bundles || cost->loads_packs) && cost->carried >= REGISTER_TILE;
    cost->has_inner_vectors =
        is_tile || cost->stores_rows || (cost->loads_bundles && cost->carried >= 2 * LONGEST_BUNDLE);
    cost->scalar /= is_tile ? 6 : cost->has_inner_vectors ? 3 : 1;
    return *cost;
}
