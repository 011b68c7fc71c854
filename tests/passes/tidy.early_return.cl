kernel void k(global int *a, int n)
{
    if (n)
        return;
    *a = 1;
}

/* IR:
kernel k(%0:ptr a, %1:i32 n) {
  %2:bool = ne %1, 0:i32
  %3:bool = not %2
  if %3 {
    store global %0, 1:i32
  }
}
*/
