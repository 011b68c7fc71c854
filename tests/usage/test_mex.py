"""The MEX gateway, in Octave."""

from workshop import SAXPY, STRICT

KERNELS = (
    SAXPY
    + """
typedef struct { int count; float scale; } Settings;
kernel void values(global double *out, char small, ulong big, float3 vector, Settings settings, global long *exact)
{
    out[0] = small, out[1] = vector.z, out[2] = settings.count * settings.scale;
    *exact = big - 1;
}
kernel void sums(global const float4 *in, global const uchar *mask, local float *parts, global float *out)
{
    parts[get_local_id(0)] = !mask || mask[get_global_id(0)] ? in[get_global_id(0)].w : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = parts[0] + parts[1];
}
kernel void ids(global int *out) { out[get_global_id(1) * 3 + get_global_id(0)] = 1; }
kernel void where(global const double *in, global ulong *address) { *address = (ulong)in; }
"""
)

SCRIPT = r"""
function fails(call, expected)
  try
    call();
  catch failure
    assert(~isempty(strfind(failure.message, expected)), 'expected "%s" in "%s"', expected, failure.message);
    return;
  end
  error('no error, but expected "%s"', expected);
end

x = single(reshape(1:6, 2, 3));
y = ones(2, 3, 'single');
alias = y;
result = k('saxpy', 6, x, y, 2);
assert(result, 2 * x + 1);
assert(isequal(y, alias, ones(2, 3)));
assert(k('saxpy', 6, x, x, int8(2), 'Threads', 2), 3 * x);
assert(k('saxpy', 0, [], [], 2), []);

settings = [typecast(int32(3), 'uint8'), typecast(single(0.5), 'uint8')];
[out, exact] = k('values', 1, 1:3, -128, bitshift(uint64(1), 62) + 2, [1 2 3], settings, int64(0));
assert(out, [-128 3 1.5]);
assert(exact == bitshift(int64(1), 62) + 1);

in = single(reshape(1:16, 4, 4));
assert(k('sums', 4, in, [], 8, single([0 0]), 'LocalSize', 2), single([12 28]));
assert(k('sums', 4, in, logical([1 0 0 1]), 8, single([0 0]), 'LocalSize', 2), single([4 16]));
assert(k('ids', [2 1], zeros(3, 2, 'int32'), 'Offset', [1 1]), int32([0 0; 0 1; 0 1]));

% Temporary copies would reuse one address.
big = rand(1000);
first = k('where', 1, big, uint64(0));
other = rand(1000);
assert(k('where', 1, big, uint64(0)) == first && k('where', 1, other, uint64(0)) ~= first);

fails(@() k(6, x, y, 2), "[y] = k('saxpy', global_size, x, y, a)");
fails(@() k('axpy', 6, x, y, 2), 'must name a kernel');
fails(@() k('saxpy', 6, x, y), 'too few arguments');
fails(@() k('saxpy', 6, x, y, 2, 3), 'too many arguments');
fails(@() nthargout(2, @k, 'saxpy', 6, x, y, 2), 'too many outputs');
fails(@() k('saxpy', 6, double(x), y, 2), "'x' is double, but the kernel takes float*; pass single(x)");
fails(@() k('saxpy', 6, x * 1i, y, 2), "'x' is complex");
fails(@() k('saxpy', 6, sparse(6, 1), y, 2), "'x' is sparse");
fails(@() k('saxpy', 6, {x}, y, 2), "'x' is of class cell");
fails(@() k('saxpy', 6, x, y, [1 2]), "'a' has 2 elements, but a float has 1");
fails(@() k('saxpy', 6, x, y, 1e300), 'too large for a float');
fails(@() k('saxpy', -6, x, y, 2), "'global_size' is -6");
fails(@() k('saxpy', [1 1 1 1], x, y, 2), 'must have 1 to 3');
fails(@() k('saxpy', 6, x, y, 2, 'Threads'), 'pairs');
fails(@() k('saxpy', 6, x, y, 2, 'Threads', NaN), 'whole number');
fails(@() k('saxpy', 6, x, y, 2, 'Cores', 2), "'Cores' is no option");
fails(@() k('saxpy', 6, x, y, 2, 'LocalSize', 4), 'local size');
fails(@() k('values', 1, 1:3, 128, 1, [1 2 3], settings, int64(0)), 'from -128 to 127');
fails(@() k('values', 1, 1:3, 0.5, 1, [1 2 3], settings, int64(0)), 'whole number');
fails(@() k('values', 1, 1:3, 0, 1, [1 2 3], uint8(1), int64(0)), 'its 8 bytes');
fails(@() k('sums', 1, single(1:6), [], 8, single(0)), 'multiple of 4');

fails(@() checked(7, x, y, 2), 'checked.cl:5');
many = ones(1e6, 1, 'single');
for round = 1:3
  assert(all(checked(numel(many), many, many, 2, 'Threads', 3) == 3));
  clear checked;
end
disp('right');
"""


def test_calls_results_and_errors(shop):
    for name, source, options in [("k", KERNELS, []), ("checked", SAXPY, ["--checked"])]:
        shop.translate(name, source, "--mex", *options)
        shop.run("mkoctfile", "--mex", "-O0", "-fopenmp", *STRICT, f"{name}.c")
    assert "k.h" not in shop.files()
    shop.write("script.m", "1;" + SCRIPT)
    assert shop.run("octave-cli", "--norc", "script.m") == "right\n"


def test_images_are_refused(shop):
    shop.write("k.cl", "kernel void k(\nread_only image2d_t picture) {}")
    assert "k.cl:2:21: error: a MEX function cannot take images" in shop.error("ocl2c", "--mex", "k.cl")
