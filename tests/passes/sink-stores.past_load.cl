kernel void k(global int *restrict a, global int *b)
{
    size_t i = get_global_id(0);
    a[i] = 1;
    b[i] *= 3;
}

/* IR:
kernel k(%0:ptr a [written], %1:ptr b [read, written]) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    %5:ptr = offset %0, %4 * 4
    %6:ptr = offset %1, %4 * 4
    %7:i32 = load global %6
    store global %5, 1:i32
    %8:i32 = mul never_overflows %7, 3:i32
    store global %6, %8
  }
}
*/
