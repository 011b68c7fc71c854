/* Builds, compiles and links programs. Each runs the front end alone, and is over when its call returns. */
#include "context.h"
#include "device.h"
#include "program.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

/* The three calls name the same faults differently. */
typedef struct ErrorCodes {
    cl_int bad_options, failure, no_tool;
} ErrorCodes;

static const ErrorCodes build_codes = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILER_NOT_AVAILABLE};
static const ErrorCodes compile_codes = {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE,
                                         CL_COMPILER_NOT_AVAILABLE};
static const ErrorCodes link_codes = {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, CL_LINKER_NOT_AVAILABLE};

typedef struct Build {
    const ErrorCodes *codes;
    HostForm form;
    const char *given_options;
    HostOptions options;
    HostSource source;
    const HostProgram *const *parts; /* to link, in place of the source */
    size_t part_count;
    BuildCallback notify;
    void *user_data;
} Build;

static cl_int error_code(HostStatus status, const ErrorCodes *codes)
{
    switch (status) {
    case HOST_SUCCESS: return CL_SUCCESS;
    case HOST_BAD_OPTIONS: return codes->bad_options;
    case HOST_BAD_BINARY: return codes == &build_codes ? CL_INVALID_BINARY : codes->failure;
    case HOST_NO_TOOL: return codes->no_tool;
    case HOST_OUT_OF_MEMORY: return CL_OUT_OF_HOST_MEMORY;
    default: return codes->failure;
    }
}

/* Drops the last build, unless something still uses it. */
static cl_int begin_build(cl_program program, const char *options)
{
    char *copy = strdup(options ? options : "");
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    lock_driver();
    if (program->pins || program->status == CL_BUILD_IN_PROGRESS) {
        unlock_driver();
        free(copy);
        return CL_INVALID_OPERATION;
    }
    HostProgram *old = program->built;
    free(program->options);
    free(program->log);
    program->built = NULL;
    program->options = copy;
    program->log = NULL;
    program->status = CL_BUILD_IN_PROGRESS;
    unlock_driver();
    host_free_program(old);
    return CL_SUCCESS;
}

static void end_build(cl_program program, HostProgram *built, const HostResult *result)
{
    extend_log(program, result->log);
    lock_driver();
    program->built = built;
    program->status = built ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    unlock_driver();
    print_cache_warning(result->cache_warning);
    if (result->status != HOST_SUCCESS)
        print_if_invited(result->log);
    if (result->status == HOST_NO_TOOL)
        notify_context(context_of(program), result->log);
}

static HostResult run_front_end(const Build *build, HostProgram **built)
{
    const Settings *given = settings();
    if (given->reading.status != HOST_SUCCESS)
        return (HostResult){given->reading.status, strdup("OCL2C_OPTIONS cannot be split into words\n"), NULL};
    if (build->parts)
        return host_link(&given->host, build->parts, build->part_count, build->options, build->form, built);
    return host_build(&given->host, &build->source, build->options, build->form, built);
}

static cl_int run_build(cl_program program, const Build *build)
{
    cl_int error = begin_build(program, build->given_options);
    if (error)
        return error;
    HostProgram *built = NULL;
    HostResult result = run_front_end(build, &built);
    end_build(program, built, &result);
    error = error_code(result.status, build->codes);
    host_free_result(&result);
    if (build->notify)
        build->notify(program, build->user_data);
    return error;
}

static cl_int check_build(const Build *build, cl_uint device_count, const cl_device_id *devices)
{
    return !build->notify && build->user_data ? CL_INVALID_VALUE : check_devices(device_count, devices);
}

static HostBytes source_of(cl_program program)
{
    return (HostBytes){program->source, program->source_bytes};
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      BuildCallback pfn_notify, void *user_data)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    const HostProgram *binary = program->binary;
    Build build = {.codes = &build_codes,
                   .form = HOST_EXECUTABLE,
                   .given_options = options,
                   .options.text = options,
                   .source.text = source_of(program),
                   .parts = binary ? &binary : NULL,
                   .part_count = 1,
                   .notify = pfn_notify,
                   .user_data = user_data};
    cl_int error = check_build(&build, num_devices, device_list);
    if (error)
        return error;
    return program->source || binary ? run_build(program, &build) : CL_INVALID_OPERATION;
}

