/* One width's share of for_each_integer.h. */
#define BY_SIGN(for_signed, for_unsigned) for_signed
#include TEMPLATE
#undef BY_SIGN

#define BY_SIGN(for_signed, for_unsigned) for_unsigned
#include TEMPLATE
#undef BY_SIGN

#undef BY_WIDTH
