#include "pixel_format.h"

#include <CL/cl_half.h>
#include <ocl2c/formats.h>

#include <math.h>
#include <string.h>

typedef struct ChannelOrder {
    cl_channel_order code;
    const char *name; /* starts with the letters of its channels, or with a letter that stands for red */
    size_t channels;
} ChannelOrder;

typedef struct ChannelType {
    cl_channel_type code;
    char kind;
    size_t bytes;
    bool is_fraction;
} ChannelType;

#define ORDER_ROW(name, channels) {CL_##name, #name, channels},
#define TYPE_ROW(name, kind, bytes, is_fraction) {CL_##name, kind, bytes, is_fraction},

static const ChannelOrder orders[] = {OCL2C_CHANNEL_ORDERS(ORDER_ROW)};
static const ChannelType types[] = {OCL2C_CHANNEL_TYPES(TYPE_ROW)};

static const ChannelOrder *find_order(cl_channel_order code)
{
    for (size_t i = 0; i < LENGTH_OF(orders); i++)
        if (orders[i].code == code)
            return &orders[i];
    return NULL;
}

static const ChannelType *find_type(cl_channel_type code)
{
    for (size_t i = 0; i < LENGTH_OF(types); i++)
        if (types[i].code == code)
            return &types[i];
    return NULL;
}

/* Whether OpenCL has this pair, of a type that has a number for each channel. */
static bool is_legal_pair(cl_channel_order order, const ChannelType *type)
{
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_RG:
    case CL_RA:
    case CL_Rx:
    case CL_RGx:
    case CL_RGBA: return true;
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR: return type->bytes == 1;
    case CL_INTENSITY:
    case CL_LUMINANCE: return type->is_fraction || type->kind == 'f';
    case CL_DEPTH: return type->code == CL_UNORM_INT16 || type->code == CL_FLOAT;
    case CL_sRGB:
    case CL_sRGBx:
    case CL_sRGBA:
    case CL_sBGRA: return type->code == CL_UNORM_INT8;
    default: return false;
    }
}

static bool is_legal_packed_pair(cl_channel_order order, cl_channel_type type)
{
    if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 || type == CL_UNORM_INT_101010)
        return order == CL_RGB || order == CL_RGBx;
    return type == CL_UNORM_INT_101010_2 && order == CL_RGBA;
}

cl_int check_pixel_format(const cl_image_format *format)
{
    if (!format)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    cl_channel_order order = format->image_channel_order;
    const ChannelType *type = find_type(format->image_channel_data_type);
    if (type ? !is_legal_pair(order, type) : !is_legal_packed_pair(order, format->image_channel_data_type))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    return type && find_order(order) ? CL_SUCCESS : CL_IMAGE_FORMAT_NOT_SUPPORTED;
}

cl_uint list_pixel_formats(cl_image_format *formats, cl_uint room)
{
    cl_uint count = 0;
    for (size_t i = 0; i < LENGTH_OF(orders); i++)
        for (size_t j = 0; j < LENGTH_OF(types); j++) {
            if (!is_legal_pair(orders[i].code, &types[j]))
                continue;
            if (count < room)
                formats[count] = (cl_image_format){orders[i].code, types[j].code};
            count++;
        }
    return count;
}

size_t pixel_bytes(cl_image_format format)
{
    return find_order(format.image_channel_order)->channels * find_type(format.image_channel_data_type)->bytes;
}

typedef union Component {
    cl_float real;
    cl_int integer;
    cl_uint bits;
} Component;

/* The channel is the low bytes of the result. */
static cl_uint encode_channel(const ChannelType *type, Component component)
{
    if (type->kind == 'f')
        return type->bytes == sizeof(cl_half) ? cl_half_from_float(component.real, CL_HALF_RTE) : component.bits;
    bool is_signed = type->kind == 'i';
    double highest = ldexp(1, 8 * (int)type->bytes - is_signed) - 1;
    double lowest = is_signed ? -highest - 1 : 0;
    double value = is_signed ? (double)component.integer : (double)component.bits;
    if (type->is_fraction)
        value = isnan(component.real) ? 0 : roundevenf(component.real * (float)highest);
    return (cl_uint)(cl_long)fmin(fmax(value, lowest), highest);
}

void encode_pixel(cl_image_format format, const void *colour, unsigned char pixel[MAX_PIXEL_BYTES])
{
    static const char letters[] = "RGBA";
    const ChannelOrder *order = find_order(format.image_channel_order);
    const ChannelType *type = find_type(format.image_channel_data_type);
    Component components[4];
    memcpy(components, colour, sizeof components);
    for (size_t i = 0; i < order->channels; i++) {
        const char *letter = strchr(letters, order->name[i]);
        cl_uint channel = encode_channel(type, components[letter ? letter - letters : 0]);
        memcpy(pixel + i * type->bytes, &channel, type->bytes);
    }
}
