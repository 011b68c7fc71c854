/* Images as the built-ins see them, and the layout of their pixels. Formats are uniform, so tests of them are cheap. */
#include "prelude.h"

/* ocl2c_image, with its pitches filled in. */
typedef struct Image {
    global uchar *pixels;
    size_t row_pitch, slice_pitch;
    int width, height, depth;
    int order, type;
} Image;

static int3 extents(const Image *image)
{
    return (int3)(image->width, image->height, image->depth);
}

static uint channel_bytes(int type)
{
    if ((type == CLK_SIGNED_INT32) | (type == CLK_UNSIGNED_INT32) | (type == CLK_FLOAT))
        return 4;
    bool narrow =
        (type == CLK_SNORM_INT8) | (type == CLK_UNORM_INT8) | (type == CLK_SIGNED_INT8) | (type == CLK_UNSIGNED_INT8);
    return narrow ? 1 : 2;
}

static uint pixel_bytes(const Image *image)
{
    int order = image->order;
    bool two = (order == CLK_RG) | (order == CLK_RA);
    bool four = (order == CLK_RGBA) | (order == CLK_BGRA) | (order == CLK_ARGB);
    return channel_bytes(image->type) * (four ? 4 : two ? 2 : 1);
}

/* For a position inside the image. Callers step along the row by a constant size, so that neighbours load as one. */
static global void *row_at(const Image *image, int3 at)
{
    return image->pixels + ((uint)at.z * image->slice_pitch + (uint)at.y * image->row_pitch);
}

/* The largest value of a channel of 1, 2 or 4 bytes. */
static uint unsigned_limit(const Image *image)
{
    return UINT_MAX >> (32 - 8 * channel_bytes(image->type));
}

static bool is_snorm(int type)
{
    return (type == CLK_SNORM_INT8) | (type == CLK_SNORM_INT16);
}
