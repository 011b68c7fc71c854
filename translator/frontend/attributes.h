/* The attributes that change a program's meaning. libclang shows where they stand, but not what they say. */
#ifndef OCL2C_FRONTEND_ATTRIBUTES_H
#define OCL2C_FRONTEND_ATTRIBUTES_H

#include "frontend/unit.h"

bool is_kernel(Unit *unit, CXCursor function);
bool is_noinline(Unit *unit, CXCursor function);

/* Leaves `size` alone if the kernel has no reqd_work_group_size. */
void read_required_size(Unit *unit, CXCursor kernel, uint64_t size[3]);

/* By intel_reqd_sub_group_size; else 1. */
int required_sub_group_size(Unit *unit, CXCursor kernel);

/* Its size and hints as declared, without blanks, and with a space between two. */
const char *kernel_attributes(Unit *unit, CXCursor kernel);

int64_t alignment_of_variable(Unit *unit, CXCursor variable);

#endif
