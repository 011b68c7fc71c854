/* What the library asks of its helper, libexec/ocl2c-build, and what it gets back: one run of one tool.
 *
 * A second job may follow, whose tool reads the first's product as its input. It starts at once, since starting takes a
 * C compiler as long as a small kernel does.
 */
#ifndef OCL2C_HOST_JOB_H
#define OCL2C_HOST_JOB_H

#include "reflect/record.h"

typedef struct JobFile {
    const char *name; /* relative to the scratch folder */
    Span content;
} JobFile;

typedef struct ToolJob {
    StringList command; /* a word that is the name of one of the files, or the product's, stands for its path */
    LIST(JobFile) files;
    const char *product; /* the file that the tool makes; "" for its standard output */
    bool runs_in_scratch;
} ToolJob;

typedef struct ToolOutcome {
    const char *trouble; /* why the tool did not run, or left no product; else "" */
    int status;          /* as from waitpid() */
    const char *messages;
    Span product;
} ToolOutcome;

void put_job(Record *record, const ToolJob *job);
ToolJob take_job(RecordReader *reader);
void put_outcome(Record *record, const ToolOutcome *outcome);
ToolOutcome take_outcome(RecordReader *reader);

#endif
