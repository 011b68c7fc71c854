kernel void k(global int *a)
{
    int t[3] = {3, 1, 4};
    *a = t[*a];
}

/* IR:
kernel k(%0:ptr a) {
  %1:ptr = address @t.0
  %2:i32 = load global %0
  %3:ptr = offset %1, %2 * 4
  %4:i32 = load private %3
  store global %0, %4
}
*/
