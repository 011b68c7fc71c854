/* Copies and fills boxes of bytes. Every transfer of a buffer, an image or shared memory is one. */
#ifndef OCL2C_DRIVER_BOX_H
#define OCL2C_DRIVER_BOX_H

#include "opencl.h"

enum { MAX_PATTERN_BYTES = 128 };

typedef struct Extent {
    size_t row_bytes, rows, slices;
} Extent;

/* Where a box lies. A pitch does not matter if there is only one row or slice. */
typedef struct Place {
    unsigned char *start;
    size_t row_pitch, slice_pitch;
} Place;

typedef struct Transfer {
    Extent extent;
    Place to, from;
    bool is_fill; /* then the pattern takes the place of `from` */
    unsigned char pattern[MAX_PATTERN_BYTES];
} Transfer;

static inline Extent linear_extent(size_t bytes)
{
    return (Extent){bytes, 1, 1};
}

static inline Place linear_place(const void *start)
{
    return (Place){(unsigned char *)start, 0, 0};
}

static inline Transfer box_copy(Extent extent, Place to, Place from)
{
    return (Transfer){.extent = extent, .to = to, .from = from};
}

bool is_pattern_size(size_t bytes);
/* The pattern's size divides that of a row. */
Transfer box_fill(Extent extent, Place to, const void *pattern, size_t pattern_bytes);

/* Whether a copy would write any byte that it reads. */
bool copy_overlaps(const Transfer *copy);

void run_transfer(Transfer transfer);

#endif
