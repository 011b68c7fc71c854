#include "job.h"

void put_job(Record *record, const ToolJob *job)
{
    record_put_texts(record, job->command);
    record_put_text(record, job->product);
    record_put_number(record, job->runs_in_scratch);
    record_put_number(record, (uint64_t)job->files.count);
    for (int i = 0; i < job->files.count; i++) {
        record_put_text(record, job->files.items[i].name);
        record_put_span(record, job->files.items[i].content);
    }
}

ToolJob take_job(RecordReader *reader)
{
    ToolJob job = {.command = record_take_texts(reader)};
    job.product = record_take_text(reader);
    job.runs_in_scratch = record_take_number(reader);
    for (size_t left = record_take_count(reader); left > 0; left--) {
        const char *name = record_take_text(reader);
        APPEND(reader->arena, job.files, {name, record_take_span(reader)});
    }
    return job;
}

void put_outcome(Record *record, const ToolOutcome *outcome)
{
    record_put_text(record, outcome->trouble);
    record_put_number(record, (uint64_t)outcome->status);
    record_put_text(record, outcome->messages);
    record_put_span(record, outcome->product);
}

ToolOutcome take_outcome(RecordReader *reader)
{
    ToolOutcome outcome = {.trouble = record_take_text(reader)};
    outcome.status = (int)record_take_number(reader);
    outcome.messages = record_take_text(reader);
    outcome.product = record_take_span(reader);
    return outcome;
}
