kernel void k(global const uchar4 *in, global uint *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i].y;
}

/* IR:
kernel k(%0:ptr in [read], %1:ptr out [written]) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    %5:ptr = offset %0, %4 * 4
    %6:ptr = offset %5, 1:i64 * 1
    %7:u8 = load global %6
    %8:u32 = convert %7
    %9:ptr = offset %1, %4 * 4
    store global %9, %8
  }
}
*/
