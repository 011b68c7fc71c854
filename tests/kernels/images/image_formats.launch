ocl2c launch 1

# PoCL 3.1 gives CL_R an alpha of 0 where the specification has 1, so those launches ignore it.

global 5, 3
kernel floats
rgb[15]
alpha[15]
written[15] = random(-1.2, 1.2)
tolerance 2 ulp

launch rgba_snorm_int8
picture[3, 5] as CL_RGBA CL_SNORM_INT8 = random
target[3, 5] as CL_RGBA CL_SNORM_INT8

launch rgba_snorm_int16
picture[3, 5] as CL_RGBA CL_SNORM_INT16 = random
target[3, 5] as CL_RGBA CL_SNORM_INT16

launch rgba_unorm_int8
picture[3, 5] as CL_RGBA CL_UNORM_INT8 = random
target[3, 5] as CL_RGBA CL_UNORM_INT8

launch rgba_unorm_int16
picture[3, 5] as CL_RGBA CL_UNORM_INT16 = random
target[3, 5] as CL_RGBA CL_UNORM_INT16

launch rgba_signed_int8
kernel integers
written[15] = random(-192, 192)
picture[3, 5] as CL_RGBA CL_SIGNED_INT8 = random
target[3, 5] as CL_RGBA CL_SIGNED_INT8

launch rgba_signed_int16
kernel integers
written[15] = random(-49152, 49152)
picture[3, 5] as CL_RGBA CL_SIGNED_INT16 = random
target[3, 5] as CL_RGBA CL_SIGNED_INT16

launch rgba_signed_int32
kernel integers
written[15] = random
picture[3, 5] as CL_RGBA CL_SIGNED_INT32 = random
target[3, 5] as CL_RGBA CL_SIGNED_INT32

launch rgba_unsigned_int8
kernel naturals
written[15] = random(0, 384)
picture[3, 5] as CL_RGBA CL_UNSIGNED_INT8 = random
target[3, 5] as CL_RGBA CL_UNSIGNED_INT8

launch rgba_unsigned_int16
kernel naturals
written[15] = random(0, 98304)
picture[3, 5] as CL_RGBA CL_UNSIGNED_INT16 = random
target[3, 5] as CL_RGBA CL_UNSIGNED_INT16

launch rgba_unsigned_int32
kernel naturals
written[15] = random
picture[3, 5] as CL_RGBA CL_UNSIGNED_INT32 = random
target[3, 5] as CL_RGBA CL_UNSIGNED_INT32

launch rgba_half_float
picture[3, 5] as CL_RGBA CL_HALF_FLOAT = random
target[3, 5] as CL_RGBA CL_HALF_FLOAT

launch rgba_float
picture[3, 5] as CL_RGBA CL_FLOAT = random
target[3, 5] as CL_RGBA CL_FLOAT

launch r_snorm_int8
tolerance alpha: ignore
picture[3, 5] as CL_R CL_SNORM_INT8 = random
target[3, 5] as CL_R CL_SNORM_INT8

launch r_snorm_int16
tolerance alpha: ignore
picture[3, 5] as CL_R CL_SNORM_INT16 = random
target[3, 5] as CL_R CL_SNORM_INT16

launch r_unorm_int8
tolerance alpha: ignore
picture[3, 5] as CL_R CL_UNORM_INT8 = random
target[3, 5] as CL_R CL_UNORM_INT8

launch r_unorm_int16
tolerance alpha: ignore
picture[3, 5] as CL_R CL_UNORM_INT16 = random
target[3, 5] as CL_R CL_UNORM_INT16

launch r_signed_int8
tolerance alpha: ignore
kernel integers
written[15] = random(-192, 192)
picture[3, 5] as CL_R CL_SIGNED_INT8 = random
target[3, 5] as CL_R CL_SIGNED_INT8

launch r_signed_int16
tolerance alpha: ignore
kernel integers
written[15] = random(-49152, 49152)
picture[3, 5] as CL_R CL_SIGNED_INT16 = random
target[3, 5] as CL_R CL_SIGNED_INT16

launch r_signed_int32
tolerance alpha: ignore
kernel integers
written[15] = random
picture[3, 5] as CL_R CL_SIGNED_INT32 = random
target[3, 5] as CL_R CL_SIGNED_INT32

launch r_unsigned_int8
tolerance alpha: ignore
kernel naturals
written[15] = random(0, 384)
picture[3, 5] as CL_R CL_UNSIGNED_INT8 = random
target[3, 5] as CL_R CL_UNSIGNED_INT8

launch r_unsigned_int16
tolerance alpha: ignore
kernel naturals
written[15] = random(0, 98304)
picture[3, 5] as CL_R CL_UNSIGNED_INT16 = random
target[3, 5] as CL_R CL_UNSIGNED_INT16

launch r_unsigned_int32
tolerance alpha: ignore
kernel naturals
written[15] = random
picture[3, 5] as CL_R CL_UNSIGNED_INT32 = random
target[3, 5] as CL_R CL_UNSIGNED_INT32

launch r_half_float
skip pocl: it misreads and miswrites halves in images of one channel
picture[3, 5] as CL_R CL_HALF_FLOAT = random
target[3, 5] as CL_R CL_HALF_FLOAT

