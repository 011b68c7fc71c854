/* Says which instructions the definitions that follow may use. There is no include guard: a file that holds code for
 * several x86-64 CPUs defines OCL2C_TARGET and includes this again before each one's section.
 *
 * OCL2C_ON_AVX2(code) and its kin keep the code on that target, and drop it elsewhere. Each x86 level includes those
 * below it, but OCL2C_ON_SSE2_ALONE is for CPUs without AVX2.
 */

#undef OCL2C_LEVEL
#undef OCL2C_SHUNNED
#undef OCL2C_TARGET_ATTRIBUTE
#undef OCL2C_NATIVE_BYTES
#undef OCL2C_VECTOR_BYTES
#undef OCL2C_HAS_FMA
#undef OCL2C_VEX
#undef OCL2C_ROOT_OPERANDS
#undef OCL2C_ROUND_MNEMONIC
#undef OCL2C_IN_REGISTER
#undef OCL2C_ON_X86
#undef OCL2C_ON_SSE2_ALONE
#undef OCL2C_ON_AVX2
#undef OCL2C_ON_AVX512
#undef OCL2C_ON_NEON

#define OCL2C_TARGET_DEFAULT 0
#define OCL2C_TARGET_AVX2 2
#define OCL2C_TARGET_AVX512 3

#if defined(__clang__) && defined(__SSE4A__)

/* Clang shuffles bytes with AMD's insertq, which makes a kernel on three-byte pixels five times as slow. */
#define OCL2C_SHUNNED __attribute__((target("no-sse4a")))

#else

#define OCL2C_SHUNNED

#endif

#if defined(OCL2C_TARGET) && OCL2C_TARGET == OCL2C_TARGET_AVX512

#define OCL2C_LEVEL OCL2C_TARGET_AVX512
#define OCL2C_TARGET_ATTRIBUTE \
    __attribute__((target("avx2,fma,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")))

#elif defined(OCL2C_TARGET) && OCL2C_TARGET == OCL2C_TARGET_AVX2

#define OCL2C_LEVEL OCL2C_TARGET_AVX2
#define OCL2C_TARGET_ATTRIBUTE __attribute__((target("avx2,fma,bmi,bmi2,lzcnt,popcnt")))

#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__FMA__) && \
    (defined(__EVEX512__) || !defined(__EVEX256__))

#define OCL2C_LEVEL OCL2C_TARGET_AVX512
#define OCL2C_TARGET_ATTRIBUTE OCL2C_SHUNNED

#elif defined(__AVX2__) && defined(__FMA__)

#define OCL2C_LEVEL OCL2C_TARGET_AVX2
#define OCL2C_TARGET_ATTRIBUTE OCL2C_SHUNNED

#else

#define OCL2C_LEVEL OCL2C_TARGET_DEFAULT
#define OCL2C_TARGET_ATTRIBUTE

#endif

#if OCL2C_LEVEL == OCL2C_TARGET_AVX512

#define OCL2C_NATIVE_BYTES 64
#define OCL2C_ROUND_MNEMONIC "vrndscale"
#define OCL2C_ON_AVX2(...) __VA_ARGS__
#define OCL2C_ON_AVX512(...) __VA_ARGS__

#elif OCL2C_LEVEL == OCL2C_TARGET_AVX2

#define OCL2C_NATIVE_BYTES 32
#define OCL2C_ROUND_MNEMONIC "vround"
#define OCL2C_ON_AVX2(...) __VA_ARGS__
#define OCL2C_ON_AVX512(...)

#else

#define OCL2C_NATIVE_BYTES 16
#define OCL2C_ON_AVX2(...)
#define OCL2C_ON_AVX512(...)

#endif

#if OCL2C_LEVEL == OCL2C_TARGET_AVX512

/* The constraint for a vector in x86 assembly. The compiler's flags may allow registers 16 to 31 at a lower level too,
 * but not every instruction there can name them. */
#define OCL2C_IN_REGISTER "v"

#else

#define OCL2C_IN_REGISTER "x"

#endif

#ifdef __x86_64__

#define OCL2C_ON_X86(...) __VA_ARGS__

#else

#define OCL2C_ON_X86(...)

#endif

#if defined(__x86_64__) && OCL2C_LEVEL == OCL2C_TARGET_DEFAULT

#define OCL2C_ON_SSE2_ALONE(...) __VA_ARGS__

#else

#define OCL2C_ON_SSE2_ALONE(...)

#endif

#if defined(__aarch64__) && defined(__ARM_NEON)

#define OCL2C_ON_NEON(...) __VA_ARGS__

#else

#define OCL2C_ON_NEON(...)

#endif

#if OCL2C_LEVEL != OCL2C_TARGET_DEFAULT || defined(__aarch64__)

#define OCL2C_HAS_FMA 1

#else

#define OCL2C_HAS_FMA 0

#endif

#if OCL2C_LEVEL != OCL2C_TARGET_DEFAULT || defined(__AVX__)

/* Some CPUs stall where the old and the new encoding of an instruction meet. */
#define OCL2C_VEX "v"
#define OCL2C_ROOT_OPERANDS "%0, %0, %0"

#else

#define OCL2C_VEX ""
#define OCL2C_ROOT_OPERANDS "%0, %0"

#endif

#ifdef OCL2C_REGISTER_BYTES

#define OCL2C_VECTOR_BYTES OCL2C_REGISTER_BYTES

#else

#define OCL2C_VECTOR_BYTES OCL2C_NATIVE_BYTES

#endif
