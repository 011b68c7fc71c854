/* The files installed with the command, found from where it lies, so that an installation can be moved. */
#ifndef OCL2C_CLI_HOME_H
#define OCL2C_CLI_HOME_H

/* Holds bin/, include/, lib/ and libexec/. */
const char *ocl2c_prefix(void);

/* Holds ocl2c/ocl2c.h and its kin. */
const char *ocl2c_include_directory(void);

/* Holds the sources in runtime/ and harness/. */
const char *ocl2c_data_directory(void);

#endif