static cl_int gather_headers(HostFile *files, cl_uint count, const cl_program *headers, const char **names)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(headers[i], KIND_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!names[i])
            return CL_INVALID_VALUE;
        if (!headers[i]->source)
            return CL_INVALID_OPERATION;
        files[i] = (HostFile){names[i], source_of(headers[i])};
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                        cl_uint num_input_headers, const cl_program *input_headers, const char **header_include_names,
                        BuildCallback pfn_notify, void *user_data)
{
    if (!is_a(program, KIND_PROGRAM))
        return CL_INVALID_PROGRAM;
    Build build = {.codes = &compile_codes,
                   .form = HOST_OBJECT,
                   .given_options = options,
                   .options.text = options,
                   .source = {.text = source_of(program), .header_count = num_input_headers},
                   .notify = pfn_notify,
                   .user_data = user_data};
    cl_int error = check_build(&build, num_devices, device_list);
    if (error)
        return error;
    if (!num_input_headers != !input_headers || !num_input_headers != !header_include_names)
        return CL_INVALID_VALUE;
    if (!program->source)
        return CL_INVALID_OPERATION;
    HostFile *files = calloc((size_t)num_input_headers + 1, sizeof *files);
    if (!files)
        return CL_OUT_OF_HOST_MEMORY;
    build.source.headers = files;
    error = gather_headers(files, num_input_headers, input_headers, header_include_names);
    if (!error)
        error = run_build(program, &build);
    free(files);
    return error;
}

/* Takes out of `words` the two options that only say what a link makes. Returns false if they contradict. */
static bool take_form(char **words, HostForm *form)
{
    bool is_library = false, enables_options = false;
    char **kept = words;
    for (; *words; words++)
        if (strcmp(*words, "-create-library") == 0)
            is_library = true;
        else if (strcmp(*words, "-enable-link-options") == 0)
            enables_options = true;
        else
            *kept++ = *words;
    *kept = NULL;
    *form = is_library ? HOST_LIBRARY : HOST_EXECUTABLE;
    return is_library || !enables_options;
}

/* A failure to link still gives a program, for its log. */
static cl_int link_parts(cl_context context, Build *build, cl_program *program)
{
    char **words = NULL;
    HostResult split = host_split_words(build->given_options ? build->given_options : "", &words);
    cl_int error = error_code(split.status, &link_codes);
    host_free_result(&split);
    if (!error && !take_form(words, &build->form))
        error = CL_INVALID_LINKER_OPTIONS;
    build->options.items = (const char *const *)words;
    if (!error)
        error = (*program = new_program(context)) ? run_build(*program, build) : CL_OUT_OF_HOST_MEMORY;
    free(words);
    if (error && error != CL_LINK_PROGRAM_FAILURE && !build->notify) {
        release(*program);
        *program = NULL;
    }
    return error;
}

static cl_int link_programs(cl_context context, Build *build, const cl_program *inputs, cl_program *program)
{
    const HostProgram **parts = calloc(build->part_count, sizeof *parts);
    if (!parts)
        return CL_OUT_OF_HOST_MEMORY;
    size_t pinned = 0;
    while (pinned < build->part_count && (parts[pinned] = pin_linkable(inputs[pinned])))
        pinned++;
    build->parts = parts;
    cl_int error = pinned == build->part_count ? link_parts(context, build, program) : CL_INVALID_OPERATION;
    while (pinned--)
        unpin_program(inputs[pinned]);
    free(parts);
    return error;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                         cl_uint num_input_programs, const cl_program *input_programs, BuildCallback pfn_notify,
                         void *user_data, cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    Build build = {.codes = &link_codes,
                   .given_options = options,
                   .part_count = num_input_programs,
                   .notify = pfn_notify,
                   .user_data = user_data};
    cl_int error =
        num_input_programs && input_programs ? check_build(&build, num_devices, device_list) : CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_input_programs && !error; i++)
        if (!is_a(input_programs[i], KIND_PROGRAM))
            error = CL_INVALID_PROGRAM;
    cl_program program = NULL;
    if (!error)
        error = link_programs(context, &build, input_programs, &program);
    if (errcode_ret)
        *errcode_ret = error;
    return program;
}
