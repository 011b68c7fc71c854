/* Whole files, read and written through descriptors. What fails leaves errno set. */
#ifndef OCL2C_HOST_STREAMS_H
#define OCL2C_HOST_STREAMS_H

#include "reflect/record.h"

/* Renumbers a descriptor that took the place of a closed stream, where the process's printing would reach it. Passes -1
 * on. */
int above_standard_streams(int file);

/* From the start of a regular file. A zero follows the bytes, which are NULL on a failure. */
Span read_span(Arena *arena, int file);
Span read_span_at(Arena *arena, const char *path);

bool write_span(int file, Span content);
/* Makes the folders that lead to `path`, as far as it can. */
void make_parents(Arena *arena, const char *path, unsigned mode);
/* Fails if there is such a file already, and leaves none if it fails to write. */
bool create_file(const char *path, Span content);

#endif