launch r_float
tolerance alpha: ignore
picture[3, 5] as CL_R CL_FLOAT = random
target[3, 5] as CL_R CL_FLOAT

launch a_snorm_int8
picture[3, 5] as CL_A CL_SNORM_INT8 = random
target[3, 5] as CL_A CL_SNORM_INT8

launch a_snorm_int16
picture[3, 5] as CL_A CL_SNORM_INT16 = random
target[3, 5] as CL_A CL_SNORM_INT16

launch a_unorm_int8
picture[3, 5] as CL_A CL_UNORM_INT8 = random
target[3, 5] as CL_A CL_UNORM_INT8

launch a_unorm_int16
picture[3, 5] as CL_A CL_UNORM_INT16 = random
target[3, 5] as CL_A CL_UNORM_INT16

launch a_signed_int8
kernel integers
written[15] = random(-192, 192)
picture[3, 5] as CL_A CL_SIGNED_INT8 = random
target[3, 5] as CL_A CL_SIGNED_INT8

launch a_signed_int16
kernel integers
written[15] = random(-49152, 49152)
picture[3, 5] as CL_A CL_SIGNED_INT16 = random
target[3, 5] as CL_A CL_SIGNED_INT16

launch a_signed_int32
kernel integers
written[15] = random
picture[3, 5] as CL_A CL_SIGNED_INT32 = random
target[3, 5] as CL_A CL_SIGNED_INT32

launch a_unsigned_int8
kernel naturals
written[15] = random(0, 384)
picture[3, 5] as CL_A CL_UNSIGNED_INT8 = random
target[3, 5] as CL_A CL_UNSIGNED_INT8

launch a_unsigned_int16
kernel naturals
written[15] = random(0, 98304)
picture[3, 5] as CL_A CL_UNSIGNED_INT16 = random
target[3, 5] as CL_A CL_UNSIGNED_INT16

launch a_unsigned_int32
kernel naturals
written[15] = random
picture[3, 5] as CL_A CL_UNSIGNED_INT32 = random
target[3, 5] as CL_A CL_UNSIGNED_INT32

launch a_half_float
skip pocl: it misreads and miswrites halves in images of one channel
picture[3, 5] as CL_A CL_HALF_FLOAT = random
target[3, 5] as CL_A CL_HALF_FLOAT

launch a_float
picture[3, 5] as CL_A CL_FLOAT = random
target[3, 5] as CL_A CL_FLOAT

launch bgra_snorm_int8
picture[3, 5] as CL_BGRA CL_SNORM_INT8 = random
target[3, 5] as CL_BGRA CL_SNORM_INT8

launch bgra_unorm_int8
picture[3, 5] as CL_BGRA CL_UNORM_INT8 = random
target[3, 5] as CL_BGRA CL_UNORM_INT8

launch bgra_signed_int8
kernel integers
written[15] = random(-192, 192)
picture[3, 5] as CL_BGRA CL_SIGNED_INT8 = random
target[3, 5] as CL_BGRA CL_SIGNED_INT8

launch bgra_unsigned_int8
kernel naturals
written[15] = random(0, 384)
picture[3, 5] as CL_BGRA CL_UNSIGNED_INT8 = random
target[3, 5] as CL_BGRA CL_UNSIGNED_INT8

launch argb_snorm_int8
picture[3, 5] as CL_ARGB CL_SNORM_INT8 = random
target[3, 5] as CL_ARGB CL_SNORM_INT8

launch argb_unorm_int8
picture[3, 5] as CL_ARGB CL_UNORM_INT8 = random
target[3, 5] as CL_ARGB CL_UNORM_INT8

launch argb_signed_int8
kernel integers
written[15] = random(-192, 192)
picture[3, 5] as CL_ARGB CL_SIGNED_INT8 = random
target[3, 5] as CL_ARGB CL_SIGNED_INT8

launch argb_unsigned_int8
kernel naturals
written[15] = random(0, 384)
picture[3, 5] as CL_ARGB CL_UNSIGNED_INT8 = random
target[3, 5] as CL_ARGB CL_UNSIGNED_INT8

launch rg_unorm_int8
skip pocl: it lacks this channel order
picture[3, 5] as CL_RG CL_UNORM_INT8 = random
target[3, 5] as CL_RG CL_UNORM_INT8

launch rg_float
skip pocl: it lacks this channel order
picture[3, 5] as CL_RG CL_FLOAT = random
target[3, 5] as CL_RG CL_FLOAT

launch ra_signed_int16
skip pocl: it lacks this channel order
kernel integers
written[15] = random(-49152, 49152)
picture[3, 5] as CL_RA CL_SIGNED_INT16 = random
target[3, 5] as CL_RA CL_SIGNED_INT16

launch intensity_unorm_int16
skip pocl: it lacks this channel order
picture[3, 5] as CL_INTENSITY CL_UNORM_INT16 = random
target[3, 5] as CL_INTENSITY CL_UNORM_INT16

launch luminance_half_float
skip pocl: it lacks this channel order
picture[3, 5] as CL_LUMINANCE CL_HALF_FLOAT = random
target[3, 5] as CL_LUMINANCE CL_HALF_FLOAT
