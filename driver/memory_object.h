/* Buffers and images. */
#ifndef OCL2C_DRIVER_MEMORY_OBJECT_H
#define OCL2C_DRIVER_MEMORY_OBJECT_H

#include "box.h"
#include "scheduler.h"
#include "storage.h"

#include <ocl2c/image.h>

enum {
    KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

struct _cl_mem {
    Object object;
    cl_mem_object_type type;
    cl_mem_flags flags;
    bool has_properties; /* a list was given, which can only have been empty */
    unsigned char *data;
    size_t bytes;
    Storage storage;  /* zeros if the data is the caller's or the parent's */
    cl_mem parent;    /* held; of a sub-buffer, or an image that views another object */
    size_t offset;    /* of a sub-buffer */
    ocl2c_image view; /* of an image, with both pitches filled in */
    size_t pixel_bytes;
    /* Under the lock: */
    Destructor *destructors;
    void **mappings;
    size_t mapping_count, mapping_room;
};

static inline bool is_buffer(cl_mem memory)
{
    return is_a(memory, KIND_MEMORY) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem memory)
{
    return is_a(memory, KIND_MEMORY) && memory->type != CL_MEM_OBJECT_BUFFER;
}

static inline bool has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool has_slices(cl_mem_object_type type)
{
    return has_layers(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

/* memory_object.c */
bool are_memory_flags(cl_mem_flags flags);
/* Checks what clCreateBufferWithProperties() and clCreateImageWithProperties() have in common. */
cl_int check_creation(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags);
bool suits_host_pointer(cl_mem_flags flags, const void *host_pointer);
/* Completes the flags of an object that views `parent`, or returns false if they contradict the parent's. */
bool inherit_flags(cl_mem parent, cl_mem_flags *flags);
/* Over `data`, or over storage of its own if that is NULL. */
cl_mem new_memory(cl_context context, cl_mem_object_type type, cl_mem_flags flags, void *data, size_t bytes,
                  cl_int *error);

/* Checks a request, and that the object is a buffer, or an image, of the queue's context. */
cl_int check_buffer_request(const Request *request, cl_mem buffer);
cl_int check_image_request(const Request *request, cl_mem image);
/* `access` has CL_MAP_READ, CL_MAP_WRITE or both. */
cl_int check_host_access(cl_mem memory, cl_map_flags access);
/* The objects may be NULL. */
cl_int submit_transfer(const Request *request, cl_command_type type, Transfer transfer, cl_mem one, cl_mem other);

/* buffer_transfers.c */
bool holds_span(cl_mem buffer, size_t offset, size_t bytes);

/* image_transfers.c */
/* Returns false unless the region is within the image, and not empty. */
bool locate_pixels(cl_mem image, const size_t *origin, const size_t *region, Place *place, Extent *extent);

/* mapping.c */
bool are_map_flags(cl_map_flags flags);
bool are_migration_flags(cl_mem_migration_flags flags);

#endif
