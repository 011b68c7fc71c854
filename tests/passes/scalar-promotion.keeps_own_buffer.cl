kernel void k(global int *a, int n)
{
    size_t i = get_global_id(0);
    for (int j = 0; j < n; j++)
        a[i] += a[j];
}

/* IR:
kernel k(%0:ptr a [read, written], %1:i32 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    set $j.0 0:i32
    loop #0 {
      %5:i32 = get $j.0
      %6:bool = ge %5, %1
      if %6 {
        break #0
      }
      %7:ptr = offset %0, %5 * 4
      %8:i32 = load global %7
      %9:ptr = offset %0, %4 * 4
      %10:i32 = load global %9
      %11:i32 = add never_overflows %10, %8
      store global %9, %11
      %12:i32 = add never_overflows %5, 1:i32  ; j
      set $j.0 %12
    }
  }
}
*/
