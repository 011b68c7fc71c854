/* The report as one page, with no script and nothing to fetch. */
#include "bench/plot.h"

#include <math.h>

static const char *const head =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>ocl2c benchmark</title>\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1c2330;--soft:#5b6575;--line:#dfe3ea;--paper:#fff;--card:#f3f6fa}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6e9ef;--soft:#9aa4b4;--line:#343b48;--paper:#14171d;"
    "--card:#1e232c}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:1100px;margin:auto;"
    "padding:16px 24px 48px;overflow-wrap:anywhere}\n"
    "h2{margin-top:40px;border-bottom:1px solid var(--line)}\n"
    ".verdict{background:var(--card);border-left:4px solid var(--c);padding:8px 14px;margin:8px 0}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(420px,100%),1fr));gap:24px 40px;"
    "margin:24px 0}\n"
    "figure{margin:0}figcaption{font-weight:600}\n"
    "svg{width:100%;display:block}text{font-size:12px;fill:var(--soft)}text.name{fill:var(--ink);font-size:13px}\n"
    ".grid{stroke:var(--line)}polyline{fill:none;stroke:var(--c);stroke-width:2}\n"
    "polyline.dashed{stroke-dasharray:5 4;stroke-width:1.5}circle,rect{fill:var(--c)}\n"
    ".spread{stroke:var(--c);stroke-width:5;opacity:.35}\n"
    ".s0{--c:#0b7bc0}.s1{--c:#d55e00}.s2{--c:#009e73}.s3{--c:#cc79a7}.s4{--c:#c99700}.s5{--c:#7e62c9}.s6{--c:#8a93a3}\n"
    ".upload{--c:#e6b45c}.kernel{--c:#4a648c}.download{--c:#b9772b}.overhead{--c:#b8bfca}\n"
    ".legend{list-style:none;padding:0;margin:4px 0;display:flex;flex-wrap:wrap;gap:2px 16px;font-size:13px}\n"
    ".legend i{display:inline-block;width:20px;margin-right:6px;vertical-align:middle;border-top:10px solid var(--c)}\n"
    ".legend .solid{border-top-width:3px}.legend .dashed{border-top:2px dashed var(--c)}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;width:100%;font-size:14px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:3px 10px;text-align:left;vertical-align:top}th{color:var(--soft)}\n"
    "th,td:not(:last-child){white-space:nowrap}td:last-child{width:40%;min-width:11em}.number{text-align:right}\n"
    ".first td{border-top:1px solid var(--line)}.bad td:last-child{color:#d6453d;font-weight:600}\n"
    ".notes{color:var(--soft);font-size:13px}\n"
    "</style></head><body>\n<h1>ocl2c benchmark</h1>\n";

static Series series_of(Session *session, const Benchmark *benchmark, int runtime, Phase phase, const char *name)
{
    Series series = {.name = name, .colour = runtime, .is_dashed = phase == PHASE_LAUNCH};
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *measurement = &benchmark->measurements.items[i];
        const Summary *time = &measurement->timing.phases[phase];
        if (measurement->runtime == runtime && !measurement->threads && measurement->status == STATUS_OK)
            APPEND(&session->arena, series.points, {(double)measurement->size, time->median, time->low, time->high});
    }
    return series;
}

static void plot_sizes(Session *session, FILE *file, const Report *report, const Benchmark *benchmark)
{
    Arena *arena = &session->arena;
    LinePlot plot = {.x_title = benchmark->parameter, .y_title = "time", .is_logarithmic = true};
    for (int i = 0; i < report->runtimes.count; i++) {
        const char *name = report->runtimes.items[i].name;
        Series total = series_of(session, benchmark, i, PHASE_TOTAL, name);
        const Series resident =
            series_of(session, benchmark, i, PHASE_LAUNCH, arena_format(arena, "%s, resident", name));
        if (!total.points.count)
            continue;
        const bool has_copies = total.points.items[0].y > resident.points.items[0].y;
        total.name = has_copies ? arena_format(arena, "%s, with copies", name) : name;
        APPEND(arena, plot.series, total);
        if (has_copies)
            APPEND(arena, plot.series, resident);
    }
    if (!benchmark->parameter || !plot.series.count)
        return;
    fputs("<figure><figcaption>Time by size</figcaption>\n", file);
    draw_lines(session, file, &plot);
    fputs("</figure>\n", file);
}

