kernel void k(global int *a)
{
    int t[2] = {3, 1};
    t[1] = 5;
    *a = t[*a];
}

/* IR:
kernel k(%0:ptr a)
  private @t.0: 8 bytes {
  %1:ptr = address @t.0
  store private %1, 3:i32
  %2:ptr = offset %1, 4:i64 * 1
  store private %2, 1:i32
  store private %2, 5:i32
  %3:i32 = load global %0
  %4:ptr = offset %1, %3 * 4
  %5:i32 = load private %4
  store global %0, %5
}
*/
