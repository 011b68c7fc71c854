#include "object.h"

#include <stdlib.h>

static pthread_mutex_t driver_mutex = PTHREAD_MUTEX_INITIALIZER;

void lock_driver(void)
{
    pthread_mutex_lock(&driver_mutex);
}

void unlock_driver(void)
{
    pthread_mutex_unlock(&driver_mutex);
}

void wait_unlocked(pthread_cond_t *condition)
{
    pthread_cond_wait(condition, &driver_mutex);
}

void *new_object(Kind kind, size_t bytes, cl_context context, void (*finalize)(void *handle))
{
    Object *object = calloc(1, bytes);
    if (object)
        *object = (Object){&dispatch_table, kind, 1, retain(context), finalize};
    return object;
}

void *retain(void *handle)
{
    Object *object = handle;
    if (object)
        atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return handle;
}

void release(void *handle)
{
    Object *object = handle;
    if (!object || atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) > 1)
        return;
    if (object->finalize)
        object->finalize(object);
    cl_context context = object->context;
    *(volatile Kind *)&object->kind = KIND_FREED; /* a second release then most likely gets an error */
    free(object);
    release(context);
}

cl_uint reference_count(const void *handle)
{
    return atomic_load_explicit(&((const Object *)handle)->references, memory_order_relaxed);
}

cl_int retain_handle(void *handle, Kind kind, cl_int invalid)
{
    if (!is_a(handle, kind))
        return invalid;
    retain(handle);
    return CL_SUCCESS;
}

cl_int release_handle(void *handle, Kind kind, cl_int invalid)
{
    if (!is_a(handle, kind))
        return invalid;
    release(handle);
    return CL_SUCCESS;
}

void *deliver(void *handle, cl_int *error)
{
    if (error)
        *error = handle ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return handle;
}

void *refuse(cl_int reason, cl_int *error)
{
    if (error)
        *error = reason;
    return NULL;
}

cl_int push_destructor(Destructor **stack, Destructor destructor)
{
    Destructor *top = malloc(sizeof *top);
    if (!top)
        return CL_OUT_OF_HOST_MEMORY;
    *top = destructor;
    lock_driver();
    top->next = *stack;
    *stack = top;
    unlock_driver();
    return CL_SUCCESS;
}

void run_destructors(Destructor *stack, void *handle)
{
    while (stack) {
        Destructor top = *stack;
        free(stack);
        if (is_a(handle, KIND_CONTEXT))
            top.of_context(handle, top.user_data);
        else
            top.of_memory(handle, top.user_data);
        stack = top.next;
    }
}
