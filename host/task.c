#include "task.h"

#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void host_free_result(HostResult *result)
{
    free(result->log);
    free(result->cache_warning);
    result->log = result->cache_warning = NULL;
}

static void attempt(Task *task, void (*action)(Task *task, void *context), void *context)
{
    task->arena.on_exhaustion = task->kept.on_exhaustion = &task->on_error;
    task->result.status = HOST_OUT_OF_MEMORY; /* an arena jumps without saying why */
    if (setjmp(task->on_error))
        return;
    action(task, context);
    task->result.status = HOST_SUCCESS;
}

HostResult task_run(const Host *host, void (*action)(Task *task, void *context), void *context)
{
    Task task = {.host = host};
    attempt(&task, action, context);
    for (int i = 0; i < task.files.count; i++)
        close(task.files.items[i]);
    arena_free(&task.kept);
    arena_free(&task.arena);
    return task.result;
}

void task_log(Task *task, const char *text)
{
    if (!*text)
        return;
    const size_t used = task->result.log ? strlen(task->result.log) : 0, added = strlen(text) + 1;
    char *log = realloc(task->result.log, used + added);
    if (!log)
        longjmp(task->on_error, 1);
    memcpy(log + used, text, added);
    task->result.log = log;
}

void task_forget_log(Task *task, size_t length)
{
    if (length) {
        task->result.log[length] = '\0';
    } else {
        free(task->result.log);
        task->result.log = NULL;
    }
}

void task_fail(Task *task, HostStatus status, const char *format, ...)
{
    if (format) {
        va_list arguments;
        va_start(arguments, format);
        const char *message = arena_vformat(&task->arena, format, arguments);
        va_end(arguments);
        task_log(task, arena_format(&task->arena, "ocl2c: error: %s\n", message));
    }
    task->result.status = status;
    longjmp(task->on_error, 1);
}

Arena task_keep(Task *task)
{
    Arena kept = task->kept;
    kept.on_exhaustion = NULL;
    task->kept = (Arena){.on_exhaustion = &task->on_error};
    return kept;
}

int task_open_file(Task *task, Span content)
{
    APPEND(&task->arena, task->files, -1);
    int *file = &task->files.items[task->files.count - 1];
    *file = above_standard_streams(memfd_create("ocl2c", MFD_CLOEXEC));
    if (*file < 0 || !write_span(*file, content))
        task_fail(task, HOST_FAILED, "cannot make a file in memory: %s", host_error_text(errno));
    return *file;
}

const char *host_setting(const char *variable)
{
    const char *value = secure_getenv(variable);
    return value && *value ? value : NULL;
}

const char *host_error_text(int number)
{
    static _Thread_local char text[128];
    return strerror_r(number, text, sizeof text);
}
