/* One call into the library: its memory, its open files, its log and its way out on an error. */
#ifndef OCL2C_HOST_TASK_H
#define OCL2C_HOST_TASK_H

#include "host.h"
#include "reflect/record.h"

typedef struct Task {
    const Host *host;
    Arena arena;
    Arena kept;          /* for what outlives the task; an action that succeeds takes it with task_keep() */
    StringList compiler; /* with its flags; if empty, the environment says */
    LIST(int) files;
    jmp_buf on_error;
    HostResult result;
} Task;

HostResult task_run(const Host *host, void (*action)(Task *task, void *context), void *context);

/* Adds "ocl2c: error: " and the message to the log, unless `format` is NULL. */
_Noreturn void task_fail(Task *task, HostStatus status, const char *format, ...) __attribute__((format(printf, 3, 4)));
void task_log(Task *task, const char *text);
/* Cuts it back to this length. */
void task_forget_log(Task *task, size_t length);
Arena task_keep(Task *task);

/* A file in memory that lasts as long as the task. Its descriptor is above those that a child is given. */
int task_open_file(Task *task, Span content);

/* The variable, or NULL if it is unset or empty. */
const char *host_setting(const char *variable);
const char *host_error_text(int number);

#endif
