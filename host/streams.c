#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_quietly(int file)
{
    const int error = errno;
    close(file);
    errno = error;
}

int above_standard_streams(int file)
{
    if (file < 0 || file > STDERR_FILENO)
        return file;
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close_quietly(file);
    return moved;
}

/* Of a regular file; else -1. */
static off_t size_of(const struct stat *status)
{
    errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
    return S_ISREG(status->st_mode) ? status->st_size : -1;
}

static Span fill(int file, char *data, size_t size)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t count = TEMP_FAILURE_RETRY(pread(file, data + done, size - done, (off_t)done));
        if (count < 0)
            return (Span){0};
        if (count == 0)
            break;
        done += (size_t)count;
    }
    return (Span){data, done};
}

Span read_span(Arena *arena, int file)
{
    struct stat status;
    const off_t size = fstat(file, &status) == 0 ? size_of(&status) : -1;
    return size < 0 ? (Span){0} : fill(file, arena_allocate(arena, (size_t)size + 1), (size_t)size);
}

Span read_span_at(Arena *arena, const char *path)
{
    struct stat status;
    const off_t size = stat(path, &status) == 0 ? size_of(&status) : -1;
    if (size < 0)
        return (Span){0};
    char *data = arena_allocate(arena, (size_t)size + 1); /* first, as it may not return */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (Span){0};
    const Span content = fill(file, data, (size_t)size);
    close_quietly(file);
    return content;
}

bool write_span(int file, Span content)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && content.size > limit.rlim_cur) { /* a write would raise SIGXFSZ */
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < content.size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(pwrite(file, content.data + done, content.size - done, (off_t)done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

void make_parents(Arena *arena, const char *path, unsigned mode)
{
    char *copy = arena_copy(arena, path, strlen(path));
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(copy, mode);
    }
}

bool create_file(const char *path, Span content)
{
    const int file = above_standard_streams(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file < 0)
        return false;
    const int error = write_span(file, content) ? 0 : errno;
    if (close(file) == 0 && !error)
        return true;
    const int reason = error ? error : errno;
    unlink(path);
    errno = reason;
    return false;
}
