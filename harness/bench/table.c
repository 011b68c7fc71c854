/* The side-by-side table. */
#include "bench/report.h"

#include <string.h>

const char *const table_notes =
    "Times are medians. Upload, kernel and download are by the device's clock; the total is by the host's.\n"
    "Spread is the middle half of the totals. Speed is the total's against ocl2c; above 1 is faster.\n"
    "Build is not in the total, and includes what a driver compiles at its first launch.\n"
    "It is short for a kernel that was built before, as ocl2c and most drivers keep a cache.\n";

const char *spell_seconds(Session *session, double seconds)
{
    const char *unit = seconds >= 0.9995 ? "s" : seconds >= 0.9995e-3 ? "ms" : "us";
    const double value = seconds * (unit[0] == 's' ? 1 : unit[0] == 'm' ? 1e3 : 1e6);
    return arena_format(&session->arena, "%.*f %s", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value, unit);
}

const char *spell_count(Session *session, size_t count)
{
    if (count < 1000)
        return arena_format(&session->arena, "%zu", count);
    return arena_format(&session->arena, "%s,%03zu", spell_count(session, count / 1000), count % 1000);
}

const char *title_of(Session *session, const Benchmark *benchmark)
{
    if (strcmp(benchmark->description, benchmark->launch) == 0)
        return benchmark->launch;
    return arena_format(&session->arena, "%s: %s", benchmark->description, benchmark->launch);
}

bool repeats_a_failure(const Benchmark *benchmark, const Measurement *measurement)
{
    bool has_earlier = false;
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *other = &benchmark->measurements.items[i];
        if (other->runtime != measurement->runtime)
            continue;
        if (is_timed(other) || strcmp(other->reason, measurement->reason) != 0)
            return false;
        has_earlier |= other < measurement;
    }
    return has_earlier;
}

Row heading_row(const Benchmark *benchmark)
{
    return (Row){{benchmark->parameter ? benchmark->parameter : "items", "runtime", "build", "upload", "kernel",
                  "download", "total", "spread", "speed", "result"}};
}

Row measurement_row(Session *session, const Report *report, const Benchmark *benchmark, const Measurement *measurement)
{
    Arena *arena = &session->arena;
    const char *name = report->runtimes.items[measurement->runtime].name;
    if (measurement->threads)
        name = arena_format(arena, "%s, %d thread%s", name, measurement->threads, plural(measurement->threads));
    Row row = {{spell_count(session, measurement->size), name, "", "", "", "", "", "", "", measurement->reason}};
    if (!is_timed(measurement)) {
        row.cells[COLUMN_COUNT - 1] = arena_format(
            arena, "%s: %s", measurement->status == STATUS_FAILED ? "FAILED" : "skipped", measurement->reason);
        return row;
    }
    const Timing *timing = &measurement->timing;
    const Summary *total = &timing->phases[PHASE_TOTAL];
    const char **cell = &row.cells[2];
    *cell++ = timing->build > 0 ? spell_seconds(session, timing->build) : "";
    for (int phase = PHASE_UPLOAD; phase <= PHASE_DOWNLOAD; phase++)
        *cell++ = timing->phases[phase].median > 0 ? spell_seconds(session, timing->phases[phase].median) : "-";
    *cell++ = spell_seconds(session, total->median);
    *cell++ = arena_format(arena, "%.0f%%", 100 * (total->high - total->low) / total->median);
    const Measurement *baseline = baseline_at(benchmark, measurement->size);
    const double speed = baseline ? baseline->timing.phases[PHASE_TOTAL].median / total->median : 0;
    *cell = baseline ? arena_format(arena, "%.*f", speed < 0.1 ? 3 : 2, speed) : "";
    return row;
}

void print_runtimes(FILE *file, const Report *report)
{
    for (int i = 0; i < report->runtimes.count; i++) {
        const Runtime *runtime = &report->runtimes.items[i];
        if (!runtime->failure)
            fprintf(file, "%s: %s (%s); %s\n", runtime->name, runtime->device, runtime->type, runtime->driver);
    }
    fputs(table_notes, file);
}

static void print_row(FILE *file, const Row *row, const int widths[COLUMN_COUNT])
{
    for (int i = 0; i < COLUMN_COUNT - 1; i++)
        fprintf(file, "%*s  ", i == 1 ? -widths[i] : widths[i], row->cells[i]);
    fprintf(file, "%s\n", row->cells[COLUMN_COUNT - 1]);
}

void print_benchmark(Session *session, FILE *file, const Report *report, const Benchmark *benchmark)
{
    Row *rows = NEW_ARRAY(&session->arena, Row, benchmark->measurements.count + 1);
    int count = 0, widths[COLUMN_COUNT] = {0};
    rows[count++] = heading_row(benchmark);
    for (int i = 0; i < benchmark->measurements.count; i++)
        if (!repeats_a_failure(benchmark, &benchmark->measurements.items[i]))
            rows[count++] = measurement_row(session, report, benchmark, &benchmark->measurements.items[i]);
    for (int i = 0; i < count; i++)
        for (int column = 0; column < COLUMN_COUNT; column++)
            if ((int)strlen(rows[i].cells[column]) > widths[column])
                widths[column] = (int)strlen(rows[i].cells[column]);
    fprintf(file, "\n%s\n", title_of(session, benchmark));
    for (int i = 0; i < count; i++) {
        Row row = rows[i];
        if (i > 1 && strcmp(row.cells[0], rows[i - 1].cells[0]) == 0)
            row.cells[0] = "";
        print_row(file, &row, widths);
    }
    fputc('\n', file);
    for (int i = 0; i < benchmark->verdicts.count; i++)
        fprintf(file, "%s\n", benchmark->verdicts.items[i].text);
    if (!benchmark->verdicts.count)
        fputs("There is no OpenCL device to compare with.\n", file);
}
