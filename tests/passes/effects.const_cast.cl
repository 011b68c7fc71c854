kernel void k(global const int *a, global const int *b, global int *unused)
{
    if (a)
        *(global int *)a = *b;
}

/* IR:
kernel k(%0:ptr a [written], %1:ptr b [read], %2:ptr unused) {
  %3:u64 = bitcast %0
  %4:bool = ne %3, 0:u64
  if %4 {
    %5:i32 = load global %1
    store global %0, %5
  }
}
*/
