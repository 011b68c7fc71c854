kernel void k(global int *a, int n)
{
    int j;
    for (j = 0; j < n; j++)
        a[j] = 1;
    for (j = 0; j < n; j++)
        a[j] = 2;
}

/* IR:
kernel k(%0:ptr a, %1:i32 n) {
  set $j.0 0:i32
  loop #0 {
    %2:i32 = get $j.0
    %3:bool = ge %2, %1
    if %3 {
      break #0
    }
    %4:ptr = offset %0, %2 * 4
    store global %4, 1:i32
    %5:i32 = add never_overflows %2, 1:i32  ; j
    set $j.0 %5
  }
  set $j.1 0:i32
  loop #1 {
    %6:i32 = get $j.1
    %7:bool = ge %6, %1
    if %7 {
      break #1
    }
    %8:ptr = offset %0, %6 * 4
    store global %8, 2:i32
    %9:i32 = add never_overflows %6, 1:i32  ; j
    set $j.1 %9
  }
}
*/
