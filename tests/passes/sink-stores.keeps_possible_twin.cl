kernel void k(global int *a, constant int *b, global int *c)
{
    size_t i = get_global_id(0);
    a[i] = 1;
    c[i] = b[i];
}

/* IR:
kernel k(%0:ptr a [written], %1:ptr b [read], %2:ptr c [written]) version group, lanes along 0 {
  %3:u64 = query local_size(0)
  %4:i64 = convert %3
  region 0:i64, 0:i64, 0:i64, %4, 1:i64, 1:i64 {
    %5:u64 = query global_id(0)  ; i
    %6:ptr = offset %0, %5 * 4
    store global %6, 1:i32
    %7:ptr = offset %1, %5 * 4
    %8:i32 = load constant %7
    %9:ptr = offset %2, %5 * 4
    store global %9, %8
  }
}
*/
