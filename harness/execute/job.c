#include "execute/backend.h"
#include "execute/worker.h"
#include "files.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_REPEATS = 5000, LEAST_REPEATS = 5, LEAST_SLOW_REPEATS = 3 };

/* Shared with the worker. */
typedef struct Batch {
    const Runtime *runtime;
    const Method *method;
    const Job *jobs;
    int count;
    atomic_int next;
    atomic_bool is_open;
    Timing timings[];
} Batch;

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static Summary summarise(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_seconds);
    return (Summary){(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[0], samples[count / 4],
                     samples[count - 1 - count / 4]};
}

static void time_launches(Session *session, const Backend *backend, void *state, double budget, Timing *timing,
                          Pulse *pulse)
{
    double *samples = NEW_ARRAY(&session->arena, double, PHASE_COUNT *MAX_REPEATS), seconds[PHASE_COUNT];
    /* Clocks, caches and thread pools take more than one launch to settle. */
    for (const double start = now(); timing->first < 1 && now() - start < budget / 5; pulse->beats++)
        backend->launch(state, seconds);
    int count = 0;
    for (const double start = now(); count < MAX_REPEATS; count++, pulse->beats++) {
        const double spent = now() - start;
        if (spent >= budget && count >= (spent > 1 ? LEAST_SLOW_REPEATS : LEAST_REPEATS))
            break;
        backend->launch(state, seconds);
        for (int phase = 0; phase < PHASE_COUNT; phase++)
            samples[phase * MAX_REPEATS + count] = seconds[phase];
    }
    timing->repeats = count;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        timing->phases[phase] = summarise(samples + phase * MAX_REPEATS, count);
}

static void run_batch(Session *session, void *context, Pulse *pulse)
{
    Batch *batch = context;
    const Backend *backend = batch->runtime->library ? &device_backend : &native_backend;
    double build = 0, seconds[PHASE_COUNT];
    pulse->step = batch->next;
    void *state = backend->open(session, batch->runtime, batch->method, batch->jobs[0].launch->description, &build);
    batch->is_open = true;
    for (; batch->next < batch->count; batch->next++) {
        const Job *job = &batch->jobs[batch->next];
        if (job->skipped)
            continue;
        pulse->step = batch->next;
        pulse->beats++;
        const int kept = session->mappings.count;
        backend->begin(state, job);
        backend->launch(state, seconds);
        Timing *timing = &batch->timings[batch->next];
        *timing = (Timing){.build = build, .first = seconds[PHASE_LAUNCH]};
        for (int i = 0; i < job->launch->argument_count; i++)
            if (job->results[i])
                backend->fetch(state, i, job->results[i]);
        pulse->beats++;
        if (batch->method->seconds > 0)
            time_launches(session, backend, state, batch->method->seconds, timing, pulse);
        backend->end(state);
        release_data(session, kept);
    }
}

static void show_step(void *context, int step)
{
    const Batch *batch = context;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%s: %.50s (%d of %d)", batch->runtime->name, batch->jobs[step].label, step + 1,
                batch->count);
}

/* Returns whether any job is left to run. */
static bool prepare_jobs(Session *session, const Runtime *runtime, Job *jobs, int count)
{
    bool has_work = false;
    for (Job *job = jobs; job < jobs + count; job++) {
        const Launch *launch = job->launch;
        job->skipped = runtime->library ? reason_to_skip(launch, runtime->name) : NULL;
        job->failure = job->skipped ? NULL : runtime->failure;
        if (job->skipped || job->failure)
            continue;
        has_work = true;
        job->results = NEW_ARRAY(&session->arena, unsigned char *, launch->argument_count);
        for (int i = 0; i < launch->argument_count; i++)
            if (launch->arguments[i].is_written)
                job->results[i] = allocate_data(session, launch->arguments[i].array.bytes, SHARED_WITH_WORKERS);
    }
    return has_work;
}

void run_jobs(Session *session, const Runtime *runtime, const Method *method, Job *jobs, int count)
{
    if (!prepare_jobs(session, runtime, jobs, count))
        return;
    Batch *batch = allocate_data(session, sizeof(Batch) + (size_t)count * sizeof(Timing), SHARED_WITH_WORKERS);
    *batch = (Batch){.runtime = runtime, .method = method, .jobs = jobs, .count = count};
    const Task task = {run_batch,
                       method->shows_progress ? show_step : NULL,
                       batch,
                       method->timeout,
                       !method->shows_printf,
                       runtime->library != NULL};
    if (method->shows_progress && !isatty(STDERR_FILENO))
        fprintf(stderr, "timing %s on %s\n", jobs[0].launch->description->name, runtime->name);
    while (batch->next < count) {
        batch->is_open = false;
        const char *failure = run_in_worker(session, &task);
        /* What fails before the first launch would fail again for the others. */
        const int end = batch->is_open ? batch->next + 1 : count;
        for (; failure && batch->next < end && batch->next < count; batch->next++)
            jobs[batch->next].failure = jobs[batch->next].skipped ? NULL : failure;
    }
    if (method->shows_progress && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    for (int i = 0; i < count; i++)
        jobs[i].timing = batch->timings[i];
}

StringList save_results(Session *session, const Job *job, const char *directory)
{
    StringList paths = {0};
    for (int i = 0; i < job->launch->argument_count; i++) {
        const Argument *argument = &job->launch->arguments[i];
        if (!job->results[i])
            continue;
        const char *name = arena_format(&session->arena, "%s.npy", argument->parameter->name);
        APPEND(&session->arena, paths, join_path(session, directory, name));
        write_npy(session, paths.items[paths.count - 1], &argument->array, job->results[i]);
    }
    return paths;
}
