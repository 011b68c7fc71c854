/* A launch that is ready to run: a description's statements, bound to a kernel's signature and made into data. */
#ifndef OCL2C_HARNESS_LAUNCH_H
#define OCL2C_HARNESS_LAUNCH_H

#include "launch/description.h"
#include "launch/npy.h"

typedef struct Argument {
    const ocl2c_parameter *parameter;
    Array array; /* its first contents; no data for local memory, a null pointer or an alias */
    const struct Argument *same_as;
    bool is_read, is_written; /* through any of its names; false for an alias, and for what is not memory */
    Tolerance tolerance;
    unsigned char *expected;
    ocl2c_image image; /* but for its pixels */
} Argument;

typedef struct Launch {
    const Description *description;
    const Section *section;
    const char *name;
    const ocl2c_kernel *kernel;
    ocl2c_range range;
    int argument_count;
    Argument *arguments;
} Launch;

/* A parameter's value in a sweep. */
typedef struct Setting {
    const char *name;
    size_t value;
} Setting;

typedef LIST(size_t) SizeList;

const ocl2c_kernel *kernel_of(Session *session, const Description *description, const Section *section,
                              const ocl2c_module *module);
/* Stops at a name that no kernel takes and no expression uses, as it is most likely mistyped. */
void check_names(Session *session, const Description *description, const ocl2c_module *module);

/* `setting.name` may be NULL. The launch's data lasts until release_data(). */
Launch *bind_launch(Session *session, const Description *description, const Section *section,
                    const ocl2c_module *module, Setting setting);
/* The values that a `sweep` statement stands for, rising. */
SizeList sweep_values(Session *session, const Description *description, const Section *section,
                      const ocl2c_module *module, const Statement *sweep);

/* Why the launch leaves a device out, or NULL. */
const char *reason_to_skip(const Launch *launch, const char *device);
/* By argument, with NULL where nothing is expected. NULL if the launch has no `expect`. */
unsigned char **expected_results(Session *session, const Launch *launch);
size_t count_work_items(const Launch *launch);
/* Whether it is a buffer or an image. */
bool is_memory(const ocl2c_parameter *parameter);
/* Undoes what a launch did to a copy of the argument, where the next launch would read it. */
void restore_input(const Argument *argument, unsigned char *copy);
/* How many extents an image of this type has: 1 to 3. */
int image_rank(const ocl2c_parameter *parameter);

#endif
