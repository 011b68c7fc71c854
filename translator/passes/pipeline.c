#include "passes/pipeline.h"

#include "analysis/loops.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "passes/check.h"
#include "passes/passes.h"

#include <ocl2c/kernel.h>
#include <string.h>

enum {
    OPTIONAL = 1, /* --disable can skip it */
    KERNELS_ONLY = 2,
    FOR_LANES = 4, /* of no use to one work-item at a time */
    REPEATS = 8,   /* until it changes nothing */
    MOST_ROUNDS = 8,
};

typedef struct Pass {
    const char *name;
    bool (*run)(Work *work);
    unsigned flags;
} Pass;

static bool check_accesses(Work *work)
{
    if (work->compilation->options.checked)
        add_checks(work->module, work->function);
    return work->compilation->options.checked;
}

/* These follow any other pass that changed something. */
static const Pass clean_up_passes[] = {
    {"promote", promote_objects, 0}, {"simplify", simplify_values, 0},        {"dead-code", remove_dead_code, 0},
    {"tidy", tidy_control, 0},       {"flatten", flatten_branches, OPTIONAL},
};

/* For every function, callees first. */
static const Pass function_passes[] = {
    {"inline", inline_calls, 0},
    {"queries", settle_queries, KERNELS_ONLY},
    {"unroll", unroll_loops, OPTIONAL | REPEATS},
    {"tables", share_tables, OPTIONAL},
    {"split-variables", split_variables, OPTIONAL},
    {"effects", find_effects, 0},
    {"check", check_accesses, KERNELS_ONLY},
};

/* For each version of a kernel. */
static const Pass version_passes[] = {
    {"open-region", open_region, 0},
    {"bounds", bound_regions, OPTIONAL},
    {"hoist", hoist_invariants, OPTIONAL},
    {"registers", keep_in_registers, OPTIONAL},
    {"late-stores", delay_stores, OPTIONAL | FOR_LANES},
    {"searches", twin_search_counters, OPTIONAL | FOR_LANES},
    {"lanes", choose_lanes, 0},
    {"small-buffers", assume_small_buffers, OPTIONAL | FOR_LANES},
    {"interchange", interchange_loops, OPTIONAL | FOR_LANES},
    {"rebase", rebase_counters, OPTIONAL | FOR_LANES},
    {"barriers", split_at_barriers, 0},
    {"bounds", bound_regions, OPTIONAL},
    {"hoist", hoist_operations, OPTIONAL | FOR_LANES},
    {"row-walks", unroll_row_walks, OPTIONAL | FOR_LANES},
    {"words", move_whole_words, OPTIONAL | FOR_LANES},
    {"narrow", narrow_integers, OPTIONAL | FOR_LANES},
    {"prefetch", prefetch_for_later_groups, OPTIONAL | FOR_LANES},
    {"schedule", schedule_regions, 0},
    {"storage", place_objects, 0},
    {"vectorise", vectorise_regions, 0},
    {"local-atomics", make_local_atomics_plain, OPTIONAL},
    {"sink", sink_values, OPTIONAL | FOR_LANES},
};

/* Choices that the scheduler and the vectoriser make. */
static const char *const choices[] = {"lane-choice",      "scalar-choice", "vectors",   "rows",         "runs",
                                      "contiguity-tests", "bets",          "step-back", "joint-atomics"};

/* Every pass in order, and NULL past the last. */
static const Pass *pass_at(int index)
{
    if (index < COUNT_OF(clean_up_passes))
        return &clean_up_passes[index];
    index -= COUNT_OF(clean_up_passes);
    if (index < COUNT_OF(function_passes))
        return &function_passes[index];
    index -= COUNT_OF(function_passes);
    return index < COUNT_OF(version_passes) ? &version_passes[index] : NULL;
}

static const Pass *pass_named(const char *name)
{
    int index = 0;
    while (pass_at(index) && strcmp(pass_at(index)->name, name) != 0)
        index++;
    return pass_at(index);
}

const char *optimisation_name(int index)
{
    for (int i = 0; pass_at(i); i++)
        if (pass_at(i)->flags & OPTIONAL && pass_named(pass_at(i)->name) == pass_at(i) && index-- == 0)
            return pass_at(i)->name;
    return index < COUNT_OF(choices) ? choices[index] : NULL;
}

static bool run_pass(const Work *outer, const Pass *pass)
{
    const Options *options = &outer->compilation->options;
    if ((pass->flags & OPTIONAL && !is_enabled(outer->compilation, pass->name)) ||
        (pass->flags & KERNELS_ONLY && !outer->function->is_kernel) || (pass->flags & FOR_LANES && outer->is_scalar))
        return false;
    Arena scratch = {0};
    Work work = *outer;
    work.scratch = &scratch;
    bool changed = pass->run(&work);
    arena_free(&scratch);
    if (options->verify)
        verify_function(work.compilation, work.function, pass->name);
    return changed;
}

static void dump_after(const Work *work, const Pass *pass)
{
    const char *wanted = work->compilation->options.dump_after;
    if (wanted && (strcmp(wanted, "all") == 0 || strcmp(wanted, pass->name) == 0)) {
        fprintf(work->compilation->messages, "; after %s\n", pass->name);
        print_function(work->function, work->compilation->messages);
    }
}

