kernel void k(global uchar *a, global uchar *b)
{
    size_t i = get_global_id(0);
    a[i] = (a[i] + b[i]) >> 1;
}

/* IR:
kernel k(%0:ptr a [read, written], %1:ptr b [read]) version group, lanes along 0 {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    %5:ptr = offset %0, %4 * 1
    %6:u8 = load global %5
    %7:ptr = offset %1, %4 * 1
    %8:u8 = load global %7
    %9:u16 = convert %6
    %10:u16 = convert %8
    %11:u16 = add %9, %10
    %12:u16 = shr %11, 1:u16
    %13:u8 = convert %12
    store global %5, %13
  }
}
*/
