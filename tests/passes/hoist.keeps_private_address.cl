kernel void k(global long *a, int n)
{
    float w[4];
    a[get_global_id(0)] = (long)w / n;
}

/* IR:
kernel k(%0:ptr a [written], %1:i32 n) version group, lanes along 0
  private @w.0: 16 bytes {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:ptr = address @w.0
    %5:u64 = bitcast %4
    %6:i64 = convert %5
    %7:i64 = convert %1
    %8:i64 = div %6, %7
    %9:u64 = query global_id(0)
    %10:ptr = offset %0, %9 * 8
    store global %10, %8
  }
}
*/
