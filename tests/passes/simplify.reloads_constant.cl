kernel void k(global int *a, constant int *b)
{
    a[0] = *b;
    a[1] = *b;
}

/* IR:
kernel k(%0:ptr a, %1:ptr b)
  private @a.0: 8 bytes
  private @b.1: 8 bytes {
  %2:ptr = address @a.0
  set $a.0 %0
  %3:ptr = address @b.1
  set $b.1 %1
  block #0 {
    %4:i32 = load constant %1
    store global %0, %4
    %5:i32 = load constant %1
    %6:ptr = offset %0, 4:i64 * 1
    store global %6, %5
  }
}
*/
