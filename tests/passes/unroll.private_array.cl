kernel void k(global int *a)
{
    int p[2];
    for (int j = 0; j < 2; j++)
        p[j] = a[j];
    *a = p[0] * p[1];
}

/* IR:
kernel k(%0:ptr a) {
  %1:i32 = load global %0  ; p_0
  %2:ptr = offset %0, 4:i64 * 1
  %3:i32 = load global %2  ; p_1
  %4:i32 = mul never_overflows %1, %3
  store global %0, %4
}
*/
