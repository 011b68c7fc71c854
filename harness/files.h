/* Paths, and files that are read whole and replaced whole. */
#ifndef OCL2C_HARNESS_FILES_H
#define OCL2C_HARNESS_FILES_H

#include "session.h"

#include <stdio.h>

/* `path` itself if it is absolute or `directory` is ".". */
const char *join_path(Session *session, const char *directory, const char *path);
const char *directory_of(Session *session, const char *path);
const char *base_name(const char *path);
const char *without_extension(Session *session, const char *path);
bool is_directory(const char *path);
bool is_file(const char *path);

/* The paths in a directory, sorted, but for hidden ones. None if it cannot be read. */
StringList list_directory(Session *session, const char *directory);

/* The bytes are followed by a zero, and last until release_data(). `place` is blamed for a failure. */
Bytes read_file(Session *session, Place place, const char *path);
/* Text of at most `limit` bytes, less its byte order mark. */
char *read_text(Session *session, const char *path, size_t limit);

typedef struct Output {
    FILE *file;
    const char *path, *temporary;
} Output;

void make_directories(Session *session, const char *path);
/* Makes the folders that `path` needs. An old file stays until the output is finished. */
Output begin_output(Session *session, const char *path);
void finish_output(Session *session, Output output);
void write_file(Session *session, const char *path, const void *data, size_t size);
void copy_file(Session *session, const char *from, const char *to);

#endif
