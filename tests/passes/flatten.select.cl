kernel void k(global int *a, int n)
{
    int v = 1;
    if (n > 0)
        v = n * 3;
    *a = v;
}

/* IR:
kernel k(%0:ptr a, %1:i32 n) {
  set $v.0 1:i32
  %2:bool = gt %1, 0:i32
  %3:i32 = mul never_overflows %1, 3:i32
  %4:i32 = get $v.0
  %5:i32 = select %2, %3, %4
  set $v.0 %5
  %6:i32 = get $v.0
  store global %0, %6
}
*/
