/* Gets a description's kernels as native code. In an exported folder, exported/program.c takes the place of program.c.
 */
#ifndef OCL2C_HARNESS_PROGRAM_H
#define OCL2C_HARNESS_PROGRAM_H

#include "launch/description.h"

/* Where ocl2c is installed. NULL in an exported folder, where make has built NAME.so beside each description. */
const char *installation_prefix(void);

typedef struct Program {
    const ocl2c_module *module;
    struct HostProgram *source; /* NULL in an exported folder */
    const char *code;           /* the C; NULL in an exported folder */
    const char *compiler;       /* with its flags */
    double build_seconds;       /* short if the cache had it */
} Program;

Program build_program(Session *session, const Description *description, StringList flags);
/* One of the module's kernels, translated again for what is known of this launch, as under Python and the driver. */
const ocl2c_kernel *specialise(Session *session, const Program *program, const ocl2c_kernel *kernel,
                               const ocl2c_range *range, const ocl2c_argument *arguments);

#endif
