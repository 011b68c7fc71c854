#include "passes/pipeline.h"

#include "ir/print.h"
#include "ir/verify.h"
#include "passes/check.h"
#include "passes/explain.h"
#include "passes/facts.h"
#include "passes/phases.h"
#include "passes/versions.h"
#include "passes/watch.h"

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
    Phase starts; /* the phase that follows it, if that is a new one */
} Pass;

static bool check_accesses(Work *work)
{
    if (work->compilation->options.warns_of_all)
        warn_of_barriers(work);
    if (work->compilation->options.checks_all)
        add_watches(work->module, work->function);
    if (work->compilation->options.checked)
        add_checks(work->module, work->function);
    return work->compilation->options.checked;
}

/* What cannot be passed values is inlined after all, and may hold calls and loops that can be settled in turn. */
static bool settle_calls(Work *work)
{
    if (pass_by_value(work))
        return true;
    if (!work->function->is_kernel || !inline_unshared_calls(work))
        return false;
    do
        clean_up(work);
    while (is_enabled(work->compilation, "unroll") && unroll_loops(work));
    return true;
}

/* These follow any other pass that changed something. */
static const Pass clean_up_passes[] = {
    {"promote", promote_objects, 0, 0},         {"simplify", simplify_values, 0, 0},
    {"dead-code", remove_dead_code, 0, 0},      {"tidy", tidy_control, 0, 0},
    {"flatten", flatten_branches, OPTIONAL, 0},
};

/* For every function that a kernel reaches: first these, callers first, */
static const Pass caller_passes[] = {
    {"whole-words", note_whole_words, 0, 0},
    {"formats", settle_formats, 0, 0},
};

/* then these, callees first. */
static const Pass function_passes[] = {
    {"inline", inline_calls, 0, PHASE_INLINED},
    {"queries", settle_facts, KERNELS_ONLY, 0},
    {"unroll", unroll_loops, OPTIONAL | REPEATS, 0},
    {"calls", settle_calls, REPEATS, 0},
    {"tables", share_tables, OPTIONAL, 0},
    {"initialisers", roll_initialisers, OPTIONAL | KERNELS_ONLY, 0},
    {"split-variables", split_variables, OPTIONAL, 0},
    {"effects", find_effects, 0, 0},
    {"waits", find_waits, 0, 0},
    {"lockstep", keep_lockstep, KERNELS_ONLY, 0},
    {"check", check_accesses, KERNELS_ONLY, 0},
};

/* For each version of a kernel that versions.c has planned: first these, */
static const Pass opening_passes[] = {
    {"open-region", open_region, 0, PHASE_ONE_REGION},
    {"bounds", bound_regions, OPTIONAL, 0},
    {"hoist", hoist_invariants, OPTIONAL, 0},
};

/* then these. */
static const Pass version_passes[] = {
    {"scalar-promotion", promote_scalars, OPTIONAL, 0},
    {"sink-stores", sink_stores, OPTIONAL | FOR_LANES, 0},
    {"uniform-counters", add_uniform_counters, OPTIONAL | FOR_LANES, 0},
    {"lanes", choose_lanes, 0, 0},
    {"interchange", interchange_loops, OPTIONAL | FOR_LANES, 0},
    {"induction-variables", rewrite_induction_variables, OPTIONAL | FOR_LANES, 0},
    {"barriers", split_at_barriers, 0, PHASE_REGIONS},
    {"bounds", bound_regions, OPTIONAL, 0},
    {"hoist", hoist_operations, OPTIONAL | FOR_LANES, 0},
    {"row-walks", unroll_row_walks, OPTIONAL | FOR_LANES, 0},
    {"coalesce-bytes", coalesce_bytes, OPTIONAL | FOR_LANES, 0},
    {"narrow", narrow_integers, OPTIONAL | FOR_LANES, 0},
    {"prefetch", prefetch_for_later_groups, OPTIONAL | FOR_LANES, 0},
    {"schedule", schedule_regions, 0, PHASE_SCHEDULED},
    {"storage", place_objects, 0, PHASE_PLACED},
    {"vectorise", vectorise_regions, 0, PHASE_VECTORISED},
    {"local-atomics", make_local_atomics_plain, OPTIONAL, 0},
    {"sink", sink_values, OPTIONAL | FOR_LANES, 0},
};

/* Choices that the planner, the scheduler and the vectoriser make. */
static const char *const choices[] = {
    "small-buffers",    "lane-choice",  "scalar-choice", "vectors",       "rows",  "bundle-accesses",
    "contiguity-tests", "hoist-guards", "overlap-tails", "joint-atomics", "packs", "shared-calls"};

static const struct {
    const char *released, *current;
} renamings[] = {
    {"bets", "hoist-guards"},          {"late-stores", "sink-stores"}, {"rebase", "induction-variables"},
    {"registers", "scalar-promotion"}, {"runs", "bundle-accesses"},    {"searches", "uniform-counters"},
    {"step-back", "overlap-tails"},    {"words", "coalesce-bytes"},
};

const char *current_name(const char *name)
{
    for (int i = 0; i < COUNT_OF(renamings); i++)
        if (strcmp(renamings[i].released, name) == 0)
            return renamings[i].current;
    return name;
}

