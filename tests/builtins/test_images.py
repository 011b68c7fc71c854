"""Images against the specification's formulas. tests/kernels/images compares them with recorded devices."""

import ctypes
import itertools
import mmap

import image_model as model
import numpy as np
import ocl2c
import pytest
from calls import build
from values import DTYPES

SHAPES = {"1d": (7,), "1d_buffer": (7,), "1d_array": (3, 7), "2d": (5, 7), "2d_array": (3, 5, 7), "3d": (3, 5, 7)}
SAMPLED_KINDS = [kind for kind in SHAPES if kind != "1d_buffer"]
SUFFIXES = dict(float="f", int="i", uint="ui")
PLAIN_FORMATS = [("RGBA", "FLOAT"), ("R", "UNORM_INT8"), ("RG", "SNORM_INT16")]
SAMPLERS = [
    (normalised, address, linear)
    for normalised, linear in itertools.product([False, True], repeat=2)
    for address in ["NONE", "CLAMP_TO_EDGE", "CLAMP"] + ["REPEAT", "MIRRORED_REPEAT"] * normalised
]


def kernels(kind, colour):
    at = "at[i]" + {1: ".x", 2: ".xy", 3: ""}[len(SHAPES[kind])]
    read = f"colours[i] = read_image{SUFFIXES[colour]}(image"
    bodies = {
        "write": ("write_only", "int", f"write_image{SUFFIXES[colour]}(image, {at}, colours[i])"),
        "fetch": ("read_only", "int", f"{read}, {at})"),
    }
    if kind in SAMPLED_KINDS:
        bodies["index"] = ("read_only", "int", f"{read}, sampler, {at})")
        bodies["sample"] = ("read_only", "float", f"{read}, sampler, {at})")
    for name, (access, coordinate, body) in bodies.items():
        yield (
            f"kernel void {name}_{kind}_{colour}({access} image{kind}_t image, sampler_t sampler,\n"
            f"    global const {coordinate}4 *at, global {colour}4 *colours)\n"
            f"{{ size_t i = get_global_id(0); {body}; }}\n"
        )


QUERIES = """
kernel void query(read_only image1d_array_t rows, read_only image2d_t plane, write_only image3d_t volume,
                  read_only image2d_array_t planes, global int *out)
{
    vstore16((int16)(get_image_width(rows), get_image_array_size(rows), get_image_dim(plane), get_image_height(plane),
                     get_image_dim(volume), get_image_depth(volume), get_image_dim(planes),
                     get_image_array_size(planes), get_image_height(planes),
                     get_image_channel_order(plane) == CLK_RG,
                     get_image_channel_data_type(plane) == CLK_SIGNED_INT16), 0, out);
}
"""


@pytest.fixture(scope="module")
def program(path):
    pairs = [(kind, "float") for kind in SHAPES] + [("2d", "int"), ("2d", "uint")]
    sources = (source for pair in pairs for source in kernels(*pair))
    return build("".join(sources) + QUERIES, path)


def between_unreadable_pages(size):
    """Bytes that end at one such page, and start less than a page after another."""
    room = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * mmap.PAGESIZE), np.uint8)
    for offset in 0, room + mmap.PAGESIZE:
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), mmap.PAGESIZE, 0) == 0
    return memory[room + mmap.PAGESIZE - size :][:size]


class Picture:
    """Random pixels, with gaps between rows and between slices."""

    def __init__(self, kind, order, channel_type, random):
        self.kind, self.format, self.colour = kind, (order, channel_type), model.colour_type(channel_type)
        dtype = np.dtype(model.TYPES[channel_type])
        shape = (*(extent + 1 for extent in SHAPES[kind]), model.channel_count(order))
        self.whole = between_unreadable_pages(int(np.prod(shape)) * dtype.itemsize).view(dtype).reshape(shape)
        if dtype.kind == "f":
            self.whole[...] = random.uniform(-1, 1, shape)
        else:
            self.whole[...] = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, endpoint=True)
        self.pixels = self.whole[(slice(1, None),) * len(SHAPES[kind])]
        self.image = ocl2c.Image(self.pixels, order, channel_type)
        self.positions = np.array([[*reversed(at), 0, 0, 0][:4] for at in np.ndindex(SHAPES[kind])], np.int32)

    def run(self, program, name, at, sampler=(False, "NONE", False), colours=None):
        colours = np.zeros(at.shape, DTYPES[self.colour]) if colours is None else colours
        sampler = ocl2c.Sampler(*sampler[:2], "LINEAR" if sampler[2] else "NEAREST")
        program[f"{name}_{self.kind}_{self.colour}"]((len(at),), None, self.image, sampler, at, colours)
        return colours

    def check(self, program, name, at, sampler):
        border = model.colours(np.zeros(self.pixels.shape[-1], self.pixels.dtype), *self.format)
        want = model.sample(model.colours(self.pixels, *self.format), border, "array" in self.kind, at, *sampler)
        np.testing.assert_allclose(self.run(program, name, at, sampler), want, rtol=0, atol=3e-7, err_msg=str(sampler))