static void plot_threads(Session *session, FILE *file, const Benchmark *benchmark)
{
    Arena *arena = &session->arena;
    Series measured = {.name = "ocl2c"},
           ideal = {.name = "in proportion", .colour = COLOUR_COUNT - 1, .is_dashed = true};
    const Measurement *fewest = NULL;
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *measurement = &benchmark->measurements.items[i];
        if (!measurement->threads || measurement->status != STATUS_OK)
            continue;
        fewest = fewest ? fewest : measurement;
        const Summary *time = &measurement->timing.phases[PHASE_TOTAL];
        const double base = fewest->timing.phases[PHASE_TOTAL].median, threads = measurement->threads;
        const double ratio = threads / fewest->threads;
        APPEND(arena, measured.points, {threads, base / time->median, base / time->high, base / time->low});
        APPEND(arena, ideal.points, {threads, ratio, ratio, ratio});
    }
    if (!fewest)
        return;
    LinePlot plot = {.x_title = "threads", .y_title = "speed-up"};
    APPEND(arena, plot.series, measured);
    APPEND(arena, plot.series, ideal);
    fprintf(file, "<figure><figcaption>Speed-up of ocl2c over %d thread%s</figcaption>\n", fewest->threads,
            plural(fewest->threads));
    draw_lines(session, file, &plot);
    fputs("</figure>\n", file);
}

static void plot_parts(Session *session, FILE *file, const Report *report, const Benchmark *benchmark)
{
    const size_t largest = benchmark->measurements.items[benchmark->measurements.count - 1].size;
    LIST(Bar) bars = {0};
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *measurement = &benchmark->measurements.items[i];
        const Summary *phases = measurement->timing.phases;
        if (measurement->size != largest || measurement->threads || measurement->status != STATUS_OK)
            continue;
        Bar bar = {report->runtimes.items[measurement->runtime].name,
                   {phases[PHASE_UPLOAD].median, phases[PHASE_KERNEL].median, phases[PHASE_DOWNLOAD].median},
                   phases[PHASE_TOTAL].median};
        bar.seconds[BAR_PARTS - 1] = fmax(0, bar.total - bar.seconds[0] - bar.seconds[1] - bar.seconds[2]);
        APPEND(&session->arena, bars, bar);
    }
    if (!bars.count)
        return;
    fputs("<figure><figcaption>Where the time goes", file);
    if (benchmark->parameter)
        fprintf(file, " at %s = %s", escape_html(session, benchmark->parameter), spell_count(session, largest));
    fputs("</figcaption>\n", file);
    draw_bars(session, file, bars.items, bars.count);
    fputs("</figure>\n", file);
}

static void write_cells(Session *session, FILE *file, const char *tag, Row row)
{
    for (int i = 0; i < COLUMN_COUNT; i++)
        fprintf(file, "<%s%s>%s</%s>", tag, i == 1 || i == COLUMN_COUNT - 1 ? "" : " class='number'",
                escape_html(session, row.cells[i]), tag);
    fputs("</tr>\n", file);
}

static void write_table(Session *session, FILE *file, const Report *report, const Benchmark *benchmark)
{
    fputs("<div class='scroll'><table>\n<tr>", file);
    write_cells(session, file, "th", heading_row(benchmark));
    for (int i = 0; i < benchmark->measurements.count; i++) {
        const Measurement *measurement = &benchmark->measurements.items[i];
        if (repeats_a_failure(benchmark, measurement))
            continue;
        const bool is_first = i == 0 || measurement[-1].size != measurement->size;
        const bool is_bad = measurement->status == STATUS_DIFFERS || measurement->status == STATUS_FAILED;
        Row row = measurement_row(session, report, benchmark, measurement);
        row.cells[0] = is_first ? row.cells[0] : "";
        fprintf(file, "<tr class='%s%s'>", is_first ? "first" : "", is_bad ? " bad" : "");
        write_cells(session, file, "td", row);
    }
    fputs("</table></div>\n", file);
}

static void write_runtimes(Session *session, FILE *file, const Report *report)
{
    fputs("<div class='scroll'><table>\n<tr><th>runtime</th><th>type</th><th>device</th><th>driver or "
          "compiler</th></tr>\n",
          file);
    for (int i = 0; i < report->runtimes.count; i++) {
        const Runtime *runtime = &report->runtimes.items[i];
        fprintf(file, "<tr class='first'><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                escape_html(session, runtime->name), runtime->type, escape_html(session, runtime->device),
                escape_html(session, runtime->driver));
    }
    fputs("</table></div>\n", file);
}

void write_html(Session *session, FILE *file, const Report *report)
{
    fputs(head, file);
    write_runtimes(session, file, report);
    for (int i = 0; i < report->benchmarks.count; i++) {
        const Benchmark *benchmark = &report->benchmarks.items[i];
        fprintf(file, "<h2>%s</h2>\n", escape_html(session, title_of(session, benchmark)));
        for (int j = 0; j < benchmark->verdicts.count; j++)
            fprintf(file, "<p class='verdict s%d'>%s</p>\n", benchmark->verdicts.items[j].runtime % COLOUR_COUNT,
                    escape_html(session, benchmark->verdicts.items[j].text));
        fputs("<div class='plots'>\n", file);
        plot_sizes(session, file, report, benchmark);
        plot_threads(session, file, benchmark);
        plot_parts(session, file, report, benchmark);
        fputs("</div>\n", file);
        write_table(session, file, report, benchmark);
    }
    fprintf(file,
            "<p class='notes'>%sResident data stays on the device between launches. The host has %d processor%s.</p>\n"
            "</body></html>\n",
            escape_html(session, table_notes), report->processors, plural(report->processors));
}
