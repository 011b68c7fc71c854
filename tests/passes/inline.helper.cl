void put(global int *to, int v) { *to = v; }
kernel void k(global int *a)
{
    put(a, 4);
}

/* IR:
kernel k(%0:ptr a) {
  store global %0, 4:i32
}
*/
