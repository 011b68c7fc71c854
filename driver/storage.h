/* The memory behind buffers, images and shared allocations. */
#ifndef OCL2C_DRIVER_STORAGE_H
#define OCL2C_DRIVER_STORAGE_H

#include <stddef.h>

typedef struct Storage {
    unsigned char *data; /* NULL if there was no memory */
    void *block;
    size_t mapped_bytes; /* of the block; zero if it is malloc's */
} Storage;

/* `alignment` is a power of two. The contents are whatever was there before. */
Storage allocate_storage(size_t bytes, size_t alignment);
/* Takes a Storage of zeros too. */
void free_storage(Storage storage);

/* Gives the system the blocks that are kept for reuse. */
void return_spare_storage(void);

#endif
