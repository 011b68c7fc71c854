/* Each version doubles the C compiler's time or so. An assumption that the launch leaves open gets one only if a pass
 * says that it would gain from it, on a copy of the kernel that is then thrown away.
 */
#include "passes/versions.h"

#include "analysis/cost.h"
#include "analysis/loops.h"
#include "analysis/memory.h"
#include "analysis/slice.h"
#include "analysis/strides.h"

#include <ocl2c/kernel.h>

enum {
    LEAST_LOADS = 3, /* that overtake a store, to repay a version */
    LARGEST_FOR_LOADS = 400,
    LEAST_TESTS = 3, /* of indices outside loops, likewise */
    LARGEST_FOR_TESTS = 1000,
    LONG_COMPUTATION = 1500, /* nodes */
    NODES_PER_TEST = 200,    /* among which the test of one index goes unnoticed */
    LONGEST_SHORT_LOOP = 32,
};

static unsigned assumptions_behind(Node *value)
{
    Slice slice = slice_of(value, NULL);
    unsigned assumptions = 0;
    for (int i = 0; i < slice.count; i++) {
        const Node *node = slice.nodes[i];
        if (node->op != OP_QUERY)
            continue;
        if (node->query == QUERY_GROUP_ID || node->query == QUERY_GROUP_COUNT)
            assumptions |= node == value ? OCL2C_ASSUMES_SMALL_IDS : OCL2C_ASSUMES_FEW_GROUPS;
        if (node->query == QUERY_GLOBAL_ID || node->query == QUERY_GLOBAL_INDEX || node->query == QUERY_GLOBAL_SIZE)
            assumptions |= OCL2C_ASSUMES_SMALL_IDS;
    }
    return assumptions;
}

/* An id that goes into an `int`, a float or a division is far cheaper to handle if it is known to fit 31 bits. */
static unsigned useful_limits_on_ids(const Function *kernel)
{
    unsigned assumptions = 0;
    FOR_EACH_NESTED (node, &kernel->body) {
        bool narrows = node->op == OP_CONVERT && (is_float(node->type) || scalar_bytes(node->type) < 8);
        bool divides = node->op == OP_DIV || node->op == OP_REM;
        if ((narrows || divides) && is_integer(node->operands[0]->type) && scalar_bytes(node->operands[0]->type) == 8)
            assumptions |= assumptions_behind(node->operands[0]);
    }
    return assumptions;
}

/* As in an unrolled hash, where a second version would cost the C compiler seconds and save next to nothing. */
static bool is_long_computation(const Function *kernel)
{
    int nodes = 0, tests = 0;
    FOR_EACH_NESTED (node, &kernel->body) {
        if (node->op == OP_LOOP || node->op == OP_BARRIER)
            return false;
        nodes++;
        tests += is_access(node) || (is_costly(node) && is_integer(node->type));
    }
    return nodes > LONG_COMPUTATION && tests <= nodes / NODES_PER_TEST;
}

static bool gains_if_disjoint(const Work *trial)
{
    Memory overlapping = analyse_memory(trial->scratch, trial->function), disjoint = overlapping;
    disjoint.assumes_disjoint = true;
    if (is_enabled(trial->compilation, "scalar-promotion") &&
        count_promotions(trial, &disjoint) > count_promotions(trial, &overlapping))
        return true;
    return is_enabled(trial->compilation, "sink-stores") && count_nodes(&trial->function->body) <= LARGEST_FOR_LOADS &&
           count_overtaking_loads(&disjoint) >= count_overtaking_loads(&overlapping) + LEAST_LOADS;
}

