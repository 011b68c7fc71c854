/* Runs each command when its turn has come.
 *
 * A command that nothing holds back, or whose caller would block anyway, stays on the caller's stack and runs on the
 * caller's thread, unless its code is still to be built. Any other is copied to the heap, and the driver's one thread
 * runs it.
 */
#include "scheduler.h"

#include "machine.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct Dependency {
    Dependency *next; /* of the same event */
    Command *command;
};

struct Command {
    Work work;
    cl_command_queue queue;
    cl_event event;           /* held; NULL if none was asked for */
    Command *previous, *next; /* in its queue */
    Command *next_ready;
    cl_ulong number; /* in its queue */
    size_t obstacles;
    Dependency *dependencies; /* room for one for each event that it waits for */
    bool is_doomed;           /* one of those has failed */
    bool is_deferred;         /* it is on the heap */
    bool is_watched;          /* its caller learns of its failure at once */
};

enum { LONGEST_BACKLOG = 64 };

/* All under the lock. */
static size_t open_user_events;
static Command *first_ready, *last_ready;
static bool has_thread;
static pthread_t driver_thread;
static pthread_cond_t work_is_ready = PTHREAD_COND_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

static void run_first_ready(void);

static void *serve(void *unused)
{
    lock_driver();
    for (;;)
        if (first_ready)
            run_first_ready();
        else
            wait_unlocked(&work_is_ready);
    return unused;
}

bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    bool has_started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return has_started;
}

static void forget_other_threads(void)
{
    has_thread = has_thread && pthread_equal(driver_thread, pthread_self());
    pthread_cond_init(&work_is_ready, NULL);
    pthread_cond_init(&progress, NULL);
    unlock_driver();
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_driver, unlock_driver, forget_other_threads);
}

/* A waiter does the driver thread's work if that could not start, was lost in a fork, or is the waiter itself. */
static void await_progress(void)
{
    if (first_ready && (!has_thread || pthread_equal(driver_thread, pthread_self())))
        run_first_ready();
    else
        wait_unlocked(&progress);
}

static void remove_obstacle(Command *command)
{
    if (--command->obstacles)
        return;
    pthread_cond_broadcast(&progress);
    if (!command->is_deferred)
        return;
    *(first_ready ? &last_ready->next_ready : &first_ready) = command;
    last_ready = command;
    if (!has_thread && (has_thread = start_thread(&driver_thread, serve, NULL)))
        pthread_detach(driver_thread);
    pthread_cond_signal(&work_is_ready);
}

static bool must_wait(const Command *command, const Request *request)
{
    if (command->queue->barriers || (command->work.follows_all && command->queue->first))
        return true;
    for (cl_uint i = 0; i < request->wait_count; i++)
        if (request->waits[i]->status > CL_COMPLETE)
            return true;
    return false;
}

static void depend_on_events(Command *command, const Request *request)
{
    for (cl_uint i = 0; i < request->wait_count; i++) {
        cl_event event = request->waits[i];
        command->is_doomed |= event->status < 0;
        if (event->status <= CL_COMPLETE)
            continue;
        command->dependencies[i] = (Dependency){event->dependents, command};
        event->dependents = &command->dependencies[i];
        command->obstacles++;
    }
}

static void join_queue(Command *command, const Request *request)
{
    cl_command_queue queue = command->queue;
    command->obstacles += (queue->barriers != 0) + (command->work.follows_all && queue->first);
    depend_on_events(command, request);
    queue->is_behind = (queue->is_behind && queue->first) || command->work.prepare;
    command->number = queue->admitted++;
    command->previous = queue->last;
    *(queue->last ? &queue->last->next : &queue->first) = command;
    queue->last = command;
    queue->barriers += command->work.precedes_all;
}

/* A barrier holds back the commands up to the next barrier, which holds back the rest. */
static void lift_barrier(const Command *barrier)
{
    barrier->queue->barriers--;
    for (Command *later = barrier->next; later; later = later->work.precedes_all ? NULL : later->next)
        remove_obstacle(later);
}

