#include "summary.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_FAULTY = 3, EXIT_BY_SIGNAL = 128 };

typedef struct Fault {
    const char *text;
    unsigned long long count;
} Fault;

typedef LIST(Fault *) FaultList;

/* A line is "KERNEL(): FILE:LINE: ... work-item ... (N times)", and faults are one if they agree up to "work-item". */
static FaultList read_faults(Arena *arena, FILE *file)
{
    FaultList faults = {0};
    Table known = {0};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        char *bracket = strrchr(line, '('), *rest = NULL;
        unsigned long long count = bracket && bracket > line ? strtoull(bracket + 1, &rest, 10) : 0;
        if (count && strncmp(rest, " time", strlen(" time")) == 0)
            bracket[-1] = '\0';
        else
            count = 1;
        const char *item = strstr(line, "work-item");
        const char *key = arena_copy(arena, line, item ? (size_t)(item - line) : strlen(line));
        Fault *fault = table_get(&known, key);
        if (!fault) {
            fault = NEW(arena, Fault);
            fault->text = arena_format(arena, "%s", line);
            table_put(arena, &known, key, fault);
            APPEND(arena, faults, fault);
        }
        fault->count += count;
    }
    free(line);
    return faults;
}

static bool print_summary(Arena *arena, int descriptor)
{
    FILE *file = fdopen(descriptor, "r");
    FaultList faults = file ? read_faults(arena, file) : (FaultList){0};
    for (int i = 0; i < faults.count; i++)
        fprintf(stderr, "%s (%llu time%s)\n", faults.items[i]->text, faults.items[i]->count,
                faults.items[i]->count > 1 ? "s" : "");
    fprintf(stderr, "ocl2c: --checked=all found %d fault%s\n", faults.count, faults.count == 1 ? "" : "s");
    if (file)
        fclose(file);
    return faults.count > 0;
}

static pid_t program;

static void pass_on(int signal)
{
    kill(program, signal);
}

void supervise_program(Compilation *compilation)
{
    const char *folder = getenv("TMPDIR");
    char *path =
        arena_format(&compilation->arena, "%s/ocl2c-faults-XXXXXX", folder && *folder == '/' ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    if (descriptor < 0 || setenv("OCL2C_FAULT_FILE", path, true) != 0 || (program = fork()) < 0)
        fail(compilation, (Location){0}, "cannot prepare to collect the program's faults: %s", strerror(errno));
    if (program == 0) {
        close(descriptor);
        return;
    }
    signal(SIGINT, SIG_IGN); /* the terminal sends these two to the program as well */
    signal(SIGQUIT, SIG_IGN);
    signal(SIGTERM, pass_on);
    signal(SIGHUP, pass_on);
    int status = 0;
    while (waitpid(program, &status, 0) < 0 && errno == EINTR)
        continue;
    unlink(path);
    const bool is_faulty = print_summary(&compilation->arena, descriptor);
    arena_free(&compilation->arena);
    const int own = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
    exit(own || !is_faulty ? own : EXIT_FAULTY);
}
