"""Private addresses as numbers, and buffers that end in the middle of an element."""

import ctypes
import mmap

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

# The channels that each reads of `in[i]`, whose type it gives.
READERS = {
    "first_field": ("Pixel", "in[i].r", [0]),
    "middle_field": ("Pixel", "in[i].g", [1]),
    "three_fields": ("Pixel", "in[i].r + in[i].g + in[i].b", [0, 1, 2]),
    "three_components": ("uchar4", "in[i].x + in[i].y + in[i].z", [0, 1, 2]),
    "vector_of_three": ("uchar3", "convert_uint3(in[i]).x + convert_uint3(in[i]).z", [0, 2]),
    "through_cast": ("uchar4", "((global const uchar *)in)[4 * i + 1]", [1]),
    "gathered": ("Pixel", "in[i ^ 5].r + in[i ^ 5].g", [0, 1]),
    "whole_vector": ("uchar4", "convert_uint4(in[i]).y", [1]),
}

SOURCE = """
typedef struct { uchar r, g, b, a; } Pixel;
kernel void mean_of_window(global const float *in, global float *out, int n) {
    float w[16], *end = w + n, sum = 0;
    for (int j = 0; j < n; j++)
        w[j] = in[get_global_id(0) + j];
    for (float *p = w; p != end; p++)
        sum += *p;
    out[get_global_id(0)] = sum * (1.0f / (end - w));
}
kernel void guard_by_address(global const float *in, global float *out, int n) {
    float w[16], *end = w + n;
    if (get_global_id(0) < end - w) {
        w[(int)in[get_global_id(0)]] = 5;
        out[get_global_id(0)] = w[(int)in[get_global_id(0)]] + (size_t)end % 4;
    }
}
""" + "".join(
    f"kernel void {name}(global const {kind} *in, global uint *out) {{ int i = get_global_id(0); out[i] = {text}; }}\n"
    for name, (kind, text, _) in READERS.items()
)


def test_a_difference_of_private_pointers_is_each_work_items_own(program):
    data, out = np.arange(20, dtype=np.float32), np.zeros(16, np.float32)
    program.mean_of_window((16,), None, data, out, 4)
    same(out, np.arange(16) + 1.5)
    program.guard_by_address((16,), None, data, out, 9)
    same(out[:10], [5] * 9 + [10.5])


@pytest.mark.parametrize("name", READERS)
def test_no_byte_is_read_past_the_last_that_the_source_reads(program, name):
    channels = READERS[name][2]
    pages = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.uint8)
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(pages.ctypes.data + mmap.PAGESIZE), mmap.PAGESIZE, 0) == 0
    pixels = np.arange(256, dtype=np.uint8).reshape(64, 4)
    length = 256 if name == "whole_vector" else 253 + max(channels)
    data, out = pages[mmap.PAGESIZE - length :][:256], np.zeros(64, np.uint32)
    data[:length] = pixels.ravel()[:length]
    program[name]((64,), None, data, out)
    same(out, pixels[np.arange(64) ^ 5 * (name == "gathered")][:, channels].sum(axis=1))
