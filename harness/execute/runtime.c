#include "execute/runtime.h"

#include "execute/opencl.h"
#include "execute/worker.h"
#include "files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 256, LONGEST_NAME = 48, MAX_ICD_BYTES = 1 << 20 };

typedef struct DeviceFacts {
    char device[TEXT_BYTES], platform[TEXT_BYTES], version[TEXT_BYTES];
    uint64_t type, memory_bytes;
    uint32_t compute_units;
} DeviceFacts;

/* Shared with the worker that fills it. */
typedef struct Probe {
    const char *library;
    int count;
    DeviceFacts devices[MAX_DRIVER_DEVICES];
} Probe;

typedef struct Finder {
    Session *session;
    RuntimeList found;
    Table libraries, names;
    double timeout;
} Finder;

static void probe_driver(Session *session, void *context, Pulse *pulse)
{
    (void)pulse;
    Probe *probe = context;
    const Driver *driver = load_driver(session, probe->library);
    const OpenCl *cl = &driver->cl;
    for (; probe->count < driver->device_count; probe->count++) {
        DeviceFacts *facts = &probe->devices[probe->count];
        ClHandle device = driver->devices[probe->count];
        cl->GetPlatformInfo(driver->platforms[probe->count], CL_PLATFORM_NAME, TEXT_BYTES - 1, facts->platform, NULL);
        cl->GetDeviceInfo(device, CL_DEVICE_NAME, TEXT_BYTES - 1, facts->device, NULL);
        cl->GetDeviceInfo(device, CL_DRIVER_VERSION, TEXT_BYTES - 1, facts->version, NULL);
        cl->GetDeviceInfo(device, CL_DEVICE_TYPE, sizeof facts->type, &facts->type, NULL);
        cl->GetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof facts->memory_bytes, &facts->memory_bytes, NULL);
        cl->GetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof facts->compute_units, &facts->compute_units,
                          NULL);
    }
}

