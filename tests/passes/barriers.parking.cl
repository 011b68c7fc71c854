kernel void k(global int *a)
{
    size_t i = get_local_id(0);
    if (a[i])
        return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[i ^ 1] = 1;
}

/* IR:
kernel k(%0:ptr a [read, written]) version group, lanes along 0
  private @waits_at_of.0: 4 bytes for each work-item
  private @value_of.1: 4 bytes for each work-item {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %3:u64 = query local_id(0)
    %4:i64 = convert %3  ; item
    %5:ptr = address @waits_at_of.0
    %6:ptr = offset %5, %4 * 4
    store private %6, 0:i32
  }
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %7:u64 = query local_id(0)  ; i
    %8:i64 = convert %7  ; item
    %9:ptr = address @value_of.1
    %10:ptr = offset %9, %8 * 4
    %11:i32 = load private %10
    %12:bool = ne %11, 0:i32
    set $.0 %12
    %13:ptr = address @waits_at_of.0
    %14:ptr = offset %13, %8 * 4
    %15:i32 = load private %14  ; waits_at
    %16:bool = eq %15, 0:i32
    if %16 {
      %17:ptr = offset %0, %7 * 4
      %18:i32 = load global %17
      %19:bool = eq %18, 0:i32
      set $.0 %19
    }
    %20:bool = get $.0
    %21:i32 = select %20, 1:i32, 0:i32
    store private %10, %21
  }
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %22:u64 = query local_id(0)
    %23:i64 = convert %22  ; item
    %24:ptr = address @value_of.1
    %25:ptr = offset %24, %23 * 4
    %26:i32 = load private %25
    %27:ptr = address @waits_at_of.0
    %28:ptr = offset %27, %23 * 4
    %29:i32 = load private %28  ; waits_at
    %30:bool = eq %29, 0:i32
    %31:bool = eq %26, 0:i32
    %32:i32 = select %31, 1:i32, %29
    %33:i32 = select %30, %32, %29  ; waits_at
    store private %28, %33
  }
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %34:u64 = query local_id(0)  ; i
    %35:i64 = convert %34  ; item
    %36:ptr = address @waits_at_of.0
    %37:ptr = offset %36, %35 * 4
    %38:i32 = load private %37  ; waits_at
    %39:bool = eq %38, 0:i32
    if %39 {
      %40:u64 = xor %34, 1:u64
      %41:ptr = offset %0, %40 * 4
      store global %41, 1:i32
    }
  }
}
*/
