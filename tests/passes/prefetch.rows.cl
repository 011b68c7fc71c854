kernel void k(global int *a, ulong n)
{
    a[(get_group_id(0) * 16 + get_local_id(1)) * n + get_local_id(0)] = 1;
}

/* IR:
kernel k(%0:ptr a [written], %1:u64 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  %4:u64 = query local_size(1)
  %5:i64 = convert %4
  region 0:i64, 0:i64, 0:i64, %3, %5, 1:i64 {
    %6:u64 = query group_id(0)
    %7:u64 = mul %6, 16:u64
    %8:u64 = query local_id(1)
    %9:u64 = add %7, %8
    %10:u64 = mul %9, %1
    %11:u64 = query local_id(0)
    %12:u64 = add %10, %11
    %13:ptr = offset %0, %12 * 4
    %14:u64 = add %6, 2:u64
    %15:u64 = mul %14, 16:u64
    %16:u64 = add %15, %8
    %17:u64 = mul %16, %1
    %18:u64 = add %17, %11
    %19:ptr = offset %0, %18 * 4
    prefetch %19
    store global %13, 1:i32
  }
}
*/
