/* Gives kernels OpenCL's floating-point modes, and the thread its own modes, exception flags and errno back.
 *
 * Control registers are cheap to read and dear to write, so only those that differ are written.
 */
#include "runtime.h"

#include <errno.h>

#if defined(__x86_64__)

enum {
    OCL2C_MXCSR_FLAGS = 0x3F,
    OCL2C_MXCSR_DEFAULT = 0x1F80,
    OCL2C_MXCSR_FLUSHES = 0x8040, /* flush to zero, denormals are zero */
    OCL2C_X87_DEFAULT = 0x37F,    /* printf rounds by the x87's mode, and libm raises some flags there */
};

static ocl2c_float_state ocl2c_read_float_state(void)
{
    uint32_t mxcsr;
    uint16_t control, status;
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2" : "=m"(mxcsr), "=m"(control), "=a"(status) : : "memory");
    return (ocl2c_float_state){mxcsr, control | (uint32_t)status << 16};
}

static void ocl2c_write_float_state(const ocl2c_float_state *old, const ocl2c_float_state *wanted)
{
    if (old->mxcsr != wanted->mxcsr)
        __asm__ volatile("ldmxcsr %0" : : "m"(wanted->mxcsr) : "memory");
    if (old->x87 == wanted->x87)
        return;
    /* Unlike fldcw, this pair can set flags, and does not spring a trap that is pending. */
    uint16_t x87[14];
    __asm__ volatile("fnstenv %0" : "=m"(x87));
    x87[0] = (uint16_t)wanted->x87;
    x87[2] = (uint16_t)(wanted->x87 >> 16);
    __asm__ volatile("fldenv %0" : : "m"(x87) : "memory");
}

static ocl2c_float_state ocl2c_with_kernel_modes(ocl2c_float_state state, bool flushes)
{
    state.mxcsr = (state.mxcsr & OCL2C_MXCSR_FLAGS) | OCL2C_MXCSR_DEFAULT | (flushes ? OCL2C_MXCSR_FLUSHES : 0);
    state.x87 = state.x87 >> 16 << 16 | OCL2C_X87_DEFAULT;
    return state;
}

#elif defined(__aarch64__)

enum { OCL2C_FPCR_FLUSHES = 1 << 24 };

static ocl2c_float_state ocl2c_read_float_state(void)
{
    ocl2c_float_state state;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(state.fpcr), "=r"(state.fpsr) : : "memory");
    return state;
}

static void ocl2c_write_float_state(const ocl2c_float_state *old, const ocl2c_float_state *wanted)
{
    if (old->fpcr != wanted->fpcr)
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted->fpcr) : "memory");
    if (old->fpsr != wanted->fpsr)
        __asm__ volatile("msr fpsr, %0" : : "r"(wanted->fpsr) : "memory");
}

static ocl2c_float_state ocl2c_with_kernel_modes(ocl2c_float_state state, bool flushes)
{
    state.fpcr = flushes ? OCL2C_FPCR_FLUSHES : 0;
    return state;
}

#else

static ocl2c_float_state ocl2c_read_float_state(void)
{
    ocl2c_float_state state;
    fegetenv(&state);
    return state;
}

static void ocl2c_write_float_state(const ocl2c_float_state *old, const ocl2c_float_state *wanted)
{
    (void)old;
    fesetenv(wanted);
}

static ocl2c_float_state ocl2c_with_kernel_modes(ocl2c_float_state state, bool flushes)
{
    (void)state;
    (void)flushes; /* the option is a hint */
    fesetenv(FE_DFL_ENV);
    return ocl2c_read_float_state();
}

#endif

OCL2C_API ocl2c_environment ocl2c_enter_kernel_environment(const ocl2c_kernel *kernel)
{
    ocl2c_environment own = {ocl2c_read_float_state(), errno};
    ocl2c_float_state wanted = ocl2c_with_kernel_modes(own.floats, kernel->flags & OCL2C_KERNEL_FLUSHES);
    ocl2c_write_float_state(&own.floats, &wanted);
    return own;
}

OCL2C_API void ocl2c_restore_environment(const ocl2c_environment *own)
{
    ocl2c_float_state left = ocl2c_read_float_state();
    ocl2c_write_float_state(&left, &own->floats);
    errno = own->error_number;
}
