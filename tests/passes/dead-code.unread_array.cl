kernel void k(global int *a, int n)
{
    int unread[4];
    unread[n] = 1;
    *a = n;
}

/* IR:
kernel k(%0:ptr a, %1:i32 n) {
  block #0 {
    store global %0, %1
  }
}
*/
