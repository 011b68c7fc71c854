#include "execute/program.h"

#include "cli/home.h"
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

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

static HostBytes translate(Session *session, const Host *host, const Description *description, StringList flags)
{
    StringList words = {0};
    for (int i = 0; i < description->options.count; i++)
        APPEND(&session->arena, words, description->options.items[i]);
    for (int i = 0; i < flags.count; i++)
        APPEND(&session->arena, words, flags.items[i]);
    APPEND(&session->arena, words, NULL);
    const HostSource source = {.path = description->source};
    HostProgram *program = NULL;
    HostBytes code = {0};
    const bool is_translated =
        succeeds(host_build(host, &source, (HostOptions){.items = words.items}, HOST_EXECUTABLE, &program)) &&
        succeeds(host_translate(program, &code));
    if (is_translated)
        code.data = arena_copy(&session->arena, code.data, code.size);
    host_free_program(program);
    if (!is_translated)
        stop(session, "%s was not translated", description->source);
    return code;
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
    const Host host = {.prefix = installation_prefix()};
    const char *compiler = compiler_line(session);
    const double start = now();
    const HostBytes code = translate(session, &host, description, flags);
    HostLibrary library = {0};
    if (!succeeds(host_load(&host, code, &library)))
        stop(session, "the C for %s was not built; CC and OCL2C_CFLAGS choose the compiler and its flags",
             description->source);
    return (Program){library.module, code.data, compiler, now() - start};
}
