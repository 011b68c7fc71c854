/* A conversion that meets its operand only after vectorising, where a rule must not bring in a scalar constant. */

kernel void byte_of_quotient(global uchar *out, global const int *in, int n)
{
    uint i = get_global_id(0);
    uchar value = out[i];
    if (i <= n - 1) {
        value /= in[0] + 1;
        out[i] = 3;
    }
    out[128 + i] += (uchar)(value ^ value >> 8);
}
