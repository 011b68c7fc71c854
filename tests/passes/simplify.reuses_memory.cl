kernel void k(global int *a, local int *t)
{
    *a = 1;
    *t = 2;
    a[1] = *a;
}

/* IR:
kernel k(%0:ptr a, %1:ptr t)
  private @a.0: 8 bytes
  private @t.1: 8 bytes {
  %2:ptr = address @a.0
  set $a.0 %0
  %3:ptr = address @t.1
  set $t.1 %1
  block #0 {
    store global %0, 1:i32
    store local %1, 2:i32
    %4:ptr = offset %0, 4:i64 * 1
    store global %4, 1:i32
  }
}
*/
