/* Checks a launch's arguments, and finds whether their memory overlaps. */
#include "runtime.h"

#include <ocl2c/formats.h>

#include <string.h>

/* Zero for an unknown order. */
static size_t ocl2c_channel_count(int32_t order)
{
#define OCL2C_IF_ORDER(name, channels) order == OCL2C_##name ? (channels):
    return OCL2C_CHANNEL_ORDERS(OCL2C_IF_ORDER) 0;
}

/* Zero for an unknown type. */
static size_t ocl2c_channel_bytes(int32_t type)
{
#define OCL2C_IF_TYPE(name, kind, bytes, is_fraction) type == OCL2C_##name ? (bytes):
    return OCL2C_CHANNEL_TYPES(OCL2C_IF_TYPE) 0;
}

static size_t ocl2c_row_bytes(const ocl2c_image *image)
{
    return (size_t)image->width * ocl2c_channel_count(image->order) * ocl2c_channel_bytes(image->type);
}

OCL2C_API ocl2c_image ocl2c_image_with_pitches(const ocl2c_image *image)
{
    ocl2c_image filled = *image;
    if (!filled.row_pitch)
        filled.row_pitch = ocl2c_row_bytes(image);
    if (!filled.slice_pitch)
        filled.slice_pitch = filled.row_pitch * (size_t)filled.height;
    return filled;
}

/* From the first pixel to the end of the last row. */
static size_t ocl2c_slice_bytes(const ocl2c_image *filled)
{
    return filled->row_pitch * (size_t)(filled->height - 1) + ocl2c_row_bytes(filled);
}

static const char *ocl2c_image_fault(const ocl2c_image *image, const char *type)
{
    if (!image->pixels)
        return "has no pixels; set `pixels`";
    if (image->width < 1 || image->height < 1 || image->depth < 1)
        return "has a width, height or depth below 1; an extent that the image lacks is 1";
    if (image->height > 1 && strstr(type, "1d"))
        return "needs a height of 1; an image array counts its layers in `depth`";
    if (image->depth > 1 && !strstr(type, "3d") && !strstr(type, "array"))
        return "needs a depth of 1";
    if (!ocl2c_channel_count(image->order))
        return "has an unknown channel order; use an ocl2c_channel_order, such as OCL2C_RGBA";
    if (!ocl2c_channel_bytes(image->type))
        return "has an unknown channel type; use an ocl2c_channel_type, such as OCL2C_FLOAT";
    ocl2c_image filled = ocl2c_image_with_pitches(image);
    if (filled.row_pitch > PTRDIFF_MAX / (size_t)filled.height ||
        filled.slice_pitch > PTRDIFF_MAX / (size_t)filled.depth)
        return "is larger than any memory; is a pitch negative?";
    if (filled.row_pitch < ocl2c_row_bytes(image))
        return "has a row pitch shorter than a row; give it in bytes, or 0 for packed rows";
    if (filled.slice_pitch < ocl2c_slice_bytes(&filled))
        return "has a slice pitch shorter than a slice; give it in bytes, or 0 for packed slices";
    return NULL;
}

static const char *ocl2c_sampler_fault(ocl2c_sampler sampler)
{
    ocl2c_sampler filter = sampler & (OCL2C_FILTER_NEAREST | OCL2C_FILTER_LINEAR);
    ocl2c_sampler address = sampler & ~(filter | OCL2C_NORMALIZED_COORDS);
    if (address > OCL2C_ADDRESS_MIRRORED_REPEAT || filter > OCL2C_FILTER_LINEAR)
        return "is no sampler; join one address mode, one filter and optionally OCL2C_NORMALIZED_COORDS with |";
    return NULL;
}

/* What is wrong with an argument, or NULL. */
static const char *ocl2c_argument_fault(const ocl2c_job *job, size_t index)
{
    const ocl2c_parameter *parameter = &job->kernel->parameters[index];
    const ocl2c_argument *argument = &job->arguments[index];
    if (parameter->kind == OCL2C_PARAMETER_BUFFER) {
        bool lacks_size = argument->data && argument->bytes == OCL2C_UNKNOWN_BYTES;
        return lacks_size && (job->kernel->flags & OCL2C_KERNEL_CHECKED) ? "needs its size in a checked kernel" : NULL;
    }
    if (parameter->kind == OCL2C_PARAMETER_LOCAL)
        return argument->bytes ? NULL : "is local memory of 0 bytes; pass the bytes that one work-group needs";
    if (!argument->data)
        return "is a null pointer; pass the address of its value";
    if (parameter->kind == OCL2C_PARAMETER_IMAGE)
        return ocl2c_image_fault(argument->data, parameter->type);
    if (parameter->kind == OCL2C_PARAMETER_SAMPLER)
        return ocl2c_sampler_fault(*(const ocl2c_sampler *)argument->data);
    return argument->bytes == parameter->bytes ? NULL : "is not the size of that type";
}

OCL2C_API ocl2c_status ocl2c_check_arguments(const ocl2c_job *job)
{
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const char *fault = ocl2c_argument_fault(job, i);
        if (fault)
            return ocl2c_fail(job, OCL2C_INVALID_ARGUMENT, "argument '%s' (%s) %s", job->kernel->parameters[i].name,
                              job->kernel->parameters[i].type, fault);
    }
    return OCL2C_SUCCESS;
}

typedef struct ocl2c_span {
    uintptr_t start, end;
} ocl2c_span;

/* The caller's memory that the kernel may reach through an argument. */
static ocl2c_span ocl2c_argument_span(const ocl2c_parameter *parameter, const ocl2c_argument *argument)
{
    if (parameter->kind == OCL2C_PARAMETER_IMAGE) {
        ocl2c_image image = ocl2c_image_with_pitches(argument->data);
        size_t bytes = image.slice_pitch * (size_t)(image.depth - 1) + ocl2c_slice_bytes(&image);
        return (ocl2c_span){(uintptr_t)image.pixels, (uintptr_t)image.pixels + bytes};
    }
    if (parameter->kind != OCL2C_PARAMETER_BUFFER || !argument->data || !argument->bytes)
        return (ocl2c_span){0, 0};
    if (argument->bytes == OCL2C_UNKNOWN_BYTES)
        return (ocl2c_span){0, UINTPTR_MAX};
    return (ocl2c_span){(uintptr_t)argument->data, (uintptr_t)argument->data + argument->bytes};
}

OCL2C_API bool ocl2c_arguments_are_disjoint(const ocl2c_kernel *kernel, const ocl2c_argument *arguments)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (!kernel->parameters[i].is_written)
            continue;
        ocl2c_span written = ocl2c_argument_span(&kernel->parameters[i], &arguments[i]);
        for (size_t j = 0; j < kernel->parameter_count; j++) {
            ocl2c_span other = ocl2c_argument_span(&kernel->parameters[j], &arguments[j]);
            if (j != i && written.start < other.end && other.start < written.end)
                return false;
        }
    }
    return true;
}
