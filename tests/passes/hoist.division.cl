kernel void k(global float *a, float d)
{
    size_t i = get_global_id(0);
    a[i] = 1 / d;
}

/* IR:
kernel k(%0:ptr a [written], %1:f32 d) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  %4:f32 = div 1:f32, %1
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %5:u64 = query global_id(0)  ; i
    %6:ptr = offset %0, %5 * 4
    store global %6, %4
  }
}
*/
