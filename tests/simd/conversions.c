/* Conversions between every pair of types, against C's casts. */
#include "testing.h"

__attribute__((noinline)) static bool fits_integer(double real, int bits, bool is_signed)
{
    return trunc(real) >= (is_signed ? -ldexp(1, bits - 1) : 0) && real < ldexp(1, bits - is_signed);
}

#define CONVERSION(To, From) \
    OCL2C_DEFINE_CONVERT(To, From, v) \
    OCL2C_DEFINE_SCALAR_CONVERT(To, From) \
    TEST(To##_from_##From) \
    { \
        FOR_ROUNDS { \
            RANDOM(From, a); \
            To##v result = To##v_from_##From##v(a); \
            FOR_LANES (lane) { \
                From x = a[lane]; \
                volatile To scalar = To##_from_##From(x); \
                if (OCL2C_IS_FLOAT(To) || !OCL2C_IS_FLOAT(From) || \
                    fits_integer((double)x, OCL2C_BITS(To), OCL2C_IS_SIGNED(To))) \
                    EXPECT(SAME(To, scalar, x) && SAME(To, result[lane], x)); \
            } \
        } \
    }

#define CONVERSIONS_FROM(From) \
    CONVERSION(i8, From) \
    CONVERSION(u8, From) \
    CONVERSION(i16, From) \
    CONVERSION(u16, From) \
    CONVERSION(i32, From) \
    CONVERSION(u32, From) \
    CONVERSION(i64, From) \
    CONVERSION(u64, From) \
    CONVERSION(f32, From) \
    CONVERSION(f64, From)
EACH_TYPE(CONVERSIONS_FROM)
