kernel void k(global int *a, ulong n)
{
    a[get_global_id(0) * n + get_global_id(1)] = 1;
}

/* IR:
kernel k(%0:ptr a [written], %1:u64 n) version group, lanes along 1 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  %4:u64 = query local_size(1)
  %5:i64 = convert %4
  region 0:i64, 0:i64, 0:i64, %3, %5, 1:i64 {
    %6:u64 = query global_id(0)
    %7:u64 = mul %6, %1
    %8:u64 = query global_id(1)
    %9:u64 = add %7, %8
    %10:ptr = offset %0, %9 * 4
    store global %10, 1:i32
  }
}
*/
