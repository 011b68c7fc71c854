/* Calls a module's kernels from MATLAB or Octave, with the documented MEX API alone:
 *
 *     [written arrays...] = name(['kernel',] global_size, arguments... [, 'Option', value]...)
 */
#include "../pool.h"

#include <math.h>
#include <mex.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct ocl2c_mex_class {
    mxClassID id;
    const char *name;
    char kind;
    size_t bytes;
} ocl2c_mex_class;

static const ocl2c_mex_class ocl2c_mex_classes[] = {
    {mxUINT8_CLASS, "uint8", 'u', 1},   {mxINT8_CLASS, "int8", 'i', 1},     {mxUINT16_CLASS, "uint16", 'u', 2},
    {mxINT16_CLASS, "int16", 'i', 2},   {mxUINT32_CLASS, "uint32", 'u', 4}, {mxINT32_CLASS, "int32", 'i', 4},
    {mxUINT64_CLASS, "uint64", 'u', 8}, {mxINT64_CLASS, "int64", 'i', 8},   {mxSINGLE_CLASS, "single", 'f', 4},
    {mxDOUBLE_CLASS, "double", 'f', 8}, {mxUINT16_CLASS, "uint16", 'f', 2},
};

enum { OCL2C_MEX_MESSAGE_BYTES = 2048 };

