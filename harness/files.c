#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *join_path(Session *session, const char *directory, const char *path)
{
    if (path[0] == '/' || strcmp(directory, ".") == 0)
        return path;
    return arena_format(&session->arena, "%s%s%s", directory, ends_with(directory, "/") ? "" : "/", path);
}

const char *directory_of(Session *session, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_copy(&session->arena, path, (size_t)(slash - path));
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *without_extension(Session *session, const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? arena_copy(&session->arena, path, (size_t)(dot - path)) : path;
}

bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

StringList list_directory(Session *session, const char *directory)
{
    StringList paths = {0};
    struct dirent **entries = NULL;
    const int count = scandir(directory, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = arena_format(&session->arena, "%s", entries[i]->d_name);
        if (name[0] != '.')
            APPEND(&session->arena, paths, join_path(session, directory, name));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

static size_t size_of_file(Session *session, Place place, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        stop_at(session, place, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        stop_at(session, place, "cannot read %s: it is not a regular file", path);
    return (size_t)status.st_size;
}

static void read_into(Session *session, Place place, const char *path, Bytes bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        stop_at(session, place, "cannot read %s: %s", path, strerror(errno));
    const size_t size = fread(bytes.data, 1, bytes.size, file);
    fclose(file);
    if (size != bytes.size)
        stop_at(session, place, "cannot read all of %s", path);
}

Bytes read_file(Session *session, Place place, const char *path)
{
    const size_t size = size_of_file(session, place, path);
    const Bytes bytes = {allocate_data(session, size + 1, PRIVATE_DATA), size};
    read_into(session, place, path, bytes);
    return bytes;
}

char *read_text(Session *session, const char *path, size_t limit)
{
    const size_t size = size_of_file(session, (Place){0}, path);
    if (size > limit)
        stop_at(session, (Place){.file = path}, "the file is over the limit of %zu MB", limit >> 20);
    char *text = arena_allocate(&session->arena, size + 1);
    read_into(session, (Place){0}, path, (Bytes){(unsigned char *)text, size});
    if (strlen(text) != size)
        stop_at(session, (Place){.file = path}, "the file is binary or UTF-16; save it as UTF-8 text");
    return starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

void make_directories(Session *session, const char *path)
{
    if (is_directory(path) || strcmp(path, ".") == 0)
        return;
    make_directories(session, directory_of(session, path));
    if (mkdir(path, 0777) != 0) {
        const int cause = errno;
        if (!is_directory(path))
            stop(session, "cannot make the folder %s: %s", path, strerror(cause));
    }
}

Output begin_output(Session *session, const char *path)
{
    make_directories(session, directory_of(session, path));
    Output output = {.path = path};
    /* A device or pipe, such as /dev/stdout, must not be renamed over. */
    struct stat status;
    const bool is_special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_special)
        output.temporary = arena_format(&session->arena, "%s.%d.part", path, (int)getpid());
    output.file = fopen(is_special ? path : output.temporary, "wb");
    if (!output.file)
        stop(session, "cannot write %s: %s", path, strerror(errno));
    return output;
}

void finish_output(Session *session, Output output)
{
    const bool is_whole = !ferror(output.file);
    if (fclose(output.file) == 0 && is_whole && (!output.temporary || rename(output.temporary, output.path) == 0))
        return;
    const int cause = errno;
    if (output.temporary)
        unlink(output.temporary);
    stop(session, "cannot write %s: %s", output.path, strerror(cause));
}

void write_file(Session *session, const char *path, const void *data, size_t size)
{
    const Output output = begin_output(session, path);
    fwrite(data, 1, size, output.file);
    finish_output(session, output);
}

void copy_file(Session *session, const char *from, const char *to)
{
    const int kept = session->mappings.count;
    const Bytes bytes = read_file(session, (Place){0}, from);
    write_file(session, to, bytes.data, bytes.size);
    release_data(session, kept);
}
