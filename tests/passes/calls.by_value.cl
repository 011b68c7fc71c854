__attribute__((noinline)) void step(uint *state, uint *out)
{
    *out = state[0];
    state[0] += state[1];
}

kernel void k(global uint *a)
{
    uint state[2] = {a[0], a[1]}, out;
    step(state, &out);
    a[2] = out * state[0];
}

/* IR:
kernel k(%0:ptr a) {
  %1:u32 = load global %0  ; state_0
  %2:ptr = offset %0, 4:i64 * 1
  %3:u32 = load global %2  ; state_1
  %4:u32 = call step %1, %3
  %5:u32 = result 0 of %4  ; state_0
  %6:u32 = result 1 of %4  ; out
  %7:u32 = mul %6, %5
  %8:ptr = offset %0, 8:i64 * 1
  store global %8, %7
}
*/
