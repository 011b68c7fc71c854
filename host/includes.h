/* Whether the files that the front end read are still what it would read now. */
#ifndef OCL2C_HOST_INCLUDES_H
#define OCL2C_HOST_INCLUDES_H

#include "task.h"

#include <time.h>

/* Records the files, and each place in `folders` or beside one of them where a new file would take over its name.
 * Returns false if one has changed since `started`, or if more than its content decides the result. */
bool put_includes(Task *task, Record *record, StringList files, StringList folders, struct timespec started);
bool includes_are_unchanged(Task *task, RecordReader *reader);

/* Whether the text uses the time, or asks which files exist. */
bool is_unrepeatable(Span text);

#endif