/* The host unwinds the call, and frees what mxCalloc and mxDuplicateArray gave. */
__attribute__((format(printf, 1, 2))) static _Noreturn void ocl2c_mex_fail(const char *format, ...)
{
    char message[OCL2C_MEX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mexErrMsgIdAndTxt("ocl2c:argument", "%s", message);
    abort();
}

/* Structs are bytes. */
static const ocl2c_mex_class *ocl2c_mex_class_of(const ocl2c_parameter *parameter)
{
    for (size_t i = 0; i < sizeof ocl2c_mex_classes / sizeof *ocl2c_mex_classes; i++)
        if (ocl2c_mex_classes[i].kind == parameter->element_kind &&
            ocl2c_mex_classes[i].bytes == parameter->element_bytes)
            return &ocl2c_mex_classes[i];
    return &ocl2c_mex_classes[0];
}

static void ocl2c_mex_require_numbers(const mxArray *array, const char *name)
{
    if (!mxIsNumeric(array) && !mxIsLogical(array))
        ocl2c_mex_fail("'%s' is of class %s, but must be numeric", name, mxGetClassName(array));
    if (mxIsSparse(array))
        ocl2c_mex_fail("'%s' is sparse; pass full(%s)", name, name);
    if (mxIsComplex(array))
        ocl2c_mex_fail("'%s' is complex; pass its real and imaginary parts as a real array", name);
}

/* long double holds every 64-bit integer. */
static long double ocl2c_mex_number(const mxArray *array, size_t index)
{
    const void *data = mxGetData(array);
    switch (mxGetClassID(array)) {
    case mxDOUBLE_CLASS: return ((const double *)data)[index];
    case mxSINGLE_CLASS: return ((const float *)data)[index];
    case mxINT8_CLASS: return ((const int8_t *)data)[index];
    case mxINT16_CLASS: return ((const int16_t *)data)[index];
    case mxINT32_CLASS: return ((const int32_t *)data)[index];
    case mxINT64_CLASS: return ((const int64_t *)data)[index];
    case mxUINT16_CLASS: return ((const uint16_t *)data)[index];
    case mxUINT32_CLASS: return ((const uint32_t *)data)[index];
    case mxUINT64_CLASS: return ((const uint64_t *)data)[index];
    default: return ((const uint8_t *)data)[index];
    }
}

static uint64_t ocl2c_mex_integer(long double number, bool is_signed, int bits, const char *name)
{
    long double end = ldexpl(1, bits - is_signed), least = is_signed ? -end : 0;
    if (!(number >= least && number < end && number == truncl(number)))
        ocl2c_mex_fail("'%s' is %.19Lg, but must be a whole number from %.0Lf to %.0Lf", name, number, least, end - 1);
    return is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;
}

/* Returns how many there are. */
static unsigned ocl2c_mex_sizes(const mxArray *array, const char *name, size_t least, size_t most, size_t *sizes)
{
    ocl2c_mex_require_numbers(array, name);
    size_t count = mxGetNumberOfElements(array);
    if (count < least || count > most)
        ocl2c_mex_fail("'%s' has %zu elements, but must have %s%zu", name, count, least < most ? "1 to " : "", most);
    for (size_t i = 0; i < count; i++)
        sizes[i] = ocl2c_mex_integer(ocl2c_mex_number(array, i), false, 64, name);
    return (unsigned)count;
}

static void ocl2c_mex_convert(const ocl2c_parameter *parameter, long double number, void *component)
{
    if (parameter->element_kind != 'f' || parameter->element_bytes == 2) { /* a half comes as its bits */
        uint64_t bits = ocl2c_mex_integer(number, parameter->element_kind == 'i', 8 * (int)parameter->element_bytes,
                                          parameter->name);
        memcpy(component, &bits, parameter->element_bytes);
    } else if (parameter->element_bytes == sizeof(double)) {
        *(double *)component = (double)number;
    } else {
        *(float *)component = (float)number;
        if (isinf(*(float *)component) && !isinf(number))
            ocl2c_mex_fail("'%s' is %Lg, which is too large for a float", parameter->name, number);
    }
}

static ocl2c_argument ocl2c_mex_value(const ocl2c_parameter *parameter, const mxArray *array)
{
    size_t count = mxGetNumberOfElements(array);
    if (parameter->element_kind == 'V') {
        if (!mxIsUint8(array) || count != parameter->bytes)
            ocl2c_mex_fail("'%s' is a %s; pass its %zu bytes as uint8, with typecast", parameter->name, parameter->type,
                           parameter->bytes);
        return (ocl2c_argument){mxGetData(array), count};
    }
    size_t room = parameter->bytes / parameter->element_bytes;
    size_t components = room == 4 && strchr(parameter->type, '3') ? 3 : room;
    if (count != components)
        ocl2c_mex_fail("'%s' has %zu elements, but a %s has %zu", parameter->name, count, parameter->type, components);
    char *value = mxCalloc(room, parameter->element_bytes);
    for (size_t i = 0; i < count; i++)
        ocl2c_mex_convert(parameter, ocl2c_mex_number(array, i), value + i * parameter->element_bytes);
    return (ocl2c_argument){value, parameter->bytes};
}

static void ocl2c_mex_check_buffer(const ocl2c_parameter *parameter, const mxArray *array)
{
    const ocl2c_mex_class *wanted = ocl2c_mex_class_of(parameter);
    const char *name = parameter->name;
    size_t bytes = mxGetNumberOfElements(array) * mxGetElementSize(array);
    bool is_mask = mxIsLogical(array) && parameter->element_bytes == 1 && !parameter->is_written;
    if (bytes == 0 || parameter->bytes == 0)
        return;
    if (mxGetClassID(array) != wanted->id && !is_mask) {
        if (parameter->element_kind == 'V' || (parameter->element_kind == 'f' && parameter->element_bytes == 2))
            ocl2c_mex_fail("'%s' is %s, but the kernel takes %s*; pass its bits as %s, with typecast", name,
                           mxGetClassName(array), parameter->type, wanted->name);
        ocl2c_mex_fail("'%s' is %s, but the kernel takes %s*; pass %s(%s)", name, mxGetClassName(array),
                       parameter->type, wanted->name, name);
    }
    if (bytes % parameter->bytes != 0)
        ocl2c_mex_fail("'%s' has %zu elements, but the kernel takes %s*, which needs a multiple of %zu", name,
                       bytes / wanted->bytes, parameter->type, parameter->bytes / wanted->bytes);
}

static bool ocl2c_mex_is_output(const ocl2c_parameter *parameter)
{
    return parameter->kind == OCL2C_PARAMETER_BUFFER && parameter->is_written;
}

/* Variables share their data until one changes, so the kernel writes to a copy, which `*output` gets. */
static ocl2c_argument ocl2c_mex_argument(const ocl2c_parameter *parameter, const mxArray *array, mxArray **output)
{
    ocl2c_mex_require_numbers(array, parameter->name);
    if (parameter->kind == OCL2C_PARAMETER_VALUE)
        return ocl2c_mex_value(parameter, array);
    ocl2c_argument argument = {NULL, 0};
    if (parameter->kind == OCL2C_PARAMETER_LOCAL) {
        ocl2c_mex_sizes(array, parameter->name, 1, 1, &argument.bytes);
        return argument;
    }
    ocl2c_mex_check_buffer(parameter, array);
    if (ocl2c_mex_is_output(parameter))
        array = *output = mxDuplicateArray(array);
    argument.bytes = mxGetNumberOfElements(array) * mxGetElementSize(array);
    argument.data = argument.bytes ? mxGetData(array) : NULL;
    return argument;
}

static void ocl2c_mex_option(ocl2c_range *range, const char *name, const mxArray *value)
{
    if (strcmp(name, "Threads") == 0) {
        size_t threads;
        ocl2c_mex_sizes(value, name, 1, 1, &threads);
        range->threads = (int)ocl2c_mex_integer(threads, false, 31, name);
    } else if (strcmp(name, "LocalSize") == 0) {
        ocl2c_mex_sizes(value, name, range->dimensions, range->dimensions, range->local);
    } else if (strcmp(name, "Offset") == 0) {
        ocl2c_mex_sizes(value, name, range->dimensions, range->dimensions, range->offset);
    } else {
        ocl2c_mex_fail("'%s' is no option; there are 'Threads', 'LocalSize' and 'Offset'", name);
    }
}

static void ocl2c_mex_append(char *text, const char *before, const char *word)
{
    size_t used = strlen(text);
    snprintf(text + used, OCL2C_MEX_MESSAGE_BYTES - used, "%s%s", before, word);
}

static _Noreturn void ocl2c_mex_usage(const ocl2c_module *module, const char *problem)
{
    char text[OCL2C_MEX_MESSAGE_BYTES] = "";
    for (size_t k = 0; k < module->kernel_count; k++) {
        const ocl2c_kernel *kernel = module->kernels[k];
        ocl2c_mex_append(text, "\n  ", "[");
        for (size_t i = 0, written = 0; i < kernel->parameter_count; i++)
            if (ocl2c_mex_is_output(&kernel->parameters[i]))
                ocl2c_mex_append(text, written++ ? ", " : "", kernel->parameters[i].name);
        ocl2c_mex_append(text, "] = ", mexFunctionName());
        if (module->kernel_count > 1)
            ocl2c_mex_append(text, "('", kernel->name);
        ocl2c_mex_append(text, module->kernel_count > 1 ? "', " : "(", "global_size");
        for (size_t i = 0; i < kernel->parameter_count; i++)
            ocl2c_mex_append(text, ", ", kernel->parameters[i].name);
        ocl2c_mex_append(text, "", ")");
    }
    ocl2c_mex_fail("%s; call it as%s", problem, text);
}

static const ocl2c_kernel *ocl2c_mex_kernel(const ocl2c_module *module, const mxArray *name)
{
    if (!name && module->kernel_count == 1)
        return module->kernels[0];
    for (size_t k = 0; name && k < module->kernel_count; k++)
        if (strcmp(module->kernels[k]->name, mxArrayToString(name)) == 0)
            return module->kernels[k];
    ocl2c_mex_usage(module, "the first argument must name a kernel");
}

static ocl2c_range ocl2c_mex_range(const ocl2c_module *module, const ocl2c_kernel *kernel, size_t count,
                                   const mxArray **inputs)
{
    size_t positional = 0;
    while (positional < count && !mxIsChar(inputs[positional]))
        positional++;
    if (positional != 1 + kernel->parameter_count)
        ocl2c_mex_usage(module, positional <= kernel->parameter_count ? "too few arguments" : "too many arguments");
    ocl2c_range range = ocl2c_range_1d(1);
    range.dimensions = ocl2c_mex_sizes(inputs[0], "global_size", 1, 3, range.global);
    for (size_t i = positional; i < count; i += 2) {
        if (i + 1 == count || !mxIsChar(inputs[i]))
            ocl2c_mex_fail("options come in pairs, such as 'Threads', 4");
        ocl2c_mex_option(&range, mxArrayToString(inputs[i]), inputs[i + 1]);
    }
    return range;
}

OCL2C_API void ocl2c_mex_call(const ocl2c_module *module, int output_count, mxArray **outputs, int input_count,
                              const mxArray **inputs)
{
    bool is_named = input_count > 0 && mxIsChar(inputs[0]);
    const ocl2c_kernel *kernel = ocl2c_mex_kernel(module, is_named ? inputs[0] : NULL);
    inputs += is_named;
    ocl2c_range range = ocl2c_mex_range(module, kernel, (size_t)(input_count - is_named), inputs);

    ocl2c_argument *arguments = mxCalloc(kernel->parameter_count + 1, sizeof *arguments);
    mxArray **written = mxCalloc(kernel->parameter_count + 1, sizeof *written);
    int written_count = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        arguments[i] = ocl2c_mex_argument(&kernel->parameters[i], inputs[1 + i], &written[written_count]);
        written_count += ocl2c_mex_is_output(&kernel->parameters[i]);
    }
    if (output_count > written_count)
        ocl2c_mex_usage(module, "too many outputs");

#ifdef _OPENMP
    mexAtExit(ocl2c_end_pools); /* `clear` may unload OpenMP's library too */
#endif
    if (ocl2c_launch(kernel, &range, arguments) != OCL2C_SUCCESS)
        mexErrMsgIdAndTxt("ocl2c:launch", "%s", ocl2c_last_error());
    for (int i = 0; i < written_count && (i < output_count || i == 0); i++)
        outputs[i] = written[i];
}
