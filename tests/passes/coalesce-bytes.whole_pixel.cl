kernel void k(global const uchar4 *in, global uint *out)
{
    size_t i = get_global_id(0);
    uchar4 p = in[i];
    out[i] = p.y;
}

/* IR:
kernel k(%0:ptr in [read], %1:ptr out [written]) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    %5:ptr = offset %0, %4 * 4
    %6:u32 = load global %5
    %7:u32 = shr %6, 8:u32
    %8:u32 = and %7, 255:u32
    %9:ptr = offset %1, %4 * 4
    store global %9, %8
  }
}
*/
