// options: --scalar
kernel void k(local int *t)
{
    atomic_add(t, 2);
}

/* IR:
kernel k(%0:ptr t [read, written]) version group, lanes along 0 {
  %1:u64 = query local_size(0)
  %2:i64 = convert %1
  %3:u64 = query local_size(1)
  %4:i64 = convert %3
  %5:u64 = query local_size(2)
  %6:i64 = convert %5
  set $local_z.0 0:i64
  loop #0 {
    %7:i64 = get $local_z.0
    %8:bool = ge %7, %6
    if %8 {
      break #0
    }
    set $local_y.1 0:i64
    loop #1 {
      %9:i64 = get $local_y.1
      %10:bool = ge %9, %4
      if %10 {
        break #1
      }
      set $local_x.2 0:i64
      loop #2 {
        %11:i64 = get $local_x.2
        %12:bool = ge %11, %2
        if %12 {
          break #2
        }
        %13:i32 = load local %0
        %14:i32 = add %13, 2:i32
        store local %0, %14
        %15:i64 = add never_overflows %11, 1:i64  ; local_x
        set $local_x.2 %15
      }
      %16:i64 = add never_overflows %9, 1:i64  ; local_y
      set $local_y.1 %16
    }
    %17:i64 = add never_overflows %7, 1:i64  ; local_z
    set $local_z.0 %17
  }
}
*/
