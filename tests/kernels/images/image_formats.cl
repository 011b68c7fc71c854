/* Reads one image and writes another of the same format. The reads go a pixel past the right edge, into the border. */
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

#define READ_AND_WRITE(name, type, suffix) \
    kernel void name(read_only image2d_t picture, global type##3 *rgb, global type *alpha, \
                     write_only image2d_t target, global const type##4 *written) \
    { \
        int2 at = (int2)(get_global_id(0), get_global_id(1)); \
        int i = at.y * get_image_width(picture) + at.x; \
        type##4 colour = read_image##suffix(picture, bordered, at + (int2)(1, 0)); \
        rgb[i] = colour.xyz; \
        alpha[i] = colour.w; \
        write_image##suffix(target, at, written[i]); \
    }

READ_AND_WRITE(floats, float, f)
READ_AND_WRITE(integers, int, i)
READ_AND_WRITE(naturals, uint, ui)
