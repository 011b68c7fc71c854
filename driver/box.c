#include "box.h"

#include <ocl2c/kernel.h>

#include <string.h>

enum {
    LEAST_SHARED_BYTES = 1 << 20, /* one thread is done with less before a second would help */
    PIECE_BYTES = 4096,           /* of a row; the work-item of a shared transfer */
};

bool is_pattern_size(size_t bytes)
{
    return bytes && MAX_PATTERN_BYTES % bytes == 0;
}

Transfer box_fill(Extent extent, Place to, const void *pattern, size_t pattern_bytes)
{
    Transfer fill = {.extent = extent, .to = to, .is_fill = true};
    for (size_t at = 0; at < MAX_PATTERN_BYTES; at += pattern_bytes)
        memcpy(fill.pattern + at, pattern, pattern_bytes);
    return fill;
}

static unsigned char *row_at(Place place, size_t row, size_t slice)
{
    return place.start + slice * place.slice_pitch + row * place.row_pitch;
}

static uintptr_t start_of_row(Place place, Extent extent, size_t index)
{
    return (uintptr_t)row_at(place, index % extent.rows, index / extent.rows);
}

/* The rows of each box ascend, so one walk along both finds any two that meet. */
bool copy_overlaps(const Transfer *copy)
{
    Extent extent = copy->extent;
    size_t count = extent.rows * extent.slices;
    if (start_of_row(copy->to, extent, count - 1) + extent.row_bytes <= (uintptr_t)copy->from.start ||
        start_of_row(copy->from, extent, count - 1) + extent.row_bytes <= (uintptr_t)copy->to.start)
        return false;
    for (size_t written = 0, read = 0; written < count && read < count;) {
        uintptr_t to = start_of_row(copy->to, extent, written), from = start_of_row(copy->from, extent, read);
        if (to + extent.row_bytes <= from)
            written++;
        else if (from + extent.row_bytes <= to)
            read++;
        else
            return true;
    }
    return false;
}

static void fill_bytes(unsigned char *restrict to, size_t bytes, const unsigned char *restrict pattern)
{
    if (memcmp(pattern, pattern + 1, MAX_PATTERN_BYTES - 1) == 0) {
        memset(to, pattern[0], bytes);
        return;
    }
    for (; bytes >= MAX_PATTERN_BYTES; to += MAX_PATTERN_BYTES, bytes -= MAX_PATTERN_BYTES)
        memcpy(to, pattern, MAX_PATTERN_BYTES);
    memcpy(to, pattern, bytes);
}

static void transfer_part(const Transfer *transfer, const size_t first[3], Extent part)
{
    for (size_t slice = first[2]; slice < first[2] + part.slices; slice++)
        for (size_t row = first[1]; row < first[1] + part.rows; row++) {
            unsigned char *to = row_at(transfer->to, row, slice) + first[0];
            if (transfer->is_fill)
                fill_bytes(to, part.row_bytes, transfer->pattern);
            else
                memmove(to, row_at(transfer->from, row, slice) + first[0], part.row_bytes);
        }
}

static void transfer_group(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    const Transfer *transfer = arguments[0].data;
    size_t first[3] = {group->first[0] * PIECE_BYTES, group->first[1], group->first[2]};
    size_t bytes = group->size[0] * PIECE_BYTES, left = transfer->extent.row_bytes - first[0];
    transfer_part(transfer, first, (Extent){bytes < left ? bytes : left, group->size[1], group->size[2]});
}

/* One core cannot use all of the memory's bandwidth, so the transfer runs as a kernel on the runtime's threads. */
static bool share_transfer(Transfer *transfer)
{
    static const ocl2c_parameter parameter = {"transfer", "Transfer", .bytes = sizeof(Transfer)};
    Extent extent = transfer->extent;
    size_t piece_bytes = extent.row_bytes < PIECE_BYTES ? extent.row_bytes : PIECE_BYTES;
    ocl2c_version version = {.run_group = transfer_group, .cost = piece_bytes / 4 + 1};
    ocl2c_kernel kernel = {"transfer", .parameter_count = 1, .parameters = &parameter, .version_count = 1,
                           .versions = &version};
    ocl2c_range range = ocl2c_range_3d((extent.row_bytes - 1) / PIECE_BYTES + 1, extent.rows, extent.slices);
    return ocl2c_launch(&kernel, &range, &(ocl2c_argument){transfer, sizeof *transfer}) == OCL2C_SUCCESS;
}

/* Makes one row of rows that have no gaps between them. */
static void join_rows(Transfer *transfer)
{
    Extent *extent = &transfer->extent;
    Place to = transfer->to, from = transfer->is_fill ? to : transfer->from;
    if (extent->rows > 1 && (to.row_pitch != extent->row_bytes || from.row_pitch != extent->row_bytes))
        return;
    *extent = (Extent){extent->row_bytes * extent->rows, 1, extent->slices};
    if (to.slice_pitch == extent->row_bytes && from.slice_pitch == extent->row_bytes)
        *extent = linear_extent(extent->row_bytes * extent->slices);
}

/* Programs read a CL_MEM_USE_HOST_PTR buffer into its own memory, to bring that up to date. */
static bool copies_onto_itself(const Transfer *copy)
{
    return copy->to.start == copy->from.start &&
           (copy->extent.rows == 1 || copy->to.row_pitch == copy->from.row_pitch) &&
           (copy->extent.slices == 1 || copy->to.slice_pitch == copy->from.slice_pitch);
}

void run_transfer(Transfer transfer)
{
    size_t bytes = transfer.extent.row_bytes * transfer.extent.rows * transfer.extent.slices;
    if (!bytes || (!transfer.is_fill && copies_onto_itself(&transfer)))
        return;
    join_rows(&transfer);
    bool is_worth_sharing = bytes >= LEAST_SHARED_BYTES && (transfer.is_fill || !copy_overlaps(&transfer));
    if (!is_worth_sharing || !share_transfer(&transfer))
        transfer_part(&transfer, (size_t[3]){0}, transfer.extent);
}
