/* What `ocl2c bench` measured, and the forms in which it says so. */
#ifndef OCL2C_HARNESS_REPORT_H
#define OCL2C_HARNESS_REPORT_H

#include "execute/job.h"

#include <stdio.h>

typedef enum Status { STATUS_OK, STATUS_DIFFERS, STATUS_FAILED, STATUS_SKIPPED } Status;

typedef struct Measurement {
    int runtime; /* its index in the report; ocl2c is 0 */
    size_t size; /* the swept parameter's value, or the number of work-items */
    int threads; /* zero for the default */
    Status status;
    const char *reason; /* how the results compare, or why there are none */
    Timing timing;
} Measurement;

typedef struct Verdict {
    int runtime;
    size_t wins_from;         /* the size from which it is faster with copies counted, or zero */
    size_t launches_to_repay; /* on resident data at the largest size, or zero if no number does */
    const char *text;
} Verdict;

typedef struct Benchmark {
    const char *description, *launch, *kernel;
    const char *parameter;          /* NULL without a sweep */
    LIST(Measurement) measurements; /* by size, then runtime; then those with a thread count */
    LIST(Verdict) verdicts;
} Benchmark;

typedef struct Report {
    RuntimeList runtimes;
    LIST(Benchmark) benchmarks;
    int processors;
    bool in_place;
} Report;

/* Of ocl2c with its default threads at a size; NULL if it failed there. */
const Measurement *baseline_at(const Benchmark *benchmark, size_t size);
bool is_timed(const Measurement *measurement);
void add_verdicts(Session *session, const Report *report, Benchmark *benchmark);

/* The table's cells, for the terminal and the HTML alike. The last holds words, and the first two names. */
enum { COLUMN_COUNT = 10 };
typedef struct Row {
    const char *cells[COLUMN_COUNT];
} Row;
/* A failure that is the same at every size takes one row. */
bool repeats_a_failure(const Benchmark *benchmark, const Measurement *measurement);
Row heading_row(const Benchmark *benchmark);
Row measurement_row(Session *session, const Report *report, const Benchmark *benchmark, const Measurement *measurement);
const char *title_of(Session *session, const Benchmark *benchmark);
const char *spell_seconds(Session *session, double seconds);
/* With commas between thousands. */
const char *spell_count(Session *session, size_t count);
extern const char *const table_notes;

void print_runtimes(FILE *file, const Report *report);
void print_benchmark(Session *session, FILE *file, const Report *report, const Benchmark *benchmark);

typedef void ReportWriter(Session *session, FILE *file, const Report *report);
ReportWriter write_json, write_csv, write_html;

#endif
