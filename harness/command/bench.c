/* `ocl2c bench`: times every runtime at every size, and checks that they agree. */
#include "bench/report.h"
#include "command/subject.h"
#include "files.h"
#include "results/compare.h"

#include <math.h>
#include <sched.h>
#include <string.h>

#define DEFAULT_SECONDS 0.25

typedef struct Bencher {
    Session *session;
    const Request *request;
    RuntimeList devices;
    SizeList threads;
    bool has_several_files;
    Report report;
    int status;
} Bencher;

/* One launch at each of its sizes; then at the largest with each thread count, which only ocl2c runs. */
typedef struct Plan {
    const char *parameter;
    SizeList sizes;
    LIST(Job) jobs;
} Plan;

static bool has_expectation(Session *session, const Subject *subject, const Section *section)
{
    const ocl2c_kernel *kernel = kernel_of(session, subject->description, section, subject->module);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (find_statement(session, subject->description, section, STATEMENT_EXPECT, kernel->parameters[i].name))
            return true;
    return false;
}

static const Statement *choose_sweep(Bencher *bencher, const Subject *subject, const Section *section)
{
    static const Statement usual = {.kind = STATEMENT_SWEEP, .word = "n"};
    Session *session = bencher->session;
    const Description *description = subject->description;
    const Statement *sweep = find_statement(session, description, section, STATEMENT_SWEEP, "");
    const Statement *n = find_statement(session, description, section, STATEMENT_VALUE, "n");
    if (sweep && !sweep->place.file)
        return sweep;
    if (sweep) /* A size on the command line outranks the file's sweep. */
        return table_get(&description->command_line.by_subject, sweep->word) ? NULL : sweep;
    /* What a description expects may hold at its own size only. */
    const bool can_sweep = n && table_get(&description->mentioned, "n") && !has_expectation(session, subject, section);
    return bencher->request->html && can_sweep ? &usual : NULL;
}

static bool is_whole_groups(const ocl2c_range *range)
{
    for (int i = 0; i < 3; i++)
        if (range->local[i] && range->global[i] % range->local[i] != 0)
            return false;
    return true;
}

typedef struct Binding {
    Session *session;
    const Subject *subject;
    const Section *section;
    Setting setting;
    const Launch *launch;
} Binding;

static void bind_size(void *context)
{
    Binding *binding = context;
    binding->launch = bind_launch(binding->session, binding->subject->description, binding->section,
                                  binding->subject->module, binding->setting);
}

static Plan make_plan(Bencher *bencher, const Subject *subject, const Section *section)
{
    Session *session = bencher->session;
    Arena *arena = &session->arena;
    const Statement *sweep = choose_sweep(bencher, subject, section);
    Plan plan = {.parameter = sweep ? sweep->word : NULL};
    const SizeList values = sweep ? sweep_values(session, subject->description, section, subject->module, sweep)
                                  : (SizeList){NEW(arena, size_t), 1, 1};
    for (int i = 0; i < values.count; i++) {
        const Setting setting = {plan.parameter, values.items[i]};
        Binding binding = {session, subject, section, setting, NULL};
        /* Smaller sizes that nobody asked for are left out where the description does not allow them. */
        if (i + 1 == values.count || sweep->values.count)
            bind_size(&binding);
        else if (!attempt(session, bind_size, &binding) || !is_whole_groups(&binding.launch->range))
            continue;
        const Launch *launch = binding.launch;
        const char *label = sweep ? arena_format(arena, "%s = %zu", setting.name, setting.value) : launch->name;
        APPEND(arena, plan.sizes, sweep ? setting.value : count_work_items(launch));
        APPEND(arena, plan.jobs, {.launch = launch, .label = label});
    }
    const Launch *largest = plan.jobs.items[plan.jobs.count - 1].launch;
    for (int i = 0; i < bencher->threads.count; i++) {
        const int threads = (int)bencher->threads.items[i];
        APPEND(arena, plan.jobs,
               {largest, threads, .label = arena_format(arena, "%d thread%s", threads, plural(threads))});
    }
    return plan;
}

static Comparison compare_with_expectation(Session *session, const Job *job, const char *name)
{
    unsigned char **expected = expected_results(session, job->launch);
    if (!expected)
        return (Comparison){0};
    return compare_results(session, job->launch, (Side){name, job->results}, (Side){"the description", expected});
}

/* What the description expects settles who is right. Without that, ocl2c's first result is the yardstick. */
static Measurement assess(Bencher *bencher, const Runtime *runtime, const Job *job, const Job *own)
{
    Session *session = bencher->session;
    Measurement measurement = {.threads = job->threads, .timing = job->timing};
    if (job->failure || job->skipped) {
        measurement.status = job->failure ? STATUS_FAILED : STATUS_SKIPPED;
        measurement.reason = job->failure ? explain_failure(session, runtime, job->failure) : job->skipped;
        bencher->status = job->failure && !runtime->library ? EXIT_TROUBLE : bencher->status;
        return measurement;
    }
    if (runtime->library)
        measurement.timing.build += fmax(0, job->timing.first - job->timing.phases[PHASE_LAUNCH].median);
    Comparison comparison = compare_with_expectation(session, job, runtime->name);
    if (!comparison.summary && job != own && !own->failure)
        comparison =
            compare_results(session, job->launch, (Side){runtime->name, job->results}, (Side){"ocl2c", own->results});
    measurement.reason = comparison.summary ? comparison.summary : job == own ? "reference" : "not compared";
    if (comparison.agreement == DIFFERENT) {
        measurement.status = STATUS_DIFFERS;
        measurement.reason = arena_format(&session->arena, "DIFFERENT: %s", comparison.failure);
        bencher->status = bencher->status ? bencher->status : EXIT_DIFFERENT;
    }
    return measurement;
}

