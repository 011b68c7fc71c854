#include "execute/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100, QUOTED_BYTES = 200 };

/* Leaves by _exit(), as drivers' exit handlers are known to hang. */
_Noreturn static void work(Session *session, const Task *task, Pulse *pulse, FILE *errors)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (task->hides_output)
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    if (errors)
        dup2(fileno(errors), STDERR_FILENO);
    if (setjmp(session->on_error) == 0) {
        task->run(session, task->context, pulse);
        pulse->is_done = true;
    } else {
        snprintf(pulse->reason, sizeof pulse->reason, "%s", strstr(session->error, "error: ") + strlen("error: "));
    }
    fflush(stdout);
    _exit(0);
}

/* The pipe closes when the worker ends. Returns false if it had to be killed. */
static bool await(const Task *task, const Pulse *pulse, pid_t worker, int pipe, int *status)
{
    int beats = -1, step = -1;
    for (double last_beat = 0;;) {
        if (task->show_step && pulse->step != step)
            task->show_step(task->context, step = pulse->step);
        const bool is_closed = poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, POLL_MILLISECONDS) > 0;
        if (is_closed)
            usleep(500);
        if (waitpid(worker, status, WNOHANG) != 0)
            return true;
        if (pulse->beats != beats) {
            beats = pulse->beats;
            last_beat = now();
        } else if (now() - last_beat > task->timeout) {
            kill(worker, SIGKILL);
            waitpid(worker, status, 0);
            return false;
        }
    }
}

static const char *last_words(Session *session, FILE *errors)
{
    char line[QUOTED_BYTES];
    const char *last = "";
    if (!errors || fseek(errors, 0, SEEK_SET) != 0)
        return last;
    while (fgets(line, sizeof line, errors))
        if (line[0] != '\n')
            last = arena_format(&session->arena, ", after printing: %.*s", (int)strcspn(line, "\n"), line);
    return last;
}

const char *run_in_worker(Session *session, const Task *task)
{
    const int kept = session->mappings.count;
    Pulse *pulse = allocate_data(session, sizeof(Pulse), SHARED_WITH_WORKERS);
    FILE *errors = task->hides_errors ? tmpfile() : NULL;
    int ends[2], status = 0;
    fflush(NULL);
    const pid_t worker = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (worker < 0)
        stop(session, "cannot start a process: %s", strerror(errno));
    if (worker == 0)
        work(session, task, pulse, errors);
    close(ends[1]);
    const bool has_ended = await(task, pulse, worker, ends[0], &status);
    close(ends[0]);

    Arena *arena = &session->arena;
    const char *reason = NULL;
    if (pulse->reason[0])
        reason = arena_format(arena, "%.*s", (int)strcspn(pulse->reason, "\n"), pulse->reason);
    else if (!has_ended)
        reason = arena_format(arena, "no answer in %g s (--timeout allows more)", task->timeout);
    else if (WIFSIGNALED(status))
        reason = arena_format(arena, "crashed (%s)%s", strsignal(WTERMSIG(status)), last_words(session, errors));
    else if (!pulse->is_done)
        reason = arena_format(arena, "exited with status %d%s", WEXITSTATUS(status), last_words(session, errors));
    if (errors)
        fclose(errors);
    release_data(session, kept);
    return reason;
}
