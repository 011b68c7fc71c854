/* `ocl2c exec`: runs a program with ocl2c as its only OpenCL platform. */
#ifndef OCL2C_EXEC_EXEC_H
#define OCL2C_EXEC_EXEC_H

#define EXEC_SUMMARY "run an unchanged OpenCL program with ocl2c as its only platform"

/* Takes the words after `exec`. Returns only if no program starts, with the exit status. */
int exec_main(char **words);

#endif
