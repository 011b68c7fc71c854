/* The formats of images. */
#ifndef OCL2C_DRIVER_PIXEL_FORMAT_H
#define OCL2C_DRIVER_PIXEL_FORMAT_H

#include "opencl.h"

enum { MAX_PIXEL_BYTES = 16 };

/* Tells a format that OpenCL lacks from one that only this device lacks. */
cl_int check_pixel_format(const cl_image_format *format);

/* Writes as many supported formats as fit, and returns how many there are. */
cl_uint list_pixel_formats(cl_image_format *formats, cl_uint room);

/* These take a supported format. A colour is four floats, ints or uints, as kernels read from that format. */
size_t pixel_bytes(cl_image_format format);
void encode_pixel(cl_image_format format, const void *colour, unsigned char pixel[MAX_PIXEL_BYTES]);

#endif
