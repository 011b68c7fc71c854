/* The library that `ocl2c exec` lists in OCL_ICD_FILENAMES, which leads Khronos's loader to the driver.
 *
 * ocl-icd 2.3.5 reads that variable as well as OCL_ICD_VENDORS, and would show the platform twice if both named the
 * driver. It passes over a library that offers no clGetPlatformInfo, for which Khronos's loader never asks.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef void *FindFunction(const char *name);

FindFunction clGetExtensionFunctionAddress;

/* This library is in PREFIX/libexec. */
static void *open_driver(void)
{
    static const char anchor = 0;
    Dl_info self;
    const char *slash = dladdr(&anchor, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (!slash)
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/../lib/libocl2c_icd.so", (int)(slash - self.dli_fname), self.dli_fname);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

void *clGetExtensionFunctionAddress(const char *name)
{
    void *driver = name && strcmp(name, "clGetPlatformInfo") != 0 ? open_driver() : NULL;
    FindFunction *find = driver ? (FindFunction *)dlsym(driver, "clGetExtensionFunctionAddress") : NULL;
    return find ? find(name) : NULL;
}
