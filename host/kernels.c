/* Makes a program's code when it is first needed. */
#include "program.h"

#include "load.h"
#include "options.h"
#include "translator.h"

#include <stdlib.h>
#include <string.h>

static HostResult run_locked(pthread_mutex_t *lock, const Host *host, void (*action)(Task *, void *), void *context)
{
    pthread_mutex_lock(lock);
    const HostResult result = task_run(host, action, context);
    pthread_mutex_unlock(lock);
    return result;
}

static void translate_whole(Task *task, void *context)
{
    HostProgram *program = context;
    if (program->code.data)
        return;
    const Span code = translate_pieces(task, program->binary.pieces, program->later_options);
    char *kept = malloc(code.size + 1);
    if (!kept)
        task_fail(task, HOST_OUT_OF_MEMORY, NULL);
    program->code = (HostBytes){memcpy(kept, code.data, code.size + 1), code.size};
}

HostResult host_translate(HostProgram *program, HostBytes *code)
{
    const HostResult result = run_locked(&program->making, program->host, translate_whole, program);
    *code = result.status == HOST_SUCCESS ? program->code : (HostBytes){0};
    return result;
}

/* Kernels that share variables must share a library too. */
static bool is_loaded_whole(const HostProgram *program)
{
    return program->reflection.variable_bytes || program->reflection.kernel_count == 1;
}

static const ocl2c_module *load_module(Task *task, HostProgram *program, size_t index)
{
    const bool is_whole = is_loaded_whole(program);
    HostLibrary *library = is_whole ? &program->library : &program->kernels[index].library;
    if (library->module)
        return library->module;
    StringList options = {0};
    append_words(task, &options, program->later_options);
    if (!is_whole)
        APPEND(&task->arena, options,
               arena_format(&task->arena, "--kernel=%s", program->reflection.kernels[index].name));
    *library = load_code(task, translate_pieces(task, program->binary.pieces, options));
    return library->module;
}

typedef struct Search {
    HostProgram *program;
    size_t index;
} Search;

static void make_kernel(Task *task, void *context)
{
    const Search *search = context;
    const char *name = search->program->reflection.kernels[search->index].name;
    const ocl2c_module *module = load_module(task, search->program, search->index);
    for (size_t i = 0; i < module->kernel_count; i++) {
        if (strcmp(module->kernels[i]->name, name) == 0) {
            search->program->kernels[search->index].kernel = module->kernels[i];
            return;
        }
    }
    task_fail(task, HOST_FAILED, "the compiled code lacks the kernel '%s'", name);
}

HostResult host_find_kernel(HostProgram *program, size_t index, const ocl2c_range *range,
                            const ocl2c_argument *arguments, const ocl2c_kernel **kernel)
{
    (void)range, (void)arguments;
    KernelCode *code = &program->kernels[index];
    if ((*kernel = code->kernel))
        return (HostResult){HOST_SUCCESS};
    pthread_mutex_t *lock = is_loaded_whole(program) ? &program->making : &code->making;
    const HostResult result = run_locked(lock, program->host, make_kernel, &(Search){program, index});
    *kernel = code->kernel;
    return result;
}
