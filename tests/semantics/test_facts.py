"""Code that is translated for a launch: it gives the same bits, and refuses any other launch."""

import re

import numpy as np
import ocl2c
import pytest

SCALE = """kernel void k(global const float *x, global float *y, int stride, float a)
{
    local float first;
    if (get_local_id(0) == 0) first = x[get_group_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = a * x[get_global_id(0) * stride] + first + get_num_groups(0) + get_global_size(1);
}"""
BLUR = """float4 at(read_only image2d_t in, sampler_t how, float2 place) { return read_imagef(in, how, place); }
kernel void k(read_only image2d_t in, read_only image2d_t other, sampler_t how, write_only image2d_t out)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float2 near = convert_float2(place) * 0.3f - 0.7f;
    write_imagef(out, place, at(in, how, near) + at(other, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, near));
}"""


@pytest.fixture(autouse=True)
def quick_builds(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("OCL2C_CACHE_DIR", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("OCL2C_CFLAGS", "-O0")


def scale(program, size=(32,), local=(8,), stride=2, a=-1.5, in_place=False, **keywords):
    x, y = np.arange(200, dtype=np.float32), np.zeros(200, np.float32)
    program.k(size, local, x, x if in_place else y, stride, a, **keywords)
    return y


@pytest.mark.parametrize(
    "fact, other, message",
    [
        ("--local-size=8", {"local": (4,)}, r"--local-size \(8, 1, 1\)"),
        ("--global-size=32", {"size": (32, 2), "local": (8, 1)}, "--global-size"),
        ("--global-size=any,1", {"size": (32, 2), "local": (8, 1)}, "--global-size"),
        ("--argument=stride=2", {"stride": 3}, "--argument=stride=2"),
        ("--argument=a=-1.5", {"a": 1.5}, "--argument=a=-1.5"),
        ("--assume=disjoint", {"in_place": True}, "--assume=disjoint"),
        ("--assume=small-ids", {"global_offset": (2**31 - 8,)}, "--assume=small-ids"),
    ],
)
def test_a_fact_keeps_the_result_and_is_enforced(fact, other, message, capsys):
    program = ocl2c.build(SCALE, ["--verify", "--explain", fact])
    assert re.search(f"'k' is translated for {fact}", capsys.readouterr().err)
    assert scale(program).tobytes() == scale(ocl2c.build(SCALE)).tobytes()
    with pytest.raises(ValueError, match=message):
        scale(program, **other)


def test_groups_of_one():
    program = ocl2c.build(SCALE, "--verify --local-size=1")
    assert scale(program, local=None).tobytes() == scale(ocl2c.build(SCALE), local=(1,)).tobytes()


@pytest.mark.parametrize(
    "order, channel, dtype, sampler",
    [
        ("RGBA", "UNORM_INT8", np.uint8, (False, "CLAMP_TO_EDGE", "LINEAR")),
        ("R", "FLOAT", np.float32, (True, "REPEAT", "NEAREST")),
        ("RG", "SNORM_INT16", np.int16, (True, "MIRRORED_REPEAT", "LINEAR")),
    ],
)
def test_formats_and_samplers(order, channel, dtype, sampler):
    pixels = np.random.default_rng(1).integers(0, 120, (5, 21, len(order))).astype(dtype)
    other = ocl2c.Image(np.full((3, 3, 4), 9, np.uint8), "BGRA", "UNORM_INT8")

    def blurred(program, image):
        out = np.zeros((5, 21, 4), np.float32)
        program.k((21, 5), None, image, other, ocl2c.Sampler(*sampler), ocl2c.Image(out, "RGBA", "FLOAT"))
        return out.tobytes()

    how = ",".join([*sampler[1:], *["NORMALIZED_COORDS"] * sampler[0]])
    values = [f"in={order},{channel}", "other=BGRA,UNORM_INT8", f"how={how}", "out=RGBA,FLOAT"]
    program = ocl2c.build(BLUR, ["--verify", *(f"--argument={value}" for value in values)])
    image = ocl2c.Image(pixels, order, channel)
    assert blurred(program, image) == blurred(ocl2c.build(BLUR), image)
    with pytest.raises(ValueError, match=f"--argument=in={order}"):
        blurred(program, other)


@pytest.mark.parametrize(
    "option, message",
    [
        ("--local-size=0", "up to three sizes"),
        ("--local-size=any", "up to three sizes"),
        ("--global-size=1,2,3,4", "up to three sizes"),
        ("--local-size=100,100", "at most 8192"),
        ("--assume=fast", "or nothing; not 'fast'"),
        ("--argument=stride", "NAME=VALUE"),
        ("--argument=stride=1.5", "a number that fits int"),
        ("--argument=stride=3000000000", "a number that fits int"),
        ("--argument=x=1", "only a scalar, an image or a sampler"),
        ("--argument=z=1", "no kernel has a parameter 'z'"),
        ("--register-bytes=8", "16, 32 or 64"),
        ("--kernel=other", "there is no kernel 'other'"),
    ],
)
def test_bad_facts_are_refused(option, message):
    with pytest.raises(ocl2c.BuildError, match=message):
        ocl2c.build(SCALE, [option])
