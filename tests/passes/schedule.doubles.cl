kernel void k(global double *a)
{
    size_t i = get_global_id(0);
    a[i] *= 2;
}

/* IR:
kernel k(%0:ptr a [read, written]) version group, lanes along 0 {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  region [1 x 1 vectors of 64-bit lanes] 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %3:u64 = query global_id(0)  ; i
    %4:ptr = offset %0, %3 * 8
    %5:f64 = load global %4
    %6:f64 = mul %5, 2:f64
    store global %4, %6
  }
}
*/
