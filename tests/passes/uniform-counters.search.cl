kernel void k(global int *a)
{
    size_t i = get_global_id(0);
    long j = 0;
    while (a[i + j])
        j++;
    a[i] = j;
}

/* IR:
kernel k(%0:ptr a [read, written]) version group, lanes along 0 {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %3:u64 = query global_id(0)  ; i
    set $j.0 0:i64
    set $j_now.1 0:i64
    loop #0 {
      %4:i64 = get $j_now.1
      %5:u64 = convert %4
      %6:u64 = add %3, %5
      %7:ptr = offset %0, %6 * 4
      %8:i32 = load global %7
      %9:bool = eq %8, 0:i32
      if %9 {
        break #0
      }
      %10:i64 = add never_overflows %4, 1:i64  ; j
      set $j_now.1 %10
      set $j.0 %10
    }
    %11:i64 = get $j.0
    %12:i32 = convert %11
    %13:ptr = offset %0, %3 * 4
    store global %13, %12
  }
}
*/
