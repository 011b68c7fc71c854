kernel void k(global float *a)
{
    size_t i = get_global_id(0);
    a[i] += 1;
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
    %11:f32v = load contiguous %10
    %12:f32v = splat 1:f32
    %13:f32v = add %11, %12
    store contiguous %10, %13
    %14:i64 = add never_overflows %4, %3  ; local_x
    set $local_x.0 %14
  }
  loop #1 {
    %15:i64 = get $local_x.0
    %16:bool = ge %15, %2
    if %16 {
      break #1
    }
    %17:u64 = query group_first(0)
    %18:i64 = convert %17
    %19:i64 = add never_overflows %18, %15  ; i
    %20:ptr = offset %0, %19 * 4
    %21:f32 = load global %20
    %22:f32 = add %21, 1:f32
    store global %20, %22
    %23:i64 = add never_overflows %15, 1:i64  ; local_x
    set $local_x.0 %23
  }
}
*/
