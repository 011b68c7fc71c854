/* What `ocl2c --reflect` prints for a host. Both sides build this one file, and no report outlives its translator. */
#ifndef OCL2C_REFLECT_REPORT_H
#define OCL2C_REFLECT_REPORT_H

#include "reflect/record.h"
#include "reflect/reflection.h"

enum { EXIT_BAD_OPTIONS = 2 }; /* under --reflect, in place of 1 */

typedef struct Report {
    Span pieces;              /* the input for --expanded; those of several reports join end to end */
    StringList later_options; /* the words of the command line that still matter then */
    StringList files;         /* the input and the files that it includes */
    Reflection reflection;
} Report;

void put_report(Record *record, const Report *report);
/* Breaks the reader if it holds anything else. */
Report take_report(RecordReader *reader);

#endif
