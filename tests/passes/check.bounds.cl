// options: --checked
kernel void k(global int *a, int n)
{
    a[n] = 1;
}

/* IR:
kernel k(%0:ptr a [written], %1:i32 n) {
  %2:u64 = query argument_bytes(0)
  %3:ptr = address @message.0
  %4:u64 = convert %1
  %5:u64 = mul %4, 4:u64
  %6:ptr = offset %0, %1 * 4
  %7:bool = ge %5, %2
  %8:u64 = sub %2, %5
  %9:bool = lt %8, 4:u64
  %10:bool = or %7, %9
  if %10 {
    %11:i64 = convert %5
    %12:i64 = shr %11, 63:i64
    %13:i64 = xor %11, %12
    %14:i64 = div %13, 4:i64
    %15:i64 = xor %14, %12
    %16:u64 = shr %2, 2:u64
    %17:ptr = address @message.1
    %18:ptr = address @message.2
    %19:u64 = query global_id(0)
    %20:u64 = query global_id(1)
    %21:u64 = query global_id(2)
    call_c ocl2c_report %17, %18, 4:i32, %19, %20, %21, %3, %15, %3, %16
  } else {
    store global %6, 1:i32
  }
}
*/
