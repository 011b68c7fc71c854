/* The functions that take integers and reals alike. */
#include "prelude.h"

#define FOR_INTEGER(type) \
    OVERLOAD type builtin_clamp(type x, type low, type high) \
    { \
        return min(max(x, low), high); \
    } \
    OVERLOAD type builtin_bitselect(type clear, type set, type mask) \
    { \
        return clear ^ ((clear ^ set) & mask); \
    }

#define FOR_REAL(type, bits) \
    OVERLOAD type builtin_clamp(type x, type low, type high) \
    { \
        return fmin(fmax(x, low), high); \
    } \
    OVERLOAD type builtin_bitselect(type clear, type set, type mask) \
    { \
        return as_##type(builtin_bitselect(as_##bits(clear), as_##bits(set), as_##bits(mask))); \
    }

FOR_INTEGER(char)
FOR_INTEGER(uchar)
FOR_INTEGER(short)
FOR_INTEGER(ushort)
FOR_INTEGER(int)
FOR_INTEGER(uint)
FOR_INTEGER(long)
FOR_INTEGER(ulong)
FOR_REAL(float, uint)
FOR_REAL(double, ulong)
