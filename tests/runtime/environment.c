/* The caller's floating-point state and errno neither reach a kernel nor change. Without Check, to build anywhere. */
#include "../unit/probes.h"

#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef _OPENMP
enum { THREADS = 3 };
#else
enum { THREADS = 1 };
#endif

static volatile float zero = 0, one = 1, smallest_normal = FLT_MIN, subnormal = FLT_TRUE_MIN;

static void start_flushing(void)
{
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    uint64_t fpcr = 0;
    __asm__ volatile("mrs %0, fpcr; orr %0, %0, 1 << 24; msr fpcr, %0" : "=r"(fpcr));
#endif
}

static bool is_zero(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == 0;
}

typedef struct Trial {
    bool flushes;
    atomic_size_t arrived;
} Trial;

/* Each group waits for the others, so that each runs on a thread of its own. */
static void probe(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    Trial *trial = arguments[0].data;
    assert(one + smallest_normal == 1 && one - smallest_normal == 1);
    assert(is_zero(smallest_normal / 4) == trial->flushes && is_zero(subnormal * 0x1p100F) == trial->flushes);
    assert(isinf(one / zero) && isnan(zero / zero) && isinf((long double)one / zero));
    char text[16];
    snprintf(text, sizeof text, "%.1f %.1f", 0.21, 0.29);
    assert(strcmp(text, "0.2 0.3") == 0);
    feraiseexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    trial->arrived++;
    while (trial->arrived < group->count[0])
        usleep(100);
}

static void launch_and_compare(unsigned flags)
{
    static const ocl2c_version version = {.run_group = probe, .cost = 1 << 20};
    ocl2c_kernel kernel = kernel_of(&version, OCL2C_KERNEL_SEES_GROUPS | flags);
    Trial trial = {.flushes = flags & OCL2C_KERNEL_FLUSHES};
    femode_t before = {0};
    femode_t after = {0};
    fegetmode(&before);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    errno = EBUSY;
    assert(launch_on(&kernel, (ocl2c_range){1, {THREADS}, {1}, .threads = THREADS}, &trial) == OCL2C_SUCCESS);
    assert(errno == EBUSY && fetestexcept(FE_ALL_EXCEPT) == raised);
    fegetmode(&after);
    assert(memcmp(&before, &after, sizeof before) == 0);
}

int main(void)
{
    /* The first launch starts the other threads, so it has the strangest state. */
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (unsigned choice = 0; choice < 8 * COUNT(modes); choice++) {
        fesetenv(FE_DFL_ENV);
        fesetround(modes[choice / 8]);
        if (!(choice & 1))
            start_flushing();
        if (!(choice & 2))
            feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_INEXACT);
        if (choice & 4)
            fesetexcept(FE_UNDERFLOW);
        launch_and_compare(0);
        launch_and_compare(OCL2C_KERNEL_FLUSHES);
    }
    return 0;
}
