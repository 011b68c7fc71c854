/* ocl2c-build PARENT: runs one tool for the host library. A ToolJob is its input, and a ToolOutcome its output.
 *
 * It is a process of its own for two reasons. A program that ignores SIGCHLD, or reaps every child, never learns how a
 * tool ended. And a program that is killed cannot stop the tool or remove the scratch folder, which this one then does.
 */
#include "job.h"
#include "streams.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Run {
    Arena *arena;
    ToolJob job;
    char *folder;
    int output, messages;
    sigset_t signals; /* blocked, and waited for */
} Run;

static ToolOutcome troubled(const Run *run, const char *action, const char *object)
{
    return (ToolOutcome){arena_format(run->arena, "cannot %s %s: %s", action, object, strerror(errno)), .messages = ""};
}

static const char *in_scratch(const Run *run, const char *name)
{
    return arena_format(run->arena, "%s/%s", run->folder, name);
}

static char *const *spell_command(const Run *run)
{
    const ToolJob *job = &run->job;
    const char **words = NEW_ARRAY(run->arena, const char *, job->command.count + 1);
    for (int i = 0; i < job->command.count; i++) {
        const char *word = job->command.items[i];
        bool is_file = *job->product && strcmp(word, job->product) == 0;
        for (int k = 0; k < job->files.count; k++)
            is_file |= strcmp(word, job->files.items[k].name) == 0;
        words[i] = is_file && !job->runs_in_scratch ? in_scratch(run, word) : word;
    }
    return (char *const *)words;
}

/* In a process group of its own, so that its children can be stopped with it. Returns an error number. */
static int start_tool(const Run *run, pid_t *tool)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, *run->job.product ? run->messages : run->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, run->messages, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", 0, 0);
    if (run->job.runs_in_scratch)
        posix_spawn_file_actions_addchdir_np(&actions, run->folder);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    char *const *words = spell_command(run);
    const int error = posix_spawn(tool, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int wait_for_tool(const Run *run, pid_t tool)
{
    int status = 0, signal = SIGCHLD;
    while (waitpid(tool, &status, WNOHANG) == 0) {
        if (sigwait(&run->signals, &signal) != 0 || signal != SIGCHLD) {
            kill(-tool, SIGKILL);
            while (waitpid(-tool, &status, 0) > 0) /* until none is left to write in the folder */
                continue;
            break;
        }
    }
    return status;
}

static ToolOutcome run_in_folder(Run *run)
{
    const ToolJob *job = &run->job;
    for (int i = 0; i < job->files.count; i++) {
        const char *path = in_scratch(run, job->files.items[i].name);
        make_parents(run->arena, path, 0700);
        if (!create_file(path, job->files.items[i].content) && errno != EEXIST) /* the first of a name stands */
            return troubled(run, "write", path);
    }
    run->output = memfd_create("output", MFD_CLOEXEC);
    run->messages = memfd_create("messages", MFD_CLOEXEC);
    setenv("TMPDIR", run->folder, 1);
    pid_t tool = 0;
    if (run->output < 0 || run->messages < 0 || (errno = start_tool(run, &tool)))
        return troubled(run, "run", job->command.items[0]);

    ToolOutcome outcome = {.trouble = "", .status = wait_for_tool(run, tool)};
    outcome.messages = read_span(run->arena, run->messages).data;
    outcome.product =
        *job->product ? read_span_at(run->arena, in_scratch(run, job->product)) : read_span(run->arena, run->output);
    if (!outcome.messages || (!outcome.status && !outcome.product.data))
        return troubled(run, "read the output of", job->command.items[0]);
    return outcome;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static ToolOutcome run_job(Run *run)
{
    const char *setting = getenv("TMPDIR");
    char *temporary = setting && *setting ? realpath(setting, NULL) : NULL;
    run->folder = arena_format(run->arena, "%s/ocl2c-XXXXXX", temporary ? temporary : "/tmp");
    free(temporary);
    if (!mkdtemp(run->folder))
        return troubled(run, "make a scratch folder, which TMPDIR places, as", run->folder);
    const ToolOutcome outcome = run_in_folder(run);
    nftw(run->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return outcome;
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Run run = {.arena = &arena};
    const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    sigemptyset(&run.signals);
    for (int i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&run.signals, awaited[i]);
    sigprocmask(SIG_SETMASK, &run.signals, NULL);
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0); /* the program's own files */
    signal(SIGXFSZ, SIG_IGN);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (argc != 2 || getppid() != strtol(argv[1], NULL, 10))
        return EXIT_FAILURE;

    RecordReader reader = {.arena = &arena, .rest = read_span(&arena, STDIN_FILENO)};
    run.job = take_job(&reader);
    Record answer = {.arena = &arena};
    if (!reader.is_broken && run.job.command.count) {
        const ToolOutcome outcome = run_job(&run);
        put_outcome(&answer, &outcome);
    }
    const bool has_answered = answer.size && write_span(STDOUT_FILENO, record_span(&answer));
    arena_free(&arena);
    return has_answered ? EXIT_SUCCESS : EXIT_FAILURE;
}
