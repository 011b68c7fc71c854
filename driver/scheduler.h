/* Queues, events, and the order in which commands run. */
#ifndef OCL2C_DRIVER_SCHEDULER_H
#define OCL2C_DRIVER_SCHEDULER_H

#include "object.h"

typedef struct Command Command;
typedef struct Dependency Dependency;

struct _cl_command_queue {
    Object object;
    _Atomic cl_command_queue_properties properties;
    cl_queue_properties property_list[3]; /* as given: one pair at most, and a zero */
    size_t property_count;
    /* Under the lock: */
    Command *first, *last; /* those that have not finished */
    size_t barriers;       /* how many of them hold back all later ones */
    cl_ulong admitted;     /* how many commands there have ever been */
    bool is_behind;        /* it has not been empty since a command that was slow to start */
    cl_int failure;        /* of a command that ran, until a blocking call reports it */
};

typedef struct EventCallback {
    struct EventCallback *next;
    cl_int status;
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    void *user_data;
} EventCallback;

struct _cl_event {
    Object object;
    cl_command_queue queue; /* held; NULL for a user event */
    cl_command_type type;
    bool is_profiled;
    cl_ulong queued_at, started_at, ended_at;
    atomic_int status; /* changes under the lock, which also guards the rest */
    EventCallback *callbacks;
    Dependency *dependents;
};

/* The arguments that every clEnqueue call has. */
typedef struct Request {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_blocking;
} Request;

/* What a command does. It may point into the caller's stack, as submit() copies it if it must outlast the call. */
typedef struct Work {
    cl_command_type type;
    cl_int (*run)(void *details); /* NULL if the command only takes its turn */
    void *details;
    size_t details_bytes;
    const cl_mem *memories; /* kept alive until it has run */
    size_t memory_count;
    /* For details that point to more: makes a copy own all that, or returns false; and gives it up again. */
    bool (*capture)(void *details);
    void (*drop)(void *details);
    /* NULL unless the command is slow to start. The caller does not wait for that, and it counts in no profile. */
    cl_int (*prepare)(void *details);
    bool follows_all, precedes_all; /* as every command of an in-order queue does */
} Work;

/* Checks the queue and the wait list. */
cl_int check_request(const Request *request);

/* Takes a checked request. Runs the work at once if nothing holds it back, and else when its turn comes. */
cl_int submit(const Request *request, const Work *work);

/* A joinable one that takes none of the program's signals. */
bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

cl_int finish_queue(cl_command_queue queue);
/* Returns whether it completed, rather than failed. */
bool await_event(cl_event event);
void begin_user_event(void);
/* Returns false if the event had ended before. */
bool end_user_event(cl_event event, cl_int status);

/* event.c */
cl_event new_event(cl_context context, cl_command_queue queue, cl_command_type type);
/* Call it under the lock, and pass its result to run_event_callbacks() afterwards. */
EventCallback *advance_event(cl_event event, cl_int status);
void run_event_callbacks(cl_event event, EventCallback *due, cl_int status);

#endif
