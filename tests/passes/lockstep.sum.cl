// options: -w
kernel void k(volatile local int *s)
{
    size_t l = get_local_id(0);
    s[l] = 1;
    s[l] = s[l + 1];
}

/* IR:
kernel k(%0:ptr s [read, written]) {
  %1:u64 = query local_id(0)  ; l
  %2:ptr = offset %0, %1 * 4
  barrier
  store volatile local %2, 1:i32
  barrier
  %3:u64 = add %1, 1:u64
  %4:ptr = offset %0, %3 * 4
  %5:i32 = load volatile local %4
  barrier
  store volatile local %2, %5
  barrier
}
*/
