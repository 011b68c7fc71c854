kernel void k(global int *a, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        a[i] = 1;
}

/* IR:
kernel k(%0:ptr a [written], %1:u32 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  %4:u64 = query group_first(0)
  %5:i64 = convert %4
  %6:i64 = convert %1
  %7:i64 = sub never_overflows %6, %5
  %8:i64 = min %3, %7  ; end_x
  region 0:i64, 0:i64, 0:i64, %8, 1:i64, 1:i64 {
    %9:u64 = query global_id(0)  ; i
    %10:ptr = offset %0, %9 * 4
    store global %10, 1:i32
  }
}
*/
