/* read_imagef, read_imagei and read_imageui. Every kind of image is read as a 3D one with fewer sampled axes. */
#include "for_float.h"
#include "half.h"
#include "image.h"

#define ADDRESS_MODE(sampler) ((sampler) & 0xe)
#define NO_SAMPLER (CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

/* A pixel's channels in their stored order, each without its sign. Channels that it lacks hold anything. */
static uint4 load_channels(const Image *image, int3 at)
{
    global void *row = row_at(image, at);
    uint size = pixel_bytes(image);
    uint4 loaded = 0;
    if (size == 16)
        loaded = vload4(at.x, (global uint *)row);
    else if (size == 8)
        loaded.xy = vload2(at.x, (global uint *)row);
    else if (size == 4)
        loaded.x = ((global uint *)row)[at.x];
    else if (size == 2)
        loaded.x = ((global ushort *)row)[at.x];
    else
        loaded.x = ((global uchar *)row)[at.x];

    if (channel_bytes(image->type) == 1)
        loaded = (loaded.xxxx >> (uint4)(0, 8, 16, 24)) & 0xffu;
    else if (channel_bytes(image->type) == 2)
        loaded = (loaded.xxyy >> (uint4)(0, 16, 0, 16)) & 0xffffu;
    return loaded;
}

/* The same for any position. The border is all zeros until to_rgba() gives it an alpha. */
static uint4 fetch(const Image *image, uint sampler, int3 at)
{
    int3 inside = min(max(at, 0), extents(image) - 1);
    uint4 channels = load_channels(image, inside);
    if (ADDRESS_MODE(sampler) == CLK_ADDRESS_CLAMP)
        channels &= ((at.x == inside.x) & (at.y == inside.y) & (at.z == inside.z)) ? UINT_MAX : 0;
    return channels;
}

static int4 with_sign(const Image *image, uint4 channels)
{
    uint unused = 32 - 8 * channel_bytes(image->type);
    return as_int4(channels << unused) >> unused;
}

static float4 to_float(const Image *image, uint4 channels)
{
    if (image->type == CLK_FLOAT)
        return as_float4(channels);
    if (image->type == CLK_HALF_FLOAT)
        return (float4)(widen_half(channels.x), widen_half(channels.y), widen_half(channels.z), widen_half(channels.w));
    if (is_snorm(image->type))
        return max(convert_float4(with_sign(image, channels)) * (1.0f / (unsigned_limit(image) >> 1)), -1.0f);
    return convert_float4(as_int4(channels)) * (1.0f / unsigned_limit(image));
}

static uint4 to_rgba(const Image *image, uint4 stored, uint one)
{
    int order = image->order;
    if (order == CLK_RGBA)
        return stored;
    if (order == CLK_R)
        return (uint4)(stored.x, 0, 0, one);
    if (order == CLK_RG)
        return (uint4)(stored.xy, 0, one);
    if (order == CLK_BGRA)
        return stored.zyxw;
    if (order == CLK_ARGB)
        return stored.yzwx;
    if (order == CLK_A)
        return (uint4)(0, 0, 0, stored.x);
    if (order == CLK_RA)
        return (uint4)(stored.x, 0, 0, stored.y);
    return (uint4)(stored.xxx, order == CLK_INTENSITY ? stored.x : one);
}

/* `sampled` on the first `axes` axes, and `otherwise` on the rest. */
static int3 on_axes(int axes, int3 sampled, int3 otherwise)
{
    return (int3)(sampled.x, axes > 1 ? sampled.y : otherwise.y, axes > 2 ? sampled.z : otherwise.z);
}

