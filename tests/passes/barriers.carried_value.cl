kernel void k(global int *a)
{
    size_t i = get_local_id(0);
    int v = a[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[i ^ 1] = v;
}

/* IR:
kernel k(%0:ptr a [read, written]) version group, lanes along 0
  private @v_of.0: 4 bytes for each work-item {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %3:u64 = query local_id(0)  ; i
    %4:i64 = convert %3  ; item
    %5:ptr = address @v_of.0
    %6:ptr = offset %5, %4 * 4
    %7:ptr = offset %0, %3 * 4
    %8:i32 = load global %7  ; v
    store private %6, %8
  }
  region 0:i64, 0:i64, 0:i64, %2, 1:i64, 1:i64 {
    %9:u64 = query local_id(0)  ; i
    %10:i64 = convert %9  ; item
    %11:ptr = address @v_of.0
    %12:ptr = offset %11, %10 * 4
    %13:i32 = load private %12  ; v
    %14:u64 = xor %9, 1:u64
    %15:ptr = offset %0, %14 * 4
    store global %15, %13
  }
}
*/
