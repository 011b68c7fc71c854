kernel void k(global int *a, int n)
{
    size_t i = get_global_id(0);
    int p[8];
    p[n] = a[i];
    a[i] = p[n / 2];
}

/* IR:
kernel k(%0:ptr a [read, written], %1:i32 n) version group, lanes along 0
  private @p.0: 32 bytes for each lane {
  %2:u64 = query local_size(0)
  %3:i64 = convert %2
  region [1 x 1 vectors of 32-bit lanes] 0:i64, 0:i64, 0:i64, %3, 1:i64, 1:i64 {
    %4:u64 = query global_id(0)  ; i
    %5:ptr = address @p.0
    %6:ptr = offset %0, %4 * 4
    %7:i32 = load global %6
    %8:u64 = query gang_slots(0)
    %9:i32 = convert %8
    %10:i32 = mul never_overflows %1, %9
    %11:u64 = query gang_slot(0)
    %12:i32 = convert %11
    %13:i32 = add never_overflows %10, %12
    %14:ptr = offset %5, %13 * 4
    store private %14, %7
    %15:i32 = div %1, 2:i32
    %16:i32 = mul never_overflows %15, %9
    %17:i32 = add never_overflows %16, %12
    %18:ptr = offset %5, %17 * 4
    %19:i32 = load private %18
    store global %6, %19
  }
}
*/
