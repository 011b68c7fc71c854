kernel void k(global int *a, constant int *b, int n)
{
    size_t i = get_global_id(0);
    for (int j = 0; j < n; j++)
        a[i] += b[j];
}

/* IR:
kernel k(%0:ptr a [read, written], %1:ptr b [read], %2:i32 n) version disjoint, lanes along 0 {
  %3:u64 = query local_size(0)
  %4:i64 = convert %3
  region 0:i64, 0:i64, 0:i64, %4, 1:i64, 1:i64 {
    %5:u64 = query global_id(0)  ; i
    set $j.0 0:i32
    %6:bool = gt %2, 0:i32
    if %6 {
      %7:ptr = offset %0, %5 * 4
      %8:i32 = load global %7  ; a_held
      set $a_held.1 %8
      loop #0 {
        %9:i32 = get $j.0
        %10:bool = ge %9, %2
        if %10 {
          break #0
        }
        %11:ptr = offset %1, %9 * 4
        %12:i32 = load constant %11
        %13:i32 = get $a_held.1
        %14:i32 = add never_overflows %13, %12  ; a_held
        set $a_held.1 %14
        %15:i32 = add never_overflows %9, 1:i32  ; j
        set $j.0 %15
      }
      %16:i32 = get $a_held.1
      store global %7, %16
    }
  }
}
*/
