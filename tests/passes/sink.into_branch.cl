kernel void k(global float *a)
{
    size_t i = get_global_id(0);
    float v = a[i], square = v * v;
    if (v > 0)
        a[i] = square;
}

/* IR:
kernel k(%0:ptr a [read, written]) version group, lanes along 0 {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  set $local_x.0 0:i64
  %3:i64 = lane_count
  loop #0 {
    %4:i64 = get $local_x.0
    %5:i64 = sub never_overflows %2, %4
    %6:bool = lt %5, %3
    if %6 {
      break #0
    }
    %7:u64 = query group_first(0)
    %8:i64 = convert %7
    %9:i64 = add never_overflows %8, %4  ; i
    %10:ptr = offset %0, %9 * 4
    %11:f32v = load contiguous %10  ; v
    %12:f32v = splat 0:f32
    %13:boolv = gt %11, %12
    %14:bool = any %13
    if %14 {
      %15:f32v = mul %11, %11  ; square
      store contiguous masked %10, %15, %13
    }
    %16:i64 = add never_overflows %4, %3  ; local_x
    set $local_x.0 %16
  }
  loop #1 {
    %17:i64 = get $local_x.0
    %18:bool = ge %17, %2
    if %18 {
      break #1
    }
    %19:u64 = query group_first(0)
    %20:i64 = convert %19
    %21:i64 = add never_overflows %20, %17  ; i
    %22:ptr = offset %0, %21 * 4
    %23:f32 = load global %22  ; v
    %24:f32 = mul %23, %23  ; square
    %25:bool = gt %23, 0:f32
    if %25 {
      store global %22, %24
    }
    %26:i64 = add never_overflows %17, 1:i64  ; local_x
    set $local_x.0 %26
  }
}
*/
