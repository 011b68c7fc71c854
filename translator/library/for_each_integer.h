/* Includes TEMPLATE once for each integer type, as `integer`. */
#include "prelude.h"

#define signed_integer BY_WIDTH(char, short, int, long)
#define unsigned_integer BY_WIDTH(uchar, ushort, uint, ulong)
#define integer BY_SIGN(signed_integer, unsigned_integer)
#define WIDTH BY_WIDTH(8, 16, 32, 64)
#define LEAST ((integer)BY_SIGN(BY_WIDTH(CHAR_MIN, SHRT_MIN, INT_MIN, LONG_MIN), 0))
#define GREATEST ((integer)~LEAST)

#define BY_WIDTH(for_8, for_16, for_32, for_64) for_8
#include "for_each_sign.h"
#define BY_WIDTH(for_8, for_16, for_32, for_64) for_16
#include "for_each_sign.h"
#define BY_WIDTH(for_8, for_16, for_32, for_64) for_32
#include "for_each_sign.h"
#define BY_WIDTH(for_8, for_16, for_32, for_64) for_64
#include "for_each_sign.h"
