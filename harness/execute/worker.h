/* Runs a task in a process of its own, so that a driver or kernel that crashes or hangs takes nothing else with it. */
#ifndef OCL2C_HARNESS_WORKER_H
#define OCL2C_HARNESS_WORKER_H

#include "session.h"

#include <stdatomic.h>

enum { REASON_BYTES = 1024 };

/* Lies in memory that the worker shares with its parent. */
typedef struct Pulse {
    atomic_int beats; /* the worker adds one whenever it has got somewhere */
    atomic_int step;
    atomic_bool is_done;
    char reason[REASON_BYTES];
} Pulse;

typedef struct Task {
    void (*run)(Session *session, void *context, Pulse *pulse); /* may stop() */
    void (*show_step)(void *context, int step);                 /* called in the parent; may be NULL */
    void *context;
    double timeout; /* seconds without a beat */
    bool hides_output, hides_errors;
} Task;

/* Returns why the task failed, in one line, or NULL. */
const char *run_in_worker(Session *session, const Task *task);

#endif
