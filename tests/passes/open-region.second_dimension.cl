kernel void k(global int *a)
{
    a[get_global_id(1)] = 1;
}

/* IR:
kernel k(%0:ptr a [written]) version group, lanes along 0 {
  %1:u64 = query local_size(1)
  %2:i64 = convert %1
  region 0:i64, 0:i64, 0:i64, 1:i64, %2, 1:i64 {
    %3:u64 = query global_id(1)
    %4:ptr = offset %0, %3 * 4
    store global %4, 1:i32
  }
}
*/
