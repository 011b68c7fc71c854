#include "frontend/process.h"

#include "frontend/ceilings.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

/* Returns an error number. */
static int start(const char *const *arguments, const int streams[STREAM_COUNT], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    int error = posix_spawn(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void confine(pid_t child, int cpu_seconds)
{
    prlimit(child, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
    prlimit(child, RLIMIT_CPU, &(struct rlimit){(rlim_t)cpu_seconds, (rlim_t)cpu_seconds}, NULL);
    prlimit(child, RLIMIT_DATA, &(struct rlimit){MAX_CLANG_BYTES, MAX_CLANG_BYTES}, NULL);
    prlimit(child, RLIMIT_FSIZE, &(struct rlimit){MAX_SOURCE_BYTES, MAX_SOURCE_BYTES}, NULL);
}

/* Reads to the end, or until it has more than MAX_SOURCE_BYTES. */
static char *read_text(Arena *arena, int file, bool *is_whole)
{
    size_t capacity = 1 << 14, length = 0;
    char *text = arena_allocate(arena, capacity + 1);
    while (length <= MAX_SOURCE_BYTES) {
        if (length == capacity) {
            capacity *= 4;
            text = memcpy(arena_allocate(arena, capacity + 1), text, length);
        }
        ssize_t count = read(file, text + length, capacity - length);
        if (count > 0)
            length += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    *is_whole = length <= MAX_SOURCE_BYTES;
    return text;
}

static Outcome collect(Arena *arena, pid_t child, int output, int errors)
{
    bool is_whole = false;
    Outcome outcome = {.ending = ENDED_TOO_LONG, .output = read_text(arena, output, &is_whole)};
    if (!is_whole)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    /* Clang catches its own crashes, and then ends with a status above 1. */
    if (is_whole && (!WIFEXITED(status) || WEXITSTATUS(status) > 1))
        outcome.ending = ENDED_BY_SIGNAL;
    else if (is_whole)
        outcome.ending = WEXITSTATUS(status) ? ENDED_WITH_ERROR : ENDED_WELL;
    lseek(errors, 0, SEEK_SET);
    outcome.errors = read_text(arena, errors, &is_whole);
    return outcome;
}

Outcome run_process(Compilation *compilation, const char *const *arguments, const char *input, int cpu_seconds)
{
    int in = memfd_create("input", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC), output[2] = {-1, -1};
    bool is_ready = in >= 0 && errors >= 0 && pipe2(output, O_CLOEXEC) == 0 && pwrite(in, input, strlen(input), 0) >= 0;
    pid_t child = 0;
    int error = is_ready ? start(arguments, (int[]){in, output[1], errors}, &child) : errno;
    close(output[1]);
    Outcome outcome = {0};
    if (is_ready && !error) {
        confine(child, cpu_seconds);
        outcome = collect(&compilation->arena, child, output[0], errors);
    }
    close(output[0]);
    close(in);
    close(errors);
    if (!outcome.output)
        fail(compilation, (Location){0}, "cannot run '%s': %s", arguments[0], strerror(error));
    return outcome;
}
