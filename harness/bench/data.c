/* A report as JSON and as CSV; docs/comparing.md describes both. */
#include "bench/report.h"

#include <string.h>

enum { FORMAT_VERSION = 1 };

static const char *const status_names[] = {"ok", "differs", "failed", "skipped"};
static const char *const phase_names[] = {
#define NAME_PHASE(NAME, name) #name,
    PHASES(NAME_PHASE)
#undef NAME_PHASE
};

/* The length of the UTF-8 character that starts here, or zero if none does. */
static int character_bytes(const unsigned char *text)
{
    const int length = *text < 0x80 ? 1 : *text < 0xC2 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : *text < 0xF5 ? 4 : 0;
    for (int i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

static void write_member(FILE *file, const char *before, const char *key, const char *text)
{
    fprintf(file, "%s\"%s\": %s", before, key, text ? "\"" : "null");
    for (const unsigned char *c = (const unsigned char *)text; c && *c;) {
        const int length = character_bytes(c);
        if (!length || *c < ' ' || *c == '"' || *c == '\\')
            fprintf(file, "\\u%04x", *c++);
        else
            c += fwrite(c, 1, (size_t)length, file) ? length : 1;
    }
    fputs(text ? "\"" : "", file);
}

static void write_count_or_null(FILE *file, const char *key, size_t count)
{
    if (count)
        fprintf(file, ", \"%s\": %zu", key, count);
    else
        fprintf(file, ", \"%s\": null", key);
}

static void write_measurement(FILE *file, const Report *report, const Measurement *measurement)
{
    const Timing *timing = &measurement->timing;
    write_member(file, "\n      {", "runtime", report->runtimes.items[measurement->runtime].name);
    fprintf(file, ", \"size\": %zu, \"threads\": %d", measurement->size, measurement->threads);
    write_member(file, ", ", "status", status_names[measurement->status]);
    write_member(file, ", ", "reason", measurement->reason);
    if (is_timed(measurement))
        fprintf(file, ", \"build\": %.6g, \"first\": %.6g, \"repeats\": %d", timing->build, timing->first,
                timing->repeats);
    for (int i = 0; is_timed(measurement) && i < PHASE_COUNT; i++)
        fprintf(file, ",\n       \"%s\": {\"median\": %.6g, \"best\": %.6g, \"low\": %.6g, \"high\": %.6g}",
                phase_names[i], timing->phases[i].median, timing->phases[i].best, timing->phases[i].low,
                timing->phases[i].high);
    fputc('}', file);
}

static void write_benchmark(FILE *file, const Report *report, const Benchmark *benchmark)
{
    write_member(file, "\n    {", "description", benchmark->description);
    write_member(file, ", ", "launch", benchmark->launch);
    write_member(file, ", ", "kernel", benchmark->kernel);
    write_member(file, ", ", "parameter", benchmark->parameter);
    fputs(", \"measurements\": [", file);
    for (int i = 0; i < benchmark->measurements.count; i++) {
        fputs(i ? "," : "", file);
        write_measurement(file, report, &benchmark->measurements.items[i]);
    }
    fputs("\n    ], \"verdicts\": [", file);
    for (int i = 0; i < benchmark->verdicts.count; i++) {
        const Verdict *verdict = &benchmark->verdicts.items[i];
        write_member(file, i ? ",\n      {" : "\n      {", "runtime", report->runtimes.items[verdict->runtime].name);
        write_count_or_null(file, "wins_from", verdict->wins_from);
        write_count_or_null(file, "launches_to_repay", verdict->launches_to_repay);
        write_member(file, ", ", "text", verdict->text);
        fputc('}', file);
    }
    fputs("\n    ]}", file);
}

void write_json(Session *session, FILE *file, const Report *report)
{
    (void)session;
    fprintf(file, "{\n  \"format\": \"ocl2c bench\", \"version\": %d, \"processors\": %d, \"in_place\": %s,\n",
            FORMAT_VERSION, report->processors, report->in_place ? "true" : "false");
    fputs("  \"runtimes\": [", file);
    for (int i = 0; i < report->runtimes.count; i++) {
        const Runtime *runtime = &report->runtimes.items[i];
        write_member(file, i ? ",\n    {" : "\n    {", "name", runtime->name);
        write_member(file, ", ", "type", runtime->type);
        write_member(file, ", ", "device", runtime->device);
        write_member(file, ", ", "driver", runtime->driver);
        fputc('}', file);
    }
    fputs("\n  ],\n  \"benchmarks\": [", file);
    for (int i = 0; i < report->benchmarks.count; i++) {
        fputs(i ? "," : "", file);
        write_benchmark(file, report, &report->benchmarks.items[i]);
    }
    fputs("\n  ]\n}\n", file);
}

/* A spreadsheet would take text that starts with one of these marks for a formula. */
static void write_cell(FILE *file, const char *text)
{
    fputs(text[0] && strchr("=+-@\t\r", text[0]) ? ",\"'" : ",\"", file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

static void write_csv_row(FILE *file, const Report *report, const Benchmark *benchmark, const Measurement *measurement)
{
    const Runtime *runtime = &report->runtimes.items[measurement->runtime];
    const char *const cells[] = {benchmark->description,
                                 benchmark->launch,
                                 benchmark->kernel,
                                 runtime->name,
                                 runtime->device,
                                 runtime->driver,
                                 status_names[measurement->status],
                                 measurement->reason,
                                 benchmark->parameter ? benchmark->parameter : ""};
    fprintf(file, "%d", FORMAT_VERSION);
    for (int i = 0; i < COUNT_OF(cells); i++)
        write_cell(file, cells[i]);
    fprintf(file, ",%zu,%d", measurement->size, measurement->threads);
    const Timing *timing = &measurement->timing;
    const Summary *phases = timing->phases, *total = &phases[PHASE_TOTAL];
    const double figures[] = {timing->repeats,
                              timing->build,
                              phases[PHASE_UPLOAD].median,
                              phases[PHASE_KERNEL].median,
                              phases[PHASE_DOWNLOAD].median,
                              phases[PHASE_LAUNCH].median,
                              total->median,
                              total->best,
                              total->low,
                              total->high};
    for (int i = 0; i < COUNT_OF(figures); i++) {
        fputc(',', file);
        if (is_timed(measurement))
            fprintf(file, "%.6g", figures[i]);
    }
    fputs("\r\n", file);
}

void write_csv(Session *session, FILE *file, const Report *report)
{
    (void)session;
    fputs("version,description,launch_name,kernel_name,runtime,device,driver,status,reason,parameter,size,threads,"
          "repeats,build,upload,kernel,download,launch,total,total_best,total_low,total_high\r\n",
          file);
    for (int i = 0; i < report->benchmarks.count; i++) {
        const Benchmark *benchmark = &report->benchmarks.items[i];
        for (int j = 0; j < benchmark->measurements.count; j++)
            write_csv_row(file, report, benchmark, &benchmark->measurements.items[j]);
    }
}
