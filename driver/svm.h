/* Shared virtual memory. */
#ifndef OCL2C_DRIVER_SVM_H
#define OCL2C_DRIVER_SVM_H

#include "opencl.h"

bool is_in_svm_allocation(const void *pointer);

/* The size of the clSVMAlloc() that returned `pointer`; OCL2C_UNKNOWN_BYTES for any other pointer. */
size_t svm_allocation_bytes(const void *pointer);

#endif