/* The coordinates in pixels. Both repeating modes fold them into the image. */
static float3 unnormalise(const Image *image, uint sampler, float3 at)
{
    if (ADDRESS_MODE(sampler) == CLK_ADDRESS_REPEAT)
        at -= floor(at);
    else if (ADDRESS_MODE(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        at = fabs(at - 2 * rint(0.5f * at));
    if (sampler & CLK_NORMALIZED_COORDS_TRUE)
        at *= convert_float3(extents(image));
    return at;
}

/* Limited first, so that neither this nor a step to the next pixel overflows. */
static int3 to_position(float3 whole)
{
    return convert_int3(fmin(fmax(whole, -2.0f), 0x1.fffffep30f));
}

/* For a position at most one pixel outside the image. */
static int3 wrap(const Image *image, uint sampler, int3 at)
{
    if (ADDRESS_MODE(sampler) == CLK_ADDRESS_REPEAT)
        at = at < 0 ? extents(image) - 1 : at < extents(image) ? at : 0;
    return at;
}

HELPER uint4 nearest(const Image *image, uint sampler, int axes, int3 at, int layer)
{
    return fetch(image, sampler, on_axes(axes, at, (int3)(0, 0, layer)));
}

HELPER uint4 nearest(const Image *image, uint sampler, int axes, float3 at, int layer)
{
    int3 position = to_position(floor(unnormalise(image, sampler, at)));
    return nearest(image, sampler, axes, wrap(image, sampler, position), layer);
}

HELPER float4 filtered(const Image *image, uint sampler, int axes, int3 at, int layer)
{
    return to_float(image, nearest(image, sampler, axes, at, layer));
}

/* The nearest pixel is a box with one corner, so that the code which fetches appears once. */
HELPER float4 filtered(const Image *image, uint sampler, int axes, float3 at, int layer)
{
    bool linear = sampler & CLK_FILTER_LINEAR;
    at = unnormalise(image, sampler, at) - (linear ? 0.5f : 0.0f);
    int3 first = to_position(floor(at));
    float3 beyond = linear ? at - floor(at) : (float3)0;
    float4 sum = -0.0f;
    for (int corner = 0; corner < (linear ? 1 << axes : 1); corner++) {
        int3 step = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        float3 shares = step != 0 ? beyond : 1 - beyond;
        float weight = shares.x * (axes > 1 ? shares.y : 1) * (axes > 2 ? shares.z : 1);
        sum = mad(filtered(image, sampler, axes, wrap(image, sampler, first + step), layer), weight, sum);
    }
    return sum;
}

HELPER int layer_at(const Image *image, int layer)
{
    return min(max(layer, 0), image->depth - 1);
}

HELPER int layer_at(const Image *image, float layer)
{
    return layer_at(image, to_position((float3)rint(layer)).x);
}

#define SAMPLED(kind, coordinate, axes, position, layer) \
    OVERLOAD float4 builtin_read_imagef_##kind(const Image *image, uint sampler, coordinate at) \
    { \
        float4 stored = filtered(image, sampler, axes, position, layer); \
        return as_float4(to_rgba(image, as_uint4(stored), as_uint(1.0f))); \
    } \
    OVERLOAD int4 builtin_read_imagei_##kind(const Image *image, uint sampler, coordinate at) \
    { \
        int4 stored = with_sign(image, nearest(image, sampler, axes, position, layer)); \
        return as_int4(to_rgba(image, as_uint4(stored), 1)); \
    } \
    OVERLOAD uint4 builtin_read_imageui_##kind(const Image *image, uint sampler, coordinate at) \
    { \
        return to_rgba(image, nearest(image, sampler, axes, position, layer), 1); \
    }

#define UNSAMPLED(result, name, coordinate) \
    OVERLOAD result builtin_##name(const Image *image, coordinate at) \
    { \
        return builtin_##name(image, NO_SAMPLER, at); \
    }

#define READS(kind, size, axes, position, layer) \
    SAMPLED(kind, int##size, axes, (int3)(position), layer) \
    SAMPLED(kind, float##size, axes, (float3)(position), layer) \
    UNSAMPLED(float4, read_imagef_##kind, int##size) \
    UNSAMPLED(int4, read_imagei_##kind, int##size) \
    UNSAMPLED(uint4, read_imageui_##kind, int##size)

READS(1d, , 1, at, 0)
READS(1d_buffer, , 1, at, 0)
READS(1d_array, 2, 1, at.x, layer_at(image, at.y))
READS(2d, 2, 2, at.xyy, 0)
READS(2d_array, 4, 2, at.xyy, layer_at(image, at.z))
READS(3d, 4, 3, at.xyz, 0)
