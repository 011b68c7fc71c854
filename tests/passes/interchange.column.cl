kernel void k(global int *a, ulong n)
{
    size_t i = get_global_id(0);
    int sum = 0;
    for (ulong j = 0; j < n; j++)
        sum += a[j * n + i];
    a[i] = sum;
}

/* IR:
kernel k(%0:ptr a [read, written], %1:u64 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    set $sum.0 0:i32
    set $j_begin.1 0:u64
    loop #0 {
      %5:u64 = get $j_begin.1
      %6:bool = ge %5, %1
      if %6 {
        break #0
      }
      %7:u64 = sub %1, %5
      %8:u64 = min %7, 8:u64
      %9:u64 = add never_overflows %5, %8  ; j_end
      set $j.2 %5
      loop #1 {
        %10:u64 = get $j.2
        %11:bool = ge %10, %9
        if %11 {
          break #1
        }
        %12:u64 = mul %10, %1
        %13:u64 = add %12, %4
        %14:ptr = offset %0, %13 * 4
        %15:i32 = load global %14
        %16:i32 = get $sum.0
        %17:i32 = add never_overflows %16, %15  ; sum
        set $sum.0 %17
        %18:u64 = add %10, 1:u64  ; j
        set $j.2 %18
      }
      barrier
      set $j_begin.1 %9
    }
    %19:i32 = get $sum.0
    %20:ptr = offset %0, %4 * 4
    store global %20, %19
  }
}
*/
