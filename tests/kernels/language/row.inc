/* A kernel that has a number `x`, and puts its results into a row of its own. */
#define ROW_KERNEL(name) \
    static void name##_row(int x, global int *row); \
    kernel void name(global const int *in, global int *out) \
    { \
        name##_row(in[get_global_id(0)], out + 32 * get_global_id(0)); \
    } \
    static void name##_row(int x, global int *row)

#define PUT(value) (*row++ = (value))
