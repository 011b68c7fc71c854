/* Where the driver is installed, and what OCL2C_OPTIONS asks of it. */
#ifndef OCL2C_DRIVER_SETTINGS_H
#define OCL2C_DRIVER_SETTINGS_H

#include "host.h"

typedef struct Settings {
    Host host;
    HostResult reading; /* of OCL2C_OPTIONS; if that failed, so does every build */
    bool poses_as_gpu;
    bool may_print; /* the variable is set, if only to nothing */
} Settings;

const Settings *settings(void);

/* Writes to stderr, and ends the line if the message doesn't. */
void print_message(const char *message);

/* Prints only if OCL2C_OPTIONS is set, and a cache warning only once. Both take NULL. */
void print_if_invited(const char *message);
void print_cache_warning(const char *warning);

/* For the summary of `ocl2c exec`. Returns false if that has not asked for them. */
bool record_faults(const char *kernel, const char *faults);

#endif
