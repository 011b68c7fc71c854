/* Program binaries, which users store: every later release reads each version.
 *
 * Version 1, as a record: the text "ocl2c program", the version, the HostForm, the list of options, the pieces as one
 * text (see frontend/pieces.h), and the Digest of all that.
 */
#ifndef OCL2C_HOST_BINARY_H
#define OCL2C_HOST_BINARY_H

#include "task.h"

typedef struct Binary {
    HostForm form;
    StringList options;
    Span pieces;
} Binary;

void put_binary(Record *record, const Binary *binary);
/* The result points into `bytes`, and its list lives in `arena`. */
Binary take_binary(Task *task, Arena *arena, Span bytes);

#endif
