/* Under --checked=all, `exec` waits for the program, and sums up the faults that the driver has written down. */
#ifndef OCL2C_EXEC_SUMMARY_H
#define OCL2C_EXEC_SUMMARY_H

#include "compilation.h"

/* Returns only in a child, which is to become the program. The parent exits after it. */
void supervise_program(Compilation *compilation);

#endif