static void keep_results(Bencher *bencher, const Subject *subject, const Runtime *runtime, const Job *job)
{
    Session *session = bencher->session;
    if (!bencher->request->keep || job->failure || job->skipped)
        return;
    const char *folder = join_path(session, bencher->request->keep, runtime->name);
    if (bencher->has_several_files || subject->launches.count > 1)
        folder = arena_format(&session->arena, "%s/%s.%s", folder, subject->description->name, job->launch->name);
    save_results(session, job, folder);
}

static void measure(Bencher *bencher, const Subject *subject, const Plan *plan, Benchmark *benchmark)
{
    Session *session = bencher->session;
    const RuntimeList *runtimes = &bencher->report.runtimes;
    const int sizes = plan->sizes.count, total = sizes * runtimes->count + bencher->threads.count;
    Measurement *measurements = NEW_ARRAY(&session->arena, Measurement, total);
    const Job *own = NULL;
    for (int i = 0; i < runtimes->count; i++) {
        const Runtime *runtime = i < subject->own.count ? &subject->own.items[i] : &runtimes->items[i];
        const int kept = session->mappings.count, count = i == 0 ? plan->jobs.count : sizes;
        Job *jobs = memcpy(NEW_ARRAY(&session->arena, Job, count), plan->jobs.items, (size_t)count * sizeof(Job));
        run_jobs(session, runtime, &subject->method, jobs, count);
        own = own ? own : jobs;
        for (int j = 0; j < count; j++) {
            const int size = j < sizes ? j : sizes - 1;
            Measurement *measurement = &measurements[j < sizes ? j * runtimes->count + i : total - count + j];
            *measurement = assess(bencher, runtime, &jobs[j], &own[size]);
            measurement->runtime = i;
            measurement->size = plan->sizes.items[size];
        }
        keep_results(bencher, subject, runtime, &jobs[sizes - 1]);
        if (i > 0)
            release_data(session, kept);
    }
    for (int i = 0; i < total; i++)
        APPEND(&session->arena, benchmark->measurements, measurements[i]);
}

static void start_report(Bencher *bencher, const Subject *subject)
{
    Report *report = &bencher->report;
    for (int i = 0; i < subject->own.count + bencher->devices.count; i++)
        APPEND(&bencher->session->arena, report->runtimes,
               i < subject->own.count ? subject->own.items[i] : bencher->devices.items[i - subject->own.count]);
    print_runtimes(stdout, report);
}

static void bench_subject(void *context, const char *path)
{
    Bencher *bencher = context;
    Session *session = bencher->session;
    Report *report = &bencher->report;
    const double seconds = positive_number(session, "--seconds", bencher->request->seconds, DEFAULT_SECONDS);
    Subject subject = open_subject(session, bencher->request, path);
    subject.method.seconds = seconds;
    subject.method.in_place = report->in_place;
    subject.method.shows_progress = true;
    if (!report->runtimes.count)
        start_report(bencher, &subject);
    for (int i = 0; i < subject.launches.count; i++) {
        const int kept = session->mappings.count;
        const Plan plan = make_plan(bencher, &subject, subject.launches.items[i]);
        const Launch *launch = plan.jobs.items[0].launch;
        Benchmark benchmark = {subject.description->name, launch->name, launch->kernel->name,
                               .parameter = plan.parameter};
        measure(bencher, &subject, &plan, &benchmark);
        add_verdicts(session, report, &benchmark);
        print_benchmark(session, stdout, report, &benchmark);
        APPEND(&session->arena, report->benchmarks, benchmark);
        release_data(session, kept);
    }
}

static void write_report(Session *session, const Report *report, const char *path, ReportWriter *write)
{
    if (!path || !report->benchmarks.count)
        return;
    const Output output = begin_output(session, path);
    write(session, output.file, report);
    finish_output(session, output);
}

int bench_command(Session *session, const Request *request)
{
    const StringList paths = list_subjects(session, request);
    Bencher bencher = {session, request, .threads = requested_threads(session, request)};
    bencher.has_several_files = paths.count > 1;
    bencher.devices = requested_devices(session, request);
    cpu_set_t allowed;
    const int processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    bencher.report = (Report){.processors = processors, .in_place = request->in_place};
    for (int count = 1; request->html && !request->threads && count < 2 * processors; count *= 2)
        APPEND(&session->arena, bencher.threads, (size_t)(count < processors ? count : processors));

    const int unusable = for_each_subject(session, paths, bench_subject, &bencher);
    write_report(session, &bencher.report, request->json, write_json);
    write_report(session, &bencher.report, request->csv, write_csv);
    write_report(session, &bencher.report, request->html, write_html);
    return unusable ? EXIT_TROUBLE : bencher.status;
}
