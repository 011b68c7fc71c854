/* Turns a benchmark's figures into the answer: when is a device worth its copies? */
#include "bench/report.h"

#include <math.h>

bool is_timed(const Measurement *measurement)
{
    return measurement->status == STATUS_OK || measurement->status == STATUS_DIFFERS;
}

const Measurement *baseline_at(const Benchmark *benchmark, size_t size)
{
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *measurement = &benchmark->measurements.items[i];
        if (measurement->runtime == 0 && measurement->size == size && !measurement->threads && is_timed(measurement))
            return measurement;
    }
    return NULL;
}

/* Faster beyond the noise: their middle halves do not overlap. */
static bool is_clearly_faster(const Summary *a, const Summary *b)
{
    return a->high < b->low;
}

static bool is_level(const Summary *a, const Summary *b)
{
    return fmax(a->median, b->median) < 1.2 * fmin(a->median, b->median);
}

static const char *compare_speed(Session *session, const Summary *device, const Summary *own)
{
    if (is_clearly_faster(device, own))
        return arena_format(&session->arena, "%.3g times as fast as ocl2c", own->median / device->median);
    if (is_clearly_faster(own, device))
        return arena_format(&session->arena, "%.3g times slower than ocl2c", device->median / own->median);
    return is_level(device, own) ? "level with ocl2c" : "too noisy to tell from ocl2c";
}

static const char *spell_size(Session *session, const Benchmark *benchmark, size_t size)
{
    if (!benchmark->parameter)
        return "this size";
    return arena_format(&session->arena, "%s = %s", benchmark->parameter, spell_count(session, size));
}

static const char *judge_resident(Session *session, const Measurement *device, const Measurement *own, Verdict *verdict)
{
    const Summary *launch = &device->timing.phases[PHASE_LAUNCH], *own_launch = &own->timing.phases[PHASE_LAUNCH];
    const double copies = device->timing.phases[PHASE_TOTAL].median - launch->median;
    const char *speed = compare_speed(session, launch, own_launch);
    if (is_clearly_faster(launch, own_launch))
        verdict->launches_to_repay = (size_t)floor(fmax(copies, 0) / (own_launch->median - launch->median)) + 1;
    if (copies <= 0)
        return "";
    if (!verdict->launches_to_repay && !is_clearly_faster(own_launch, launch) && !is_level(launch, own_launch))
        return arena_format(&session->arena, " On resident data it is %s; try a quiet machine, or more --seconds.",
                            speed);
    if (!verdict->launches_to_repay)
        return arena_format(&session->arena, " On resident data it is %s, so no number of launches repays the copies.",
                            speed);
    return arena_format(&session->arena, " On resident data it is %s, and %s launch%s the copies.", speed,
                        spell_count(session, verdict->launches_to_repay),
                        verdict->launches_to_repay == 1 ? " repays" : "es repay");
}

static Verdict judge(Session *session, const Report *report, const Benchmark *benchmark, int runtime)
{
    Arena *arena = &session->arena;
    const char *name = report->runtimes.items[runtime].name;
    Verdict verdict = {.runtime = runtime};
    const Measurement *last = NULL, *last_win = NULL;
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *device = &benchmark->measurements.items[i], *own = baseline_at(benchmark, device->size);
        if (device->runtime == runtime && device->status == STATUS_DIFFERS)
            return (Verdict){runtime, 0, 0,
                             arena_format(arena,
                                          "%s gives other results than ocl2c, so their times say "
                                          "nothing; 'ocl2c check' shows where.",
                                          name)};
        if (device->runtime != runtime || device->status != STATUS_OK || !own)
            continue;
        last = device;
        const bool wins = is_clearly_faster(&device->timing.phases[PHASE_TOTAL], &own->timing.phases[PHASE_TOTAL]);
        verdict.wins_from = !wins ? 0 : verdict.wins_from ? verdict.wins_from : device->size;
        last_win = wins ? device : last_win;
    }
    if (!last)
        return (Verdict){runtime, 0, 0, arena_format(arena, "%s could not be compared with ocl2c.", name)};

    const Measurement *own = baseline_at(benchmark, last->size);
    const char *outcome =
        !benchmark->parameter ? (verdict.wins_from ? "wins" : "does not win")
        : verdict.wins_from   ? arena_format(arena, "wins from %s", spell_size(session, benchmark, verdict.wins_from))
        : last_win            ? arena_format(arena, "last wins at %s", spell_size(session, benchmark, last_win->size))
                              : "wins at no size tried";
    const char *resident = judge_resident(session, last, own, &verdict);
    verdict.text = arena_format(
        arena, "%s %s, %s. At %s it is %s.%s", name, outcome, resident[0] ? "with copies counted" : "working in place",
        spell_size(session, benchmark, last->size),
        compare_speed(session, &last->timing.phases[PHASE_TOTAL], &own->timing.phases[PHASE_TOTAL]), resident);
    return verdict;
}

void add_verdicts(Session *session, const Report *report, Benchmark *benchmark)
{
    for (int i = 0; i < report->runtimes.count; i++)
        if (report->runtimes.items[i].library)
            APPEND(&session->arena, benchmark->verdicts, judge(session, report, benchmark, i));
}
