kernel void k(global int *a, int n)
{
    global int *p = a + get_global_id(0) % n;
    for (int j = 0; j < n; j++, p += n)
        *p = j;
}

/* IR:
kernel k(%0:ptr a [written], %1:i32 n) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)
    %5:u64 = convert %1
    %6:u64 = rem %4, %5
    %7:ptr = offset %0, %6 * 4  ; p
    set $p_distance.0 0:i64
    set $j.1 0:i32
    loop #0 {
      %8:i32 = get $j.1
      %9:bool = ge %8, %1
      if %9 {
        break #0
      }
      %10:i64 = get $p_distance.0
      %11:ptr = offset %7, %10 * 4  ; p
      store global %11, %8
      %12:i32 = add never_overflows %8, 1:i32  ; j
      set $j.1 %12
      %13:i64 = convert %1
      %14:i64 = add %10, %13  ; p_distance
      set $p_distance.0 %14
    }
  }
}
*/
