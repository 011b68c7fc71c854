kernel void k(global const uchar4 *in, global uchar *out)
{
    uchar4 p = in[0];
    *out = p.y + in[1].y;
}

/* IR:
kernel k(%0:ptr in, %1:ptr out) {
  %2:ptr = offset %0, 1:i64 * 1
  %3:u8 = load global [byte 1 of a word] %2  ; p_y
  %4:i32 = convert %3
  %5:ptr = offset %0, 5:i64 * 1
  %6:u8 = load global %5
  %7:i32 = convert %6
  %8:i32 = add never_overflows %4, %7
  %9:u8 = convert %8
  store global %1, %9
}
*/
