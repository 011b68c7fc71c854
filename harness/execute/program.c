#include "execute/program.h"

#include "cli/home.h"
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *installation_prefix(void)
{
    return ocl2c_prefix();
}

/* Prints the result's messages, and frees it. */
static bool succeeds(HostResult result)
{
    static bool has_warned_of_cache;
    fflush(stdout);
    if (result.log)
        fprintf(stderr, "%s%s", result.log, ends_with(result.log, "\n") ? "" : "\n");
    if (result.cache_warning && !has_warned_of_cache)
        fprintf(stderr, "warning: %s\n", result.cache_warning);
    has_warned_of_cache |= result.cache_warning != NULL;
    const bool has_succeeded = result.status == HOST_SUCCESS;
    host_free_result(&result);
    return has_succeeded;
}

static void free_source(void *program)
{
    host_free_program(program);
}

static HostProgram *read_source(Session *session, const Host *host, const Description *description, StringList flags)
{
    StringList words = {0};
    for (int i = 0; i < description->options.count; i++)
        APPEND(&session->arena, words, description->options.items[i]);
    for (int i = 0; i < flags.count; i++)
        APPEND(&session->arena, words, flags.items[i]);
    APPEND(&session->arena, words, NULL);
    const HostSource source = {.path = description->source};
    HostProgram *program = NULL;
    if (!succeeds(host_build(host, &source, (HostOptions){.items = words.items}, HOST_EXECUTABLE, &program)))
        stop(session, "%s was not translated", description->source);
    APPEND(&session->arena, session->cleanups, {free_source, program});
    return program;
}

static const char *compiler_line(Session *session)
{
    char *line = host_compiler_line();
    if (!line)
        stop(session, "there is no memory left");
    const char *copy = arena_format(&session->arena, "%s", line);
    free(line);
    return copy;
}

Program build_program(Session *session, const Description *description, StringList flags)
{
    Host *host = NEW(&session->arena, Host);
    host->prefix = installation_prefix();
    const char *compiler = compiler_line(session);
    const double start = now();
    HostProgram *source = read_source(session, host, description, flags);
    HostBytes code = {0};
    if (!succeeds(host_translate(source, &code)))
        stop(session, "%s was not translated", description->source);
    HostLibrary library = {0};
    if (!succeeds(host_load(host, code, &library)))
        stop(session, "the C for %s was not built; CC and OCL2C_CFLAGS choose the compiler and its flags",
             description->source);
    return (Program){library.module, source, code.data, compiler, now() - start};
}

const ocl2c_kernel *specialise(Session *session, const Program *program, const ocl2c_kernel *kernel,
                               const ocl2c_range *range, const ocl2c_argument *arguments)
{
    const Reflection *reflection = host_reflection(program->source);
    size_t index = 0;
    while (strcmp(reflection->kernels[index].name, kernel->name) != 0)
        index++;
    HostCode code;
    if (!succeeds(host_find_kernel(program->source, index, range, arguments, &code)))
        stop(session, "'%s' was not built for its launch", kernel->name);
    return code.kernel;
}