static void leave_queue(Command *command)
{
    cl_command_queue queue = command->queue;
    *(command->previous ? &command->previous->next : &queue->first) = command->next;
    *(command->next ? &command->next->previous : &queue->last) = command->previous;
    if (command->work.precedes_all)
        lift_barrier(command);
    if (!command->previous && command->next && command->next->work.follows_all)
        remove_obstacle(command->next);
}

/* Frees the event's dependents in the order in which they came. */
static EventCallback *end_event(cl_event event, cl_int status)
{
    Dependency *oldest = NULL;
    while (event->dependents) {
        Dependency *newest = event->dependents;
        event->dependents = newest->next;
        newest->next = oldest;
        oldest = newest;
    }
    for (; oldest; oldest = oldest->next) {
        oldest->command->is_doomed |= status < 0;
        remove_obstacle(oldest->command);
    }
    return advance_event(event, status);
}

static void announce_start(cl_event event)
{
    lock_driver();
    EventCallback *due = advance_event(event, CL_RUNNING);
    unlock_driver();
    run_event_callbacks(event, due, CL_RUNNING);
    if (event->is_profiled)
        event->started_at = nanoseconds_now();
}

static cl_int perform(const Command *command)
{
    if (command->is_doomed)
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    cl_int error = command->work.prepare ? command->work.prepare(command->work.details) : CL_SUCCESS;
    if (error)
        return error;
    if (command->event)
        announce_start(command->event);
    cl_int status = command->work.run ? command->work.run(command->work.details) : CL_COMPLETE;
    if (command->event && command->event->is_profiled)
        command->event->ended_at = nanoseconds_now();
    return status;
}

static cl_int take_failure(cl_command_queue queue)
{
    cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    return failure;
}

/* Returns the queue's earlier failure, if `reports_failure`. */
static cl_int conclude(Command *command, cl_int status, bool reports_failure)
{
    lock_driver();
    if (status < 0 && !command->is_doomed && !command->is_watched)
        command->queue->failure = status;
    cl_int failure = reports_failure ? take_failure(command->queue) : CL_SUCCESS;
    leave_queue(command);
    EventCallback *due = command->event ? end_event(command->event, status) : NULL;
    pthread_cond_broadcast(&progress);
    unlock_driver();
    run_event_callbacks(command->event, due, status);
    return failure;
}

static size_t padded(size_t bytes)
{
    return (bytes + _Alignof(max_align_t) - 1) / _Alignof(max_align_t) * _Alignof(max_align_t);
}

/* One block: the command, its details, its dependencies and its memory objects. */
static Command *copy_command(const Command *original, cl_uint wait_count)
{
    const Work *work = &original->work;
    size_t dependencies_at = padded(sizeof(Command)) + padded(work->details_bytes);
    size_t memories_at = dependencies_at + wait_count * sizeof(Dependency);
    char *block = malloc(memories_at + work->memory_count * sizeof(cl_mem));
    if (!block)
        return NULL;
    Command *command = memcpy(block, original, sizeof *original);
    command->work.details = block + padded(sizeof(Command));
    if (work->details_bytes)
        memcpy(command->work.details, work->details, work->details_bytes);
    if (work->capture && !work->capture(command->work.details)) {
        free(block);
        return NULL;
    }
    cl_mem *memories = (cl_mem *)(block + memories_at);
    for (size_t i = 0; i < work->memory_count; i++)
        memories[i] = retain(work->memories[i]);
    command->work.memories = memories;
    command->dependencies = (Dependency *)(block + dependencies_at);
    command->is_deferred = true;
    retain(command->queue);
    retain(command->event);
    return command;
}

static void drop_work(const Work *work)
{
    if (work->drop)
        work->drop(work->details);
    for (size_t i = 0; i < work->memory_count; i++)
        release(work->memories[i]);
}