/* Every pass in order, and NULL past the last. */
static const Pass *pass_at(int index)
{
    if (index < COUNT_OF(clean_up_passes))
        return &clean_up_passes[index];
    index -= COUNT_OF(clean_up_passes);
    if (index < COUNT_OF(caller_passes))
        return &caller_passes[index];
    index -= COUNT_OF(caller_passes);
    if (index < COUNT_OF(function_passes))
        return &function_passes[index];
    index -= COUNT_OF(function_passes);
    if (index < COUNT_OF(opening_passes))
        return &opening_passes[index];
    index -= COUNT_OF(opening_passes);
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
    if (pass->starts)
        work.function->phase = pass->starts;
    if (options->verify)
        verify_function(work.compilation, work.function, pass->name);
    /* A broken contract would end in wrong code, so the border of each phase is checked for every user. */
    if ((options->verify && changed) || pass->starts)
        verify_phase(work.compilation, work.function, pass->name);
    return changed;
}

static void dump_after(const Work *work, const Pass *pass)
{
    const char *wanted = work->compilation->options.dump_after;
    if (wanted && !work->is_trial && (strcmp(wanted, "all") == 0 || strcmp(wanted, pass->name) == 0)) {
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
    for (int i = 0; i < count; i++) {
        for (int round = 0; round < (passes[i].flags & REPEATS ? MOST_ROUNDS : 1) && run_pass(work, &passes[i]);
             round++)
            clean_up(work);
        dump_after(work, &passes[i]);
    }
}

void prepare_function(Work *work)
{
    clean_up(work);
    run_passes(work, function_passes, COUNT_OF(function_passes));
}

static Work start_version(const Work *work, Version version)
{
    Work own = *work;
    own.function = copy_function(work->module, work->function);
    own.function->version_name = version.name;
    own.function->assumptions = version.assumptions;
    own.function->is_fallback = version.is_fallback;
    own.function->shuns_packs =
        !is_enabled(work->compilation, "packs") || !is_enabled(work->compilation, "bundle-accesses");
    own.is_scalar = version.is_scalar;
    clean_up(&own); /* with the ranges that it now assumes */
    run_passes(&own, opening_passes, COUNT_OF(opening_passes));
    return own;
}

Work start_trial(const Work *work, unsigned assumptions)
{
    Work trial = *work;
    trial.is_trial = true;
    return start_version(&trial, (Version){.name = "trial", .assumptions = assumptions});
}

static void compile_versions(const Work *work)
{
    Function *kernel = work->function;
    kernel->sees_groups = sees_groups(kernel);
    Plan plan = plan_versions(work, work->compilation->options.launch);
    kernel->facts.assumptions = plan.versions[plan.count - 1].assumptions;
    explain_facts(work->compilation, kernel);
    if (work->compilation->options.explain)
        explain_arithmetic(work);
    for (int i = 0; i < plan.count; i++) {
        Work version = start_version(work, plan.versions[i]);
        version.has_fallback = !version.is_scalar && plan.versions[plan.count - 1].is_scalar;
        version.is_explained = i == 0 && work->compilation->options.explain;
        run_passes(&version, version_passes, COUNT_OF(version_passes));
        APPEND(work->arena, kernel->versions, version.function);
    }
}

static Work work_on(Module *module, Function *function)
{
    Compilation *compilation = module->compilation;
    return (Work){.module = module, .compilation = compilation, .arena = &compilation->arena, .function = function};
}

/* Lists the functions that `function` reaches and then itself, unless they are listed already. */
static void visit_callers_first(Module *module, Function *function, Table *visited)
{
    Arena *arena = &module->compilation->arena;
    char key[32];
    snprintf(key, sizeof key, "%p", (void *)function);
    if (table_get(visited, key))
        return;
    table_put(arena, visited, arena_format(arena, "%s", key), function);
    Work work = work_on(module, function);
    run_passes(&work, caller_passes, COUNT_OF(caller_passes));
    FOR_EACH_NESTED (node, &function->body)
        if (node->op == OP_CALL)
            visit_callers_first(module, node->callee, visited);
    APPEND(arena, module->functions, function);
}

static void list_reached_functions(Module *module)
{
    Function **functions = module->functions.items;
    int count = module->functions.count;
    Table visited = {0};
    module->functions.items = NULL;
    module->functions.count = module->functions.capacity = 0;
    for (int i = 0; i < count; i++)
        if (functions[i]->is_kernel)
            visit_callers_first(module, functions[i], &visited);
}

void run_pipeline(Module *module)
{
    Compilation *compilation = module->compilation;
    const char *wanted = compilation->options.dump_after;
    if (wanted) /* a release had a pass for small buffers, which left the IR as it stands after the choice of lanes */
        wanted = compilation->options.dump_after = strcmp(wanted, "small-buffers") ? current_name(wanted) : "lanes";
    if (wanted && strcmp(wanted, "all") != 0 && !pass_named(wanted)) {
        const char *names = "all";
        for (int i = 0; pass_at(i); i++)
            if (pass_named(pass_at(i)->name) == pass_at(i))
                names = arena_format(&compilation->arena, "%s, %s", names, pass_at(i)->name);
        fail(compilation, (Location){0}, "--dump-after takes one of %s; not '%s'", names, wanted);
    }
    distribute_facts(module);
    list_reached_functions(module);
    for (int i = 0; i < module->functions.count; i++) {
        Work work = work_on(module, module->functions.items[i]);
        run_passes(&work, function_passes, COUNT_OF(function_passes));
        if (work.function->is_kernel)
            compile_versions(&work);
    }
}
