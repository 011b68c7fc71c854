kernel void k(global int *next, global int *out, int n)
{
    for (int j; (j = atomic_inc(next)) < n;)
        out[j] = 1;
}

/* IR:
kernel k(%0:ptr next [read, written], %1:ptr out [written], %2:i32 n) {
  loop #0 {
    %3:i32 = atomic add global %0, 1:i32  ; j
    %4:bool = ge %3, %2
    if %4 {
      break #0
    }
    %5:ptr = offset %1, %3 * 4
    store global %5, 1:i32
  }
}
*/
