/* An image's size and format. */
#include "image.h"

#define QUERY(result, name, value) \
    OVERLOAD result builtin_get_image_##name(const Image *image) \
    { \
        return value; \
    }

#define FOR_EVERY_KIND(kind) \
    QUERY(int, width_##kind, image->width) \
    QUERY(int, channel_order_##kind, image->order) \
    QUERY(int, channel_data_type_##kind, image->type)

FOR_EVERY_KIND(1d)
FOR_EVERY_KIND(1d_buffer)
FOR_EVERY_KIND(1d_array)
FOR_EVERY_KIND(2d)
FOR_EVERY_KIND(2d_array)
FOR_EVERY_KIND(3d)

QUERY(int, height_2d, image->height)
QUERY(int, height_2d_array, image->height)
QUERY(int, height_3d, image->height)
QUERY(int, depth_3d, image->depth)
QUERY(size_t, array_size_1d_array, image->depth)
QUERY(size_t, array_size_2d_array, image->depth)
QUERY(int2, dim_2d, extents(image).xy)
QUERY(int2, dim_2d_array, extents(image).xy)
QUERY(int4, dim_3d, (int4)(extents(image), 0))
