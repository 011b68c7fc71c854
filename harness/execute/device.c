/* Launches a kernel on an OpenCL device, as a host program would: upload, run, download. */
#include "execute/backend.h"
#include "execute/opencl.h"

#include <string.h>

typedef struct Memory {
    ClHandle object, backing; /* a 1D buffer image has a buffer behind it */
    unsigned char *host;      /* what it is downloaded to, or works in */
    ClHandle event;
} Memory;

typedef struct Device {
    Session *session;
    const OpenCl *cl;
    ClHandle context, queue, program, kernel;
    bool in_place, is_timed, is_profiled, is_first_launch;
    const Launch *launch;
    Memory *memory; /* by argument */
} Device;

static const char *join_options(Session *session, const Description *description)
{
    const char *joined = "";
    for (int i = 0; i < description->options.count; i++) {
        const char *option = description->options.items[i];
        if (strchr(option, ' ') && starts_with(option, "-D"))
            joined = arena_format(&session->arena, "%s -D \"%s\"", joined, option + 2);
        else if (!starts_with(option, "-I"))
            joined = arena_format(&session->arena, "%s %s", joined, option);
    }
    return joined;
}

static void quote_build_log(const Device *device, ClHandle id)
{
    size_t bytes = 0;
    device->cl->GetProgramBuildInfo(device->program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = arena_allocate(&device->session->arena, bytes + 1);
    device->cl->GetProgramBuildInfo(device->program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    const char *line = strstr(log, "error");
    line = line ? line : log + strspn(log, " \n");
    while (line > log && line[-1] != '\n')
        line--;
    if (*line)
        stop(device->session, "refused the kernel: %s", line);
}

static void *open_device(Session *session, const Runtime *runtime, const Method *method, const Description *description,
                         double *build_seconds)
{
    const Driver *driver = load_driver(session, runtime->library);
    if (runtime->device_index >= driver->device_count)
        stop(session, "the device is gone");
    ClHandle id = driver->devices[runtime->device_index];
    const OpenCl *cl = &driver->cl;
    Device *device = NEW(&session->arena, Device);
    *device = (Device){.session = session, .cl = cl, .in_place = method->in_place && strcmp(runtime->type, "cpu") == 0};
    device->is_timed = method->seconds > 0;
    device->is_profiled = device->is_timed && !device->in_place;
    ClStatus status = 0;
    device->context = cl->CreateContext(NULL, 1, &id, NULL, NULL, &status);
    check_call(session, status, "create a context");
    device->queue =
        cl->CreateCommandQueue(device->context, id, device->is_profiled ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check_call(session, status, "create a queue");

    const double start = now();
    const char *source = method->source;
    device->program = cl->CreateProgramWithSource(device->context, 1, &source, NULL, &status);
    check_call(session, status, "create a program");
    status = cl->BuildProgram(device->program, 1, &id, join_options(session, description), NULL, NULL);
    if (status != 0)
        quote_build_log(device, id);
    check_call(session, status, "build the kernel");
    *build_seconds = now() - start;
    return device;
}

static ClImageDescription describe_image(const Argument *argument)
{
    static const struct {
        const char *name;
        uint32_t type;
    } types[] = {
        {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
        {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
        {"image1d", CL_MEM_OBJECT_IMAGE1D},
        {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
        {"image2d", CL_MEM_OBJECT_IMAGE2D},
        {"", CL_MEM_OBJECT_IMAGE3D},
    };
    int i = 0;
    while (!strstr(argument->parameter->type, types[i].name))
        i++;
    const ocl2c_image *image = &argument->image;
    return (ClImageDescription){.type = types[i].type,
                                .width = (size_t)image->width,
                                .height = (size_t)image->height,
                                .depth = (size_t)image->depth,
                                .array_size = (size_t)image->depth};
}

static Memory create_memory(Device *device, const Argument *argument)
{
    const size_t bytes = argument->array.bytes;
    Memory memory = {0};
    if (device->in_place || argument->is_written)
        memory.host = memcpy(allocate_data(device->session, bytes, PRIVATE_DATA), argument->array.data, bytes);
    const uint64_t flags = CL_MEM_READ_WRITE | (device->in_place ? CL_MEM_USE_HOST_PTR : 0);
    void *host = device->in_place ? memory.host : NULL;
    const bool is_image = argument->parameter->kind == OCL2C_PARAMETER_IMAGE;
    ClImageDescription image = is_image ? describe_image(argument) : (ClImageDescription){0};
    ClStatus status = 0;
    if (!is_image || image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        image.buffer = memory.object = device->cl->CreateBuffer(device->context, flags, bytes, host, &status);
    if (is_image && status == 0) {
        const ClImageFormat format = {(uint32_t)argument->image.order, (uint32_t)argument->image.type};
        memory.backing = image.buffer;
        memory.object = device->cl->CreateImage(device->context, image.buffer ? CL_MEM_READ_WRITE : flags, &format,
                                                &image, image.buffer ? NULL : host, &status);
    }
    check_call(device->session, status,
               arena_format(&device->session->arena, "create '%s'", argument->parameter->name));
    return memory;
}

static ClHandle create_sampler(Device *device, const Argument *argument)
{
    ocl2c_sampler bits = 0;
    memcpy(&bits, argument->array.data, sizeof bits);
    const uint32_t address_mode = CL_ADDRESS_NONE + (bits >> 1 & 7); /* both enumerations have one order */
    ClStatus status = 0;
    ClHandle sampler =
        device->cl->CreateSampler(device->context, bits & OCL2C_NORMALIZED_COORDS, address_mode,
                                  bits & OCL2C_FILTER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    check_call(device->session, status, "create a sampler");
    return sampler;
}

static void set_argument(Device *device, int index)
{
    const Argument *arguments = device->launch->arguments, *argument = &arguments[index];
    const ocl2c_parameter_kind kind = argument->parameter->kind;
    ClHandle handle = kind == OCL2C_PARAMETER_SAMPLER
                          ? create_sampler(device, argument)
                          : device->memory[argument->same_as ? argument->same_as - arguments : index].object;
    const bool is_handle = kind != OCL2C_PARAMETER_VALUE && kind != OCL2C_PARAMETER_LOCAL;
    check_call(device->session,
               device->cl->SetKernelArg(device->kernel, (uint32_t)index,
                                        is_handle ? sizeof handle : argument->array.bytes,
                                        is_handle ? (void *)&handle : argument->array.data),
               arena_format(&device->session->arena, "pass '%s'", argument->parameter->name));
}

static void begin_device(void *state, const Job *job)
{
    Device *device = state;
    const Launch *launch = device->launch = job->launch;
    ClStatus status = 0;
    device->kernel = device->cl->CreateKernel(device->program, launch->kernel->name, &status);
    check_call(device->session, status, "create the kernel");
    device->memory = NEW_ARRAY(&device->session->arena, Memory, launch->argument_count);
    for (int i = 0; i < launch->argument_count; i++)
        if (is_memory(launch->arguments[i].parameter) && launch->arguments[i].array.data)
            device->memory[i] = create_memory(device, &launch->arguments[i]);
    for (int i = 0; i < launch->argument_count; i++)
        set_argument(device, i);
    device->is_first_launch = true;
}

static void enqueue_copy(Device *device, int index, Phase phase, void *host)
{
    const OpenCl *cl = device->cl;
    const Argument *argument = &device->launch->arguments[index];
    Memory *memory = &device->memory[index];
    ClHandle *event = device->is_profiled ? &memory->event : NULL;
    const bool is_upload = phase == PHASE_UPLOAD;
    ClStatus status = 0;
    if (argument->parameter->kind == OCL2C_PARAMETER_IMAGE && !memory->backing) {
        const ClImageDescription image = describe_image(argument);
        const bool has_layers_as_rows = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        const size_t origin[3] = {0}, region[3] = {image.width, has_layers_as_rows ? image.depth : image.height,
                                                   has_layers_as_rows ? 1 : image.depth};
        status = (is_upload ? cl->EnqueueWriteImage : cl->EnqueueReadImage)(device->queue, memory->object, false,
                                                                            origin, region, 0, 0, host, 0, NULL, event);
    } else {
        status = (is_upload ? cl->EnqueueWriteBuffer
                            : cl->EnqueueReadBuffer)(device->queue, memory->backing ? memory->backing : memory->object,
                                                     false, 0, argument->array.bytes, host, 0, NULL, event);
    }
    check_call(device->session, status, is_upload ? "upload" : "download");
}

/* Releases the event, if there is one. */
static double seconds_of(Device *device, ClHandle *event)
{
    if (!*event)
        return 0;
    uint64_t times[2] = {0};
    for (uint32_t i = 0; i < 2; i++)
        check_call(
            device->session,
            device->cl->GetEventProfilingInfo(*event, CL_PROFILING_COMMAND_START + i, sizeof times[i], &times[i], NULL),
            "read a profiling event");
    device->cl->ReleaseEvent(*event);
    *event = NULL;
    return times[1] > times[0] ? 1e-9 * (double)(times[1] - times[0]) : 0;
}

/* Returns the time on the host's clock. What the kernel only writes is uploaded just once, to be well defined. */
static double copy_all(Device *device, Phase phase, double seconds[PHASE_COUNT])
{
    const Launch *launch = device->launch;
    const double start = now();
    for (int i = 0; i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (phase == PHASE_DOWNLOAD && argument->is_written)
            enqueue_copy(device, i, phase, device->memory[i].host);
        if (phase == PHASE_UPLOAD && device->memory[i].object && (argument->is_read || device->is_first_launch))
            enqueue_copy(device, i, phase, argument->array.data);
    }
    check_call(device->session, device->cl->Finish(device->queue), "copy");
    const double elapsed = now() - start;
    for (int i = 0; i < launch->argument_count; i++)
        seconds[phase] += seconds_of(device, &device->memory[i].event);
    return elapsed;
}

static void run_kernel(Device *device, double seconds[PHASE_COUNT])
{
    const ocl2c_range *range = &device->launch->range;
    ClHandle event = NULL;
    const double start = now();
    check_call(device->session,
               device->cl->EnqueueNDRangeKernel(device->queue, device->kernel, range->dimensions, range->offset,
                                                range->global, range->local[0] ? range->local : NULL, 0, NULL,
                                                device->is_profiled ? &event : NULL),
               "launch the kernel");
    check_call(device->session, device->cl->Finish(device->queue), "finish the kernel");
    seconds[PHASE_LAUNCH] = now() - start;
    seconds[PHASE_KERNEL] = event ? seconds_of(device, &event) : seconds[PHASE_LAUNCH];
    seconds[PHASE_TOTAL] += seconds[PHASE_LAUNCH];
}

static void launch_device(void *state, double seconds[PHASE_COUNT])
{
    Device *device = state;
    memset(seconds, 0, PHASE_COUNT * sizeof *seconds);
    if (device->in_place) {
        for (int i = 0; i < device->launch->argument_count; i++)
            restore_input(&device->launch->arguments[i], device->memory[i].host);
        run_kernel(device, seconds);
        return;
    }
    seconds[PHASE_TOTAL] += copy_all(device, PHASE_UPLOAD, seconds);
    run_kernel(device, seconds);
    seconds[PHASE_TOTAL] += copy_all(device, PHASE_DOWNLOAD, seconds);
    device->is_first_launch = false;
}

static void download(Device *device, int index, unsigned char *contents)
{
    enqueue_copy(device, index, PHASE_DOWNLOAD, contents);
    check_call(device->session, device->cl->Finish(device->queue), "download");
}

static void fetch_device(void *state, int index, unsigned char *result)
{
    Device *device = state;
    if (device->in_place)
        download(device, index, result);
    else
        memcpy(result, device->memory[index].host, device->launch->arguments[index].array.bytes);
}

/* Which arguments are results is ocl2c's own finding, and a check must not take it on trust. */
static void confirm_unwritten(Device *device, int index)
{
    const Argument *argument = &device->launch->arguments[index];
    unsigned char *contents = allocate_data(device->session, argument->array.bytes, PRIVATE_DATA);
    download(device, index, contents);
    if (memcmp(contents, argument->array.data, argument->array.bytes) != 0)
        stop(device->session, "the device changed '%s', which ocl2c's kernel never writes", argument->parameter->name);
}

static void end_device(void *state)
{
    Device *device = state;
    for (int i = 0; i < device->launch->argument_count && !device->is_timed; i++)
        if (device->memory[i].object && !device->launch->arguments[i].is_written)
            confirm_unwritten(device, i);
    device->cl->ReleaseKernel(device->kernel);
    for (int i = 0; i < device->launch->argument_count; i++) {
        if (device->memory[i].object)
            device->cl->ReleaseMemObject(device->memory[i].object);
        if (device->memory[i].backing)
            device->cl->ReleaseMemObject(device->memory[i].backing);
    }
}

const Backend device_backend = {open_device, begin_device, launch_device, fetch_device, end_device};