def random_colours(picture, count, random):
    if picture.colour != "float":
        bits = random.integers(0, 2**32, (count, 4)).astype(DTYPES[picture.colour])
        return bits >> random.integers(0, 32, bits.shape).astype(bits.dtype)
    colours = random.uniform(-1.2, 1.2, (count, 4)).astype(np.float32)
    colours[:7] = np.array([0, 1, -1, 0.5, np.nan, np.inf, -1e30])[:, None]
    return colours


CASES = [("2d", order, channel_type) for order in model.ORDERS for channel_type in model.TYPES]
CASES += [(kind, *plain) for kind in SHAPES if kind != "2d" for plain in PLAIN_FORMATS]


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_reads(program, case, random):
    picture = Picture(*case, random)
    picture.check(program, "fetch", picture.positions, (False, "NONE", False))
    if picture.kind not in SAMPLED_KINDS:
        return
    for address in "CLAMP", "CLAMP_TO_EDGE":
        picture.check(program, "index", random.integers(-3, 10, (201, 4)).astype(np.int32), (False, address, False))
    # Multiples of 1/64 make every weight exact, and often fall on the edge of a pixel.
    at = (random.integers(-100, 200, (501, 4)) / 64).astype(np.float32)
    for sampler in SAMPLERS:
        if picture.colour == "float" or not sampler[2]:
            picture.check(program, "sample", at if sampler[0] else at * 4, sampler)


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_writes_change_their_own_pixel_and_none_outside(program, case, random):
    picture = Picture(*case, random)
    want, count = picture.whole.copy(), len(picture.positions)
    strays = [
        picture.positions + step * np.eye(4, dtype=int)[axis] for axis in range(want.ndim - 1) for step in (7, -7)
    ]
    at = np.concatenate([picture.positions, *strays]).astype(np.int32)
    colours = random_colours(picture, len(at), random)
    picture.run(program, "write", at, colours=colours)
    pixels = model.stored(colours[:count], *picture.format).reshape(picture.pixels.shape)
    want[(slice(1, None),) * (want.ndim - 1)] = pixels
    np.testing.assert_array_equal(picture.whole, want)


@pytest.mark.parametrize("kind", SAMPLED_KINDS)
def test_reads_stay_inside_whatever_the_coordinates(program, kind, random):
    picture = Picture(kind, "R", "UNORM_INT8", random)
    picture.whole[...], picture.pixels[...] = 255, 0
    floats = np.array([np.nan, np.inf, -np.inf, 3e38, -3e38, 2**31, -(2**31), -1e-30, 1, 0], np.float32)
    integers = np.array([-(2**31), 2**31 - 1, -1, 0, 7, 2**16], np.int32)
    for (name, values), sampler in itertools.product([("sample", floats), ("index", integers)], SAMPLERS):
        red = picture.run(program, name, random.choice(values, (501, 4)), sampler)[:, 0]
        assert not np.nan_to_num(red).any()


@pytest.mark.parametrize("channel_type", [name for name in model.TYPES if "NORM" in name])
def test_the_ends_of_normalised_channels_are_exact(program, channel_type, random):
    picture = Picture("1d", "R", channel_type, random)
    limits = np.iinfo(picture.pixels.dtype)
    picture.pixels[:3, 0] = limits.min, 0, limits.max
    assert picture.run(program, "fetch", picture.positions[:3])[:, 0].tolist() == [np.sign(limits.min), 0, 1]


def test_queries(program, random):
    images = [Picture(kind, "RG", "SIGNED_INT16", random).image for kind in ("1d_array", "2d", "3d", "2d_array")]
    out = np.zeros(16, np.int32)
    program.query((1,), None, *images, out)
    assert out.tolist() == [7, 3, 7, 5, 5, 7, 5, 3, 0, 3, 7, 5, 3, 5, 1, 1]
