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

/* Kernels that share variables must share a library too, which then has to suit any launch. */
static bool is_loaded_whole(const HostProgram *program)
{
    return program->reflection.variable_bytes;
}

typedef struct Search {
    HostProgram *program;
    KernelCode *code;
    LaunchView launch;
    const ocl2c_kernel *found;
} Search;

static bool takes_facts(const HostProgram *program)
{
    return !is_loaded_whole(program) && !program->states_facts;
}

static bool find_variant(Search *search)
{
    for (int i = 0, count = search->code->variant_count; i < count; i++) {
        search->found = search->code->variants[i].kernel;
        if (!takes_facts(search->program) ||
            !ocl2c_contradicted_fact(search->found, search->launch.range, search->launch.arguments))
            return true;
    }
    return false;
}

static const ocl2c_module *load_module(Task *task, const Search *search, Variant *variant)
{
    HostProgram *program = search->program;
    HostLibrary *library = is_loaded_whole(program) ? &program->library : &variant->library;
    if (library->module)
        return library->module;
    StringList options = {0};
    append_words(task, &options, program->later_options);
    if (!is_loaded_whole(program))
        APPEND(&task->arena, options, arena_format(&task->arena, "--kernel=%s", search->launch.kernel->name));
    if (takes_facts(program))
        add_fact_options(task, &search->launch, search->code->doubts, &options);
    *library = load_code(task, translate_pieces(task, program->binary.pieces, options));
    return library->module;
}

static void add_variant(Task *task, const Search *search)
{
    KernelCode *code = search->code;
    Variant *variant = &code->variants[code->variant_count];
    const ocl2c_module *module = load_module(task, search, variant);
    for (size_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i]->name, search->launch.kernel->name) == 0)
            variant->kernel = module->kernels[i];
    if (!variant->kernel)
        task_fail(task, HOST_FAILED, "the compiled code lacks the kernel '%s'", search->launch.kernel->name);
    code->variant_count++;
}

/* Code for any format is slow to build and to run, so formats are the last facts to go. */
static void learn_from_miss(const Search *search)
{
    KernelCode *code = search->code;
    for (int i = 0; i < code->variant_count; i++)
        code->doubts |= doubts_about(code->variants[i].kernel, &search->launch);
    if (code->variant_count < MOST_FORMAT_VARIANTS)
        code->doubts &= ~(Doubts)DOUBTS_FORMATS;
    if (code->variant_count == MOST_VARIANTS - 1)
        code->doubts = DOUBTS_ALL;
}

static void make_kernel(Task *task, void *context)
{
    Search *search = context;
    while (!find_variant(search)) {
        learn_from_miss(search);
        add_variant(task, search);
    }
}

HostResult host_find_kernel(HostProgram *program, size_t index, const ocl2c_range *range,
                            const ocl2c_argument *arguments, const ocl2c_kernel **kernel)
{
    Search search = {program, &program->kernels[index], {&program->reflection.kernels[index], range, arguments}, NULL};
    HostResult result = {HOST_SUCCESS};
    if (!find_variant(&search))
        result = run_locked(is_loaded_whole(program) ? &program->making : &search.code->making, program->host,
                            make_kernel, &search);
    *kernel = result.status == HOST_SUCCESS ? search.found : NULL;
    return result;
}
