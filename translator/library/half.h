/* Conversions between wider reals and half precision, which is held in a ushort. */

#if BY_TYPE(1, 0)
static float widen_half(uint code)
{
    uint size = code & 0x7fffu;
    float normal = as_float((size << 13) + (size >= 0x7c00 ? (255 - 31) << 23 : (127 - 15) << 23));
    return FLIP_SIGN(size < 0x400 ? (int)size * 0x1p-24f : normal, code << 16);
}
#endif

/* The exponent of x as a half, which is -14 for subnormal ones. */
HELPER int half_exponent(real x)
{
    return min(max((int)(AS_BITS(fabs(x)) >> FRACTION_BITS) - EXPONENT_BIAS, -14), 15);
}

/* x in units of its last place as a half. What is too large stays just short of the step to infinity. */
HELPER real in_half_units(real x)
{
    real units = x * AS_REAL((bits)(uint)(EXPONENT_BIAS + 10 - half_exponent(x)) << FRACTION_BITS);
    return __ocl2c_min(__ocl2c_max(units, REAL(-2047.75)), REAL(2047.75));
}

/* The half for x, given in_half_units(x) rounded to an integer. A carry runs on into the exponent. */
HELPER ushort narrow_to_half(real x, real units)
{
    int finite = ((half_exponent(x) + 14) << 10) + (int)fabs(units);
    int size = fabs(x) < REAL_INFINITY ? finite : x == x ? 0x7c00 : 0x7e00;
    return size | (AS_SIGNED(x) < 0 ? 0x8000 : 0);
}