/* Called under the lock, which it gives up meanwhile. */
static void run_first_ready(void)
{
    Command *command = first_ready;
    first_ready = command->next_ready;
    unlock_driver();
    cl_int status = perform(command);
    drop_work(&command->work); /* first, so that whoever waits finds the references gone */
    conclude(command, status, false);
    release(command->event);
    release(command->queue);
    free(command);
    lock_driver();
}

static cl_int defer(const Command *original, const Request *request)
{
    Command *command = copy_command(original, request->wait_count);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    lock_driver();
    command->obstacles = 1; /* what was in its way may have gone by now */
    join_queue(command, request);
    remove_obstacle(command);
    unlock_driver();
    return CL_SUCCESS;
}

static cl_int run_on_caller(Command *command, const Request *request)
{
    command->is_watched = request->is_blocking || !request->event;
    cl_int status = perform(command);
    cl_int earlier_failure = conclude(command, status, request->is_blocking && status == CL_COMPLETE);
    bool reports_status = command->is_doomed ? request->is_blocking : command->is_watched;
    return reports_status && status < 0 ? status : earlier_failure;
}

static cl_int block_then_run(Command *command, const Request *request)
{
    if (request->wait_count && !(command->dependencies = malloc(request->wait_count * sizeof(Dependency))))
        return CL_OUT_OF_HOST_MEMORY;
    lock_driver();
    join_queue(command, request);
    while (command->obstacles)
        await_progress();
    unlock_driver();
    free(command->dependencies);
    return run_on_caller(command, request);
}

/* A caller that went on running ahead after a build would pile up commands for good, each dearer than one run at once.
 * It can safely wait if no command depends on what the program does next. */
static bool should_catch_up(cl_command_queue queue)
{
    return queue->is_behind && queue->first && queue->admitted - queue->first->number >= LONGEST_BACKLOG &&
           !open_user_events;
}

static cl_int schedule(Command *command, const Request *request)
{
    lock_driver();
    bool waits = must_wait(command, request) || command->work.prepare;
    bool blocks = waits && (request->is_blocking || should_catch_up(command->queue));
    if (!waits)
        join_queue(command, request);
    unlock_driver();
    if (!waits)
        return run_on_caller(command, request);
    return blocks ? block_then_run(command, request) : defer(command, request);
}

cl_int submit(const Request *request, const Work *work)
{
    Command command = {.work = *work, .queue = request->queue};
    if (!(request->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        command.work.follows_all = command.work.precedes_all = true;
    if (request->event && !(command.event = new_event(context_of(request->queue), request->queue, work->type)))
        return CL_OUT_OF_HOST_MEMORY;
    cl_int error = schedule(&command, request);
    if (error)
        release(command.event);
    else if (request->event)
        *request->event = command.event;
    return error;
}

cl_int check_request(const Request *request)
{
    if (!is_a(request->queue, KIND_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!request->wait_count != !request->waits)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < request->wait_count; i++) {
        if (!is_a(request->waits[i], KIND_EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (context_of(request->waits[i]) != context_of(request->queue))
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

cl_int finish_queue(cl_command_queue queue)
{
    lock_driver();
    for (cl_ulong end = queue->admitted; queue->first && queue->first->number < end;)
        await_progress();
    cl_int failure = take_failure(queue);
    unlock_driver();
    return failure;
}

bool await_event(cl_event event)
{
    if (event->status > CL_COMPLETE) {
        lock_driver();
        while (event->status > CL_COMPLETE)
            await_progress();
        unlock_driver();
    }
    return event->status == CL_COMPLETE;
}

void begin_user_event(void)
{
    lock_driver();
    open_user_events++;
    unlock_driver();
}

bool end_user_event(cl_event event, cl_int status)
{
    retain(event); /* a waiter or a callback may drop the program's last reference */
    lock_driver();
    bool is_open = event->status > CL_COMPLETE;
    open_user_events -= is_open;
    EventCallback *due = is_open ? end_event(event, status) : NULL;
    pthread_cond_broadcast(&progress);
    unlock_driver();
    run_event_callbacks(event, due, status);
    release(event);
    return is_open;
}
