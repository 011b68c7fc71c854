#define EIGHT 1, 2, 3, 4, 5, 6, 7, 8
kernel void k(global int *a)
{
    int t[] = {*a, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT};
    *a = t[*a];
}

/* IR:
kernel k(%0:ptr a)
  private @t.0: 292 bytes {
  %1:ptr = address @t.0
  %2:i32 = load global %0
  set $element.0 0:i32
  loop #0 {
    %3:i32 = get $element.0
    %4:bool = ge %3, 72:i32
    if %4 {
      break #0
    }
    %5:ptr = offset %1, %3 * 4
    %6:ptr = offset %5, 4:i64 * 1
    %7:ptr = address @t_values.1
    %8:ptr = offset %7, %3 * 4
    %9:i32 = load constant %8
    store private %6, %9
    %10:i32 = add never_overflows %3, 1:i32  ; element
    set $element.0 %10
  }
  store private %1, %2
  %11:ptr = offset %1, %2 * 4
  %12:i32 = load private %11
  store global %0, %12
}
*/
