/* write_imagef, write_imagei and write_imageui. A write outside the image does nothing. */
#include "for_float.h"
#include "half.h"
#include "image.h"

static uint4 from_rgba(const Image *image, uint4 colour)
{
    int order = image->order;
    if (order == CLK_BGRA)
        return colour.zyxw;
    if ((order == CLK_ARGB) | (order == CLK_A))
        return colour.wxyz;
    return order == CLK_RA ? colour.xwzy : colour;
}

/* The pixel's bytes, in as many words as it needs. */
static uint4 pack(const Image *image, uint4 channels)
{
    channels &= unsigned_limit(image);
    if (channel_bytes(image->type) == 1)
        channels.x |= channels.y << 8 | channels.z << 16 | channels.w << 24;
    else if (channel_bytes(image->type) == 2)
        channels.xy = channels.xz | channels.yw << 16;
    return channels;
}

static void store(const Image *image, int3 at, uint4 colour)
{
    if (any(as_uint3(at) >= as_uint3(extents(image))))
        return;
    uint4 packed = pack(image, from_rgba(image, colour));
    global void *row = row_at(image, at);
    uint size = pixel_bytes(image);
    if (size == 16)
        vstore4(packed, at.x, (global uint *)row);
    else if (size == 8)
        vstore2(packed.xy, at.x, (global uint *)row);
    else if (size == 4)
        ((global uint *)row)[at.x] = packed.x;
    else if (size == 2)
        ((global ushort *)row)[at.x] = packed.x;
    else
        ((global uchar *)row)[at.x] = packed.x;
}

static uint to_half(float x)
{
    return narrow_to_half(x, rint(in_half_units(x)));
}

HELPER uint4 encode(const Image *image, float4 colour)
{
    if (image->type == CLK_FLOAT)
        return as_uint4(colour);
    if (image->type == CLK_HALF_FLOAT)
        return (uint4)(to_half(colour.x), to_half(colour.y), to_half(colour.z), to_half(colour.w));
    /* The specification saturates after scaling, so a signed channel can reach one step below -1. */
    float limit = is_snorm(image->type) ? unsigned_limit(image) >> 1 : unsigned_limit(image);
    float least = is_snorm(image->type) ? -limit - 1 : 0;
    float4 scaled = colour == colour ? colour * limit : 0;
    return as_uint4(convert_int4(rint(min(max(scaled, least), limit))));
}

HELPER uint4 encode(const Image *image, int4 colour)
{
    int limit = unsigned_limit(image) >> 1;
    return as_uint4(min(max(colour, ~limit), limit));
}

HELPER uint4 encode(const Image *image, uint4 colour)
{
    return min(colour, unsigned_limit(image));
}

#define WRITE(name, coordinate, colour_type, ...) \
    OVERLOAD void builtin_##name(const Image *image, coordinate at, colour_type colour) \
    { \
        store(image, (int3)(__VA_ARGS__), encode(image, colour)); \
    }

#define WRITES(kind, coordinate, ...) \
    WRITE(write_imagef_##kind, coordinate, float4, __VA_ARGS__) \
    WRITE(write_imagei_##kind, coordinate, int4, __VA_ARGS__) \
    WRITE(write_imageui_##kind, coordinate, uint4, __VA_ARGS__)

WRITES(1d, int, at, 0, 0)
WRITES(1d_buffer, int, at, 0, 0)
WRITES(1d_array, int2, at.x, 0, at.y)
WRITES(2d, int2, at, 0)
WRITES(2d_array, int4, at.xyz)
WRITES(3d, int4, at.xyz)
