kernel void k(global float *a)
{
    struct { float x, y; } p = {1, 2};
    *a = p.y;
}

/* IR:
kernel k(%0:ptr a)
  private @a.0: 8 bytes
  private @p.1: 8 bytes {
  %1:ptr = address @a.0
  set $a.0 %0
  block #0 {
    %2:ptr = address @p.1
    set $p_x.1 1:f32
    %3:ptr = offset %2, 4:i64 * 1
    set $p_y.2 2:f32
    %4:ptr = address @p.1
    %5:ptr = offset %4, 4:i64 * 1
    %6:f32 = get $p_y.2
    %7:ptr = address @a.0
    %8:ptr = get $a.0
    store global %8, %6
  }
}
*/