/* In a buffer under 2 GiB, a `uint` index cannot wrap between two valid elements, and needs no test. */
static bool gains_if_small(Work *trial)
{
    const Function *function = trial->function;
    if (!is_enabled(trial->compilation, "small-buffers") || count_nodes(&function->body) > LARGEST_FOR_TESTS)
        return false;
    choose_lanes(trial);
    Strides strides = find_lane_strides(trial->scratch, function);
    int tests = 0;
    FOR_EACH_NESTED (node, &function->body)
        if (is_access(node) && !is_small_memory(function, node) && may_wrap_in_lanes(&strides, node->operands[0]))
            tests += is_in_loop(node) ? LEAST_TESTS : 1;
    return tests >= LEAST_TESTS;
}

static unsigned useful_facts_on_buffers(const Work *work, unsigned assumptions, unsigned open)
{
    if (!(open & (OCL2C_ASSUMES_DISJOINT | OCL2C_ASSUMES_SMALL_BUFFERS)))
        return 0;
    Arena scratch = {0};
    Work trial = start_trial(work, assumptions);
    trial.scratch = &scratch;
    unsigned useful = open & OCL2C_ASSUMES_DISJOINT && gains_if_disjoint(&trial) ? OCL2C_ASSUMES_DISJOINT : 0;
    trial.function->assumptions |= useful;
    if (open & OCL2C_ASSUMES_SMALL_BUFFERS && gains_if_small(&trial))
        useful |= OCL2C_ASSUMES_SMALL_BUFFERS;
    arena_free(&scratch);
    return useful;
}

/* Where a few work-items each have much to do, empty lanes cost more than anything else. */
static bool may_be_narrow(const Work *work, LaunchFacts launch)
{
    const Function *kernel = work->function;
    if (launch.fails || kernel->waits || (kernel->sees_groups && kernel->required_size[0]) ||
        !is_enabled(work->compilation, "scalar-choice"))
        return false;
    FOR_EACH_NESTED (node, &kernel->body) {
        CountedLoop counted;
        if (node->op == OP_LOOP &&
            (!match_counted_loop(node, &counted) || constant_trips(&counted, LONGEST_SHORT_LOOP) < 0))
            return true;
    }
    return false;
}

/* Launches in place come and go, so a host's code assumes that buffers are disjoint only for a gain. */
static unsigned facts_worth_keeping(const Work *work, LaunchFacts launch)
{
    unsigned kept = launch.holds & (useful_limits_on_ids(work->function) | ~(unsigned)OCL2C_ASSUMES_FEW_GROUPS);
    unsigned overlapping = kept & ~(unsigned)OCL2C_ASSUMES_DISJOINT;
    if (count_nodes(&work->function->body) > LARGEST_FOR_LOADS)
        return kept;
    return overlapping | useful_facts_on_buffers(work, overlapping, kept & OCL2C_ASSUMES_DISJOINT);
}

Plan plan_versions(const Work *work, LaunchFacts launch)
{
    const Options *options = &work->compilation->options;
    unsigned known = launch.is_offered ? facts_worth_keeping(work, launch) : launch.holds;
    if (options->scalar || options->checked)
        return (Plan){1, {{.name = "group", .assumptions = known, .is_scalar = true}}};
    unsigned open = ~(launch.holds | launch.fails);
    unsigned usual = known | (is_long_computation(work->function) ? 0 : useful_limits_on_ids(work->function) & open);
    unsigned more = useful_facts_on_buffers(work, usual, open);
    Plan plan = {0};
    if (more & OCL2C_ASSUMES_SMALL_BUFFERS)
        plan.versions[plan.count++] = (Version){.name = "small_buffers", .assumptions = usual | more};
    if (more & OCL2C_ASSUMES_DISJOINT)
        plan.versions[plan.count++] = (Version){.name = "disjoint", .assumptions = usual | OCL2C_ASSUMES_DISJOINT};
    plan.versions[plan.count++] = (Version){.name = "group", .assumptions = usual};
    bool is_narrow = may_be_narrow(work, launch);
    if (usual != known || is_narrow)
        plan.versions[plan.count++] =
            (Version){.name = "any_range", .assumptions = known, .is_scalar = true, .is_fallback = true};
    return plan;
}
