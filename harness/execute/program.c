#include "execute/program.h"

#include "files.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static const char *setting(const char *variable, const char *otherwise)
{
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

const char *installation_prefix(void)
{
    return getenv("OCL2C_HARNESS_PREFIX");
}

StringList compiler_command(Session *session)
{
    StringList command = {0};
    split_words(session, setting("CC", "cc"), &command);
    split_words(session, "-O2 -march=native", &command);
    split_words(session, setting("OCL2C_CFLAGS", ""), &command);
    return command;
}

static void append_all(Session *session, StringList *list, const char *const *items, int count)
{
    for (int i = 0; i < count; i++)
        APPEND(&session->arena, *list, items[i]);
}

/* The program prints its own errors. */
static bool succeeds(Session *session, StringList command)
{
    APPEND(&session->arena, command, NULL);
    fflush(NULL);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command.items[0], NULL, NULL, (char **)command.items, environ);
    if (error)
        stop(session, "cannot start %s: %s", command.items[0], strerror(error));
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

void translate(Session *session, const Description *description, StringList flags, const char *output)
{
    const char *source = description->source;
    const char *const words[] = {join_path(session, installation_prefix(), "bin/ocl2c"),
                                 arena_format(&session->arena, "%s%s", source[0] == '-' ? "./" : "", source), "-o",
                                 output};
    StringList command = {0};
    append_all(session, &command, words, COUNT_OF(words));
    append_all(session, &command, description->options.items, description->options.count);
    append_all(session, &command, flags.items, flags.count);
    if (!succeeds(session, command))
        stop(session, "%s was not translated", source);
}

static void compile(Session *session, const Description *description, const char *code, const char *library)
{
    const char *const words[] = {"-fPIC",      "-shared",
                                 "-Wno-psabi", "-DOCL2C_PLUGIN",
                                 "-I",         join_path(session, installation_prefix(), "include"),
                                 code,         "-o",
                                 library,      "-lm"};
    StringList command = compiler_command(session);
    append_all(session, &command, words, COUNT_OF(words));
    if (!succeeds(session, command))
        stop(session, "%s did not compile the C for %s; CC and OCL2C_CFLAGS choose the compiler and its flags",
             command.items[0], description->source);
}

static const ocl2c_module *load(Session *session, const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const ocl2c_module *module = library ? dlsym(library, "ocl2c_plugin") : NULL;
    if (!module)
        stop(session, "cannot load the compiled kernels: %s", dlerror());
    if (module->abi_version != OCL2C_ABI_VERSION)
        stop(session, "%s comes from another version of ocl2c", path);
    return module;
}

static void remove_folder(Session *session, const char *folder)
{
    const StringList files = list_directory(session, folder);
    for (int i = 0; i < files.count; i++)
        unlink(files.items[i]);
    rmdir(folder);
}

typedef struct Build {
    Session *session;
    const Description *description;
    StringList flags;
    const char *folder;
    const ocl2c_module *module;
} Build;

static void build_in_folder(void *context)
{
    Build *build = context;
    Session *session = build->session;
    const char *code = join_path(session, build->folder, "kernels.c");
    const char *library = join_path(session, build->folder, "kernels.so");
    translate(session, build->description, build->flags, code);
    compile(session, build->description, code, library);
    build->module = load(session, library);
}

Program build_program(Session *session, const Description *description, StringList flags)
{
    if (!installation_prefix()) {
        if (flags.count)
            stop(session, "an exported folder has no translator to pass '%s' to", flags.items[0]);
        const char *stem = without_extension(session, description->path);
        return (Program){load(session, arena_format(&session->arena, "%s%s.so", stem[0] == '/' ? "" : "./", stem)), 0};
    }
    const double start = now();
    char *folder = arena_format(&session->arena, "%s/ocl2c-XXXXXX", setting("TMPDIR", "/tmp"));
    if (!mkdtemp(folder))
        stop(session, "cannot make %s: %s", folder, strerror(errno));
    Build build = {session, description, flags, folder, NULL};
    const bool is_built = attempt(session, build_in_folder, &build);
    remove_folder(session, folder);
    if (!is_built)
        longjmp(session->on_error, 1);
    return (Program){build.module, now() - start};
}