void clean_up(Work *work)
{
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (int i = 0; i < COUNT_OF(clean_up_passes); i++) {
            if (run_pass(work, &clean_up_passes[i])) {
                changed = true;
                dump_after(work, &clean_up_passes[i]);
            }
        }
    }
    if (changed) { /* the emitter relies on these two */
        run_pass(work, pass_named("simplify"));
        run_pass(work, pass_named("dead-code"));
    }
}

static void run_passes(Work *work, const Pass *passes, int count)
{
    clean_up(work);
    for (int i = 0; i < count; i++) {
        for (int round = 0; round < (passes[i].flags & REPEATS ? MOST_ROUNDS : 1) && run_pass(work, &passes[i]);
             round++)
            clean_up(work);
        dump_after(work, &passes[i]);
    }
}

static bool sees_groups(const Function *kernel)
{
    FOR_EACH_NESTED (node, &kernel->body) {
        bool asks = node->op == OP_QUERY && node->query >= QUERY_LOCAL_ID && node->query <= QUERY_GROUP_COUNT;
        if (asks || node->op == OP_BARRIER || (node->op == OP_ADDRESS && node->object->space == SPACE_LOCAL))
            return true;
    }
    for (int i = 0; i < kernel->signature.count; i++)
        if (kernel->signature.items[i].type->kind == TYPE_POINTER &&
            kernel->signature.items[i].type->space == SPACE_LOCAL)
            return true;
    return false;
}

static unsigned assumptions_behind(const Node *value, int depth)
{
    unsigned assumptions = 0;
    if (value->op == OP_QUERY && (value->query == QUERY_GROUP_ID || value->query == QUERY_GROUP_COUNT))
        return depth == 0 ? OCL2C_ASSUMES_SMALL_IDS : OCL2C_ASSUMES_FEW_GROUPS;
    if (value->op == OP_QUERY)
        return value->query == QUERY_GLOBAL_ID || value->query == QUERY_GLOBAL_INDEX ||
                       value->query == QUERY_GLOBAL_SIZE
                   ? OCL2C_ASSUMES_SMALL_IDS
                   : 0;
    for (int i = 0; i < value->operand_count && depth < 4 && has_trait(value, PURE); i++)
        assumptions |= assumptions_behind(value->operands[i], depth + 1);
    return assumptions;
}

/* An id that goes into an `int`, a float or a division is far cheaper to handle if it is known to fit 31 bits. */
static unsigned useful_assumptions(const Function *kernel)
{
    unsigned assumptions = 0;
    FOR_EACH_NESTED (node, &kernel->body) {
        bool narrows = node->op == OP_CONVERT && (is_float(node->type) || scalar_bytes(node->type) < 8);
        if ((narrows || node->op == OP_DIV || node->op == OP_REM) && scalar_bytes(node->operands[0]->type) == 8)
            assumptions |= assumptions_behind(node->operands[0], 0);
    }
    return assumptions;
}

static const Function *add_version(Work work, Function *kernel, unsigned assumptions)
{
    work.function = copy_function(work.module, kernel);
    work.function->assumptions = assumptions;
    work.function->sees_groups = kernel->sees_groups;
    work.is_explained = kernel->versions.count == 0 && work.compilation->options.explain;
    run_passes(&work, version_passes, COUNT_OF(version_passes));
    APPEND(work.arena, kernel->versions, work.function);
    return work.function;
}

/* The fastest version comes first, and the last assumes nothing. */
static void add_versions(Work work, Function *kernel)
{
    const Options *options = &work.compilation->options;
    work.is_scalar = options->scalar || options->checked;
    unsigned assumptions = work.is_scalar ? 0 : useful_assumptions(kernel);
    kernel->sees_groups = sees_groups(kernel);
    work.may_assume = work.is_scalar ? 0 : OCL2C_ASSUMES_DISJOINT | OCL2C_ASSUMES_SMALL_BUFFERS;
    for (unsigned more = 0; (more = add_version(work, kernel, assumptions)->assumptions & ~assumptions);)
        work.may_assume = more & OCL2C_ASSUMES_SMALL_BUFFERS ? more & OCL2C_ASSUMES_DISJOINT : 0;
    work.is_scalar = true;
    if (assumptions)
        add_version(work, kernel, 0);
}

void run_pipeline(Module *module)
{
    Compilation *compilation = module->compilation;
    const char *wanted = compilation->options.dump_after;
    if (wanted && strcmp(wanted, "all") != 0 && !pass_named(wanted)) {
        const char *names = "all";
        for (int i = 0; pass_at(i); i++)
            if (pass_named(pass_at(i)->name) == pass_at(i))
                names = arena_format(&compilation->arena, "%s, %s", names, pass_at(i)->name);
        fail(compilation, (Location){0}, "--dump-after takes one of %s; not '%s'", names, wanted);
    }
    for (int i = 0; i < module->functions.count; i++) {
        Work work = {.module = module,
                     .compilation = compilation,
                     .arena = &compilation->arena,
                     .function = module->functions.items[i]};
        run_passes(&work, function_passes, COUNT_OF(function_passes));
        if (work.function->is_kernel)
            add_versions(work, work.function);
    }
}