static const char *one_line(Session *session, const char *text)
{
    char *line = arena_format(&session->arena, "%s", text + strspn(text, " "));
    for (char *c = line; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    while (ends_with(line, " "))
        line[strlen(line) - 1] = '\0';
    return line;
}

/* "Intel(R) Arc(TM) A770" becomes "intel-arc-a770". */
static const char *slug(Session *session, const char *text)
{
    char *name = arena_allocate(&session->arena, LONGEST_NAME + 1);
    size_t length = 0;
    for (; *text && length < LONGEST_NAME; text++) {
        if (starts_with(text, "(R)") || starts_with(text, "(TM)"))
            text = strchr(text, ')');
        if (isalnum((unsigned char)*text) || (length && (*text == '.' || *text == '_')))
            name[length++] = (char)tolower((unsigned char)*text);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    if (length && name[length - 1] == '-')
        name[--length] = '\0';
    return length ? name : "device";
}

/* A GPU goes by its model. A CPU goes by its driver and that's version, so that goldens serve on any machine. */
static const char *name_of(Session *session, const DeviceFacts *facts)
{
    if (!(facts->type & CL_DEVICE_TYPE_CPU))
        return slug(session, facts->device);
    const char *platform = starts_with(facts->platform, "Portable Computing") ? "pocl" : facts->platform;
    size_t length = strspn(facts->version, "0123456789");
    if (facts->version[length] == '.' && length < 4)
        length += 1 + strspn(facts->version + length + 1, "0123456789");
    return slug(session, arena_format(&session->arena, "%.*s %.*s", (int)strcspn(platform, "( "), platform, (int)length,
                                      facts->version));
}

static void add_runtime(Finder *finder, Runtime runtime)
{
    Arena *arena = &finder->session->arena;
    const char *name = runtime.name;
    for (int number = 2; starts_with(runtime.name, "ocl2c") || table_get(&finder->names, runtime.name); number++)
        runtime.name = arena_format(arena, "%s%s_%d", starts_with(name, "ocl2c") ? "_" : "", name, number);
    table_put(arena, &finder->names, runtime.name, finder);
    APPEND(arena, finder->found, runtime);
}

static void add_library(Finder *finder, const char *label, const char *library, bool is_only_a_guess)
{
    Session *session = finder->session;
    if (table_get(&finder->libraries, library))
        return;
    table_put(&session->arena, &finder->libraries, library, finder);
    const int kept = session->mappings.count;
    Probe *probe = allocate_data(session, sizeof(Probe), SHARED_WITH_WORKERS);
    probe->library = library;
    const Task task = {probe_driver, NULL, probe, finder->timeout, true, true};
    const char *failure = run_in_worker(session, &task);
    if (failure && !is_only_a_guess)
        add_runtime(finder, (Runtime){.name = slug(session, label ? label : base_name(library)),
                                      .type = "other",
                                      .device = "",
                                      .driver = library,
                                      .library = library,
                                      .failure = arena_format(&session->arena, "the driver failed: %s", failure)});
    for (int i = 0; !failure && i < probe->count; i++) {
        const DeviceFacts *facts = &probe->devices[i];
        const char *driver = arena_format(&session->arena, "%s %s", facts->platform, facts->version);
        add_runtime(finder, (Runtime){.name = label ? slug(session, label) : name_of(session, facts),
                                      .type = facts->type & CL_DEVICE_TYPE_CPU   ? "cpu"
                                              : facts->type & CL_DEVICE_TYPE_GPU ? "gpu"
                                                                                 : "other",
                                      .device = one_line(session, facts->device),
                                      .driver = one_line(session, driver),
                                      .library = library,
                                      .device_index = i,
                                      .compute_units = facts->compute_units,
                                      .memory_bytes = facts->memory_bytes});
    }
    release_data(session, kept);
}

/* A library, a .icd file that names one, a folder of those, or a prefix with such a folder in it. */
static void add_path(Finder *finder, const char *label, const char *path)
{
    Session *session = finder->session;
    if (is_directory(path)) {
        const char *vendors = join_path(session, path, "etc/OpenCL/vendors");
        const StringList files = list_directory(session, is_directory(vendors) ? vendors : path);
        for (int i = 0; i < files.count; i++)
            if (ends_with(files.items[i], ".icd") && is_file(files.items[i]))
                add_path(finder, label, files.items[i]);
    } else if (ends_with(path, ".icd")) {
        const char *file = is_file(path) ? path : join_path(session, "/etc/OpenCL/vendors", path);
        add_library(finder, label, one_line(session, read_text(session, file, MAX_ICD_BYTES)), false);
    } else {
        const bool is_here = !strchr(path, '/') && is_file(path);
        add_library(finder, label, is_here ? arena_format(&session->arena, "./%s", path) : path, false);
    }
}

static void add_system_drivers(Finder *finder)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (vendors && *vendors) {
        add_path(finder, NULL, vendors);
        return;
    }
    if (is_directory("/etc/OpenCL/vendors"))
        add_path(finder, NULL, "/etc/OpenCL/vendors");
    /* Containers often have a GPU's driver without its .icd file. */
    for (int i = 0; i < finder->found.count; i++)
        if (strcmp(finder->found.items[i].type, "gpu") == 0)
            return;
    add_library(finder, NULL, "libnvidia-opencl.so.1", true);
    add_library(finder, NULL, "libamdocl64.so", true);
}

RuntimeList find_devices(Session *session, StringList drivers, double timeout)
{
    Finder finder = {.session = session, .timeout = timeout};
    if (!drivers.count)
        add_system_drivers(&finder);
    for (int i = 0; i < drivers.count; i++) {
        const char *driver = drivers.items[i];
        const size_t length = strcspn(driver, "=/");
        const char *label = driver[length] == '=' ? arena_copy(&session->arena, driver, length) : NULL;
        const char *path = label ? driver + length + 1 : driver;
        const size_t before = finder.libraries.count;
        add_path(&finder, label, path);
        if (!before && !finder.libraries.count)
            stop(session, "%s holds no .icd file; name a driver's library instead", path);
    }
    return finder.found;
}

static bool matches(const Runtime *device, const char *pattern)
{
    if (strcmp(pattern, "cpu") == 0 || strcmp(pattern, "gpu") == 0)
        return strcmp(pattern, device->type) == 0;
    return strcmp(pattern, "all") == 0 || strcasestr(device->name, pattern);
}

RuntimeList choose_devices(Session *session, RuntimeList devices, StringList patterns)
{
    bool *is_chosen = NEW_ARRAY(&session->arena, bool, devices.count);
    for (int i = 0; i < patterns.count; i++) {
        const char *pattern = patterns.items[i], *names = NULL;
        bool has_exact = false, has_any = false;
        for (int j = 0; j < devices.count; j++)
            has_exact |= strcmp(devices.items[j].name, pattern) == 0;
        for (int j = 0; j < devices.count; j++) {
            const Runtime *device = &devices.items[j];
            if (has_exact ? strcmp(device->name, pattern) == 0 : matches(device, pattern))
                has_any = is_chosen[j] = true;
            names = add_to_prose(session, names, device->name);
        }
        if (!has_any)
            stop(session, "no OpenCL device matches '%s'; found: %s. --driver names a driver's library", pattern,
                 names ? names : "none");
    }
    RuntimeList chosen = {0};
    for (int i = 0; i < devices.count; i++)
        if (is_chosen[i] || !patterns.count)
            APPEND(&session->arena, chosen, devices.items[i]);
    return chosen;
}
