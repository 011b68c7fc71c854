#include "load.h"

#include "compiler.h"
#include "streams.h"
#include "translator.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *compile_into_folder(Task *task, Span code, const char *parent)
{
    char *folder = arena_format(&task->arena, "%s/program-XXXXXX", parent);
    make_parents(&task->arena, folder, 0777);
    if (!mkdtemp(folder))
        task_fail(task, HOST_FAILED, "cannot make a folder in %s (OCL2C_KEEP_DIR): %s", parent, host_error_text(errno));
    const char *source = arena_format(&task->arena, "%s/program.c", folder);
    const char *library = arena_format(&task->arena, "%s/program.so", folder);
    if (!create_file(source, code))
        task_fail(task, HOST_FAILED, "cannot write %s: %s", source, host_error_text(errno));
    compile_file(task, source, library);
    return library;
}

/* A file in memory needs no folder that is writable and lets code run. The loader would take a reused descriptor's path
 * for the library that had it before, so the path also spells the file's number, in slashes that change nothing. */
static const char *put_into_memory(Task *task, Span library)
{
    const int file = task_open_file(task, library);
    struct stat status;
    const char *process = realpath("/proc/self", arena_allocate(&task->arena, PATH_MAX)); /* "self" misleads gdb */
    if (!process || fstat(file, &status) != 0)
        task_fail(task, HOST_FAILED, "cannot load code without /proc: %s; set OCL2C_KEEP_DIR", host_error_text(errno));
    const char *path = arena_format(&task->arena, "%s/fd/", process);
    for (ino_t rest = status.st_ino; rest; rest /= 2)
        path = arena_format(&task->arena, "%s%s", path, rest % 2 ? ".//" : "./");
    return arena_format(&task->arena, "%s%d", path, file);
}

static HostLibrary open_library(Task *task, const char *path)
{
    HostLibrary library = {.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!library.handle)
        task_fail(task, HOST_FAILED, "cannot load the compiled kernels: %s", dlerror());
    library.module = dlsym(library.handle, "ocl2c_plugin");
    if (!library.module || library.module->abi_version != OCL2C_ABI_VERSION) {
        host_unload(&library);
        task_fail(task, HOST_FAILED, "the compiled kernels do not export this version's ocl2c_plugin");
    }
    return library;
}

HostLibrary load_code(Task *task, Span code)
{
    const char *kept = host_setting("OCL2C_KEEP_DIR");
    return open_library(task,
                        kept ? compile_into_folder(task, code, kept) : put_into_memory(task, compile_code(task, code)));
}

HostLibrary load_pieces(Task *task, Span pieces, StringList options, Span *code)
{
    const ToolJob compiler = piped_compile_job(task);
    Span library = {0};
    *code = translate_into(task, pieces, options, host_setting("OCL2C_KEEP_DIR") ? NULL : &compiler, &library);
    if (!library.data) /* if the compiler failed, it now says why */
        return load_code(task, *code);
    remember_library(task, *code, library);
    return open_library(task, put_into_memory(task, library));
}

const ocl2c_kernel *kernel_in(Task *task, HostLibrary library, const char *name)
{
    for (size_t i = 0; i < library.module->kernel_count; i++)
        if (strcmp(library.module->kernels[i]->name, name) == 0)
            return library.module->kernels[i];
    task_fail(task, HOST_FAILED, "the compiled code lacks the kernel '%s'", name);
}

void host_unload(HostLibrary *library)
{
    if (library->handle)
        dlclose(library->handle);
    *library = (HostLibrary){0};
}

typedef struct Loading {
    Span code;
    HostLibrary *library;
} Loading;

static void load(Task *task, void *context)
{
    const Loading *loading = context;
    *loading->library = load_code(task, loading->code);
}

HostResult host_load(const Host *host, HostBytes code, HostLibrary *library)
{
    *library = (HostLibrary){0};
    return task_run(host, load, &(Loading){{code.data, code.size}, library});
}
