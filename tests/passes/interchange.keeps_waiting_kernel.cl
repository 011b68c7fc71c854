kernel void k(volatile global int *done, global int *a, ulong n)
{
    size_t i = get_global_id(0);
    while (!done[i])
        ;
    int sum = 0;
    for (ulong j = 0; j < n; j++)
        sum += a[j * n + i];
    done[i + 1] = sum;
}

/* IR:
kernel k(%0:ptr done [read, written], %1:ptr a [read], %2:u64 n) version group, lanes along 0 {
  %3:u64 = query local_size(0)
  %4:i64 = convert %3
  region 0:i64, 0:i64, 0:i64, %4, 1:i64, 1:i64 {
    %5:u64 = query global_id(0)  ; i
    loop #0 waits {
      %6:ptr = offset %0, %5 * 4
      %7:i32 = load volatile global %6
      %8:bool = ne %7, 0:i32
      if %8 {
        break #0
      }
    }
    set $sum.0 0:i32
    set $j.1 0:u64
    loop #1 {
      %9:u64 = get $j.1
      %10:bool = ge %9, %2
      if %10 {
        break #1
      }
      %11:u64 = mul %9, %2
      %12:u64 = add %11, %5
      %13:ptr = offset %1, %12 * 4
      %14:i32 = load global %13
      %15:i32 = get $sum.0
      %16:i32 = add never_overflows %15, %14  ; sum
      set $sum.0 %16
      %17:u64 = add %9, 1:u64  ; j
      set $j.1 %17
    }
    %18:i32 = get $sum.0
    %19:u64 = add %5, 1:u64
    %20:ptr = offset %0, %19 * 4
    store volatile global %20, %18
  }
}
*/
