import io

import numpy as np
import pytest

RECORD = np.dtype([("tag", "i1"), ("weight", "f8"), ("counts", "i2", 3)], align=True)
GRID = np.arange(24).reshape(2, 3, 4)


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def copy(desk, kind, contents, **settings):
    desk.write("in.npy", contents)
    return desk.prebuilt("run", f"kernel copy_{kind}\nglobal size(in)\nin = in.npy\nout[size(in)]", **settings)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("kind", "dtype"), [("float", "<f4"), ("double", ">f8"), ("int", ">i4")])
def test_every_order_and_version(desk, kind, dtype, order, version):
    copy(desk, kind, saved(GRID.astype(dtype, order), version))
    assert desk.result("out").tolist() == list(range(24))


def test_a_result_has_the_shape_of_its_file(desk):
    desk.write("grid.npy", saved(GRID.astype(">f4", "F")))
    desk.prebuilt("run", "kernel copy_float\nglobal size(out, 2)\nin[4] = -1\nout = grid.npy")
    assert desk.result("out").tolist() == np.where(GRID < 4, -1, GRID).tolist()


def test_no_dimensions(desk):
    desk.write("place.npy", saved(np.array(2, ">i4")))
    desk.prebuilt("run", "kernel store_at\nglobal 1\nplace = place.npy\nout[place + 1]")
    assert desk.result("out").tolist() == [0, 0, 1]
    copy(desk, "double", saved(np.array(0.25)))
    assert desk.result("out").tolist() == [0.25]


def test_complex_numbers_and_raw_bytes(desk):
    copy(desk, "float2", saved(np.array([1 + 2j, 3 - 4j], ">c8")))
    assert desk.result("out").tolist() == [[1, 2], [3, -4]]
    copy(desk, "int", saved(np.array([7, -8], "<i4").view(np.uint8)))
    assert desk.result("out").tolist() == [7, -8]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("name", ["weight", "größe", "質量"])
def test_structured_arrays(desk, order, name):
    dtype = np.dtype([("tag", "i1"), (name, "f8"), ("counts", "i2", 3)], align=True).newbyteorder(order)
    records = np.array([(1, 0.5, [2, 3, 4]), (5, -1, [6, 7, 8])], dtype)
    desk.write("in.npy", saved(records, (1, 0) if name != "質量" else (3, 0)))
    desk.write("out.npy", saved(np.zeros_like(records), (3, 0)))
    desk.prebuilt("run", "kernel copy_Record\nglobal 2\nin = in.npy\nout = out.npy")
    for field in dtype.names:
        assert desk.result("out")[field].tolist() == records[field].tolist()


@pytest.mark.parametrize(
    ("kind", "contents", "message"),
    [
        ("float", saved(np.zeros(4)), "in.npy holds float64, but 'in' takes float; save it with astype(np.float32)"),
        ("int", saved(np.zeros(4, np.uint32)), "holds uint32, but 'in' takes int"),
        ("float", saved(np.zeros(4, RECORD)), "holds structs, but 'in' takes float"),
        ("float3", saved(np.zeros((4, 3), np.float32)), "takes the room of 4"),
        ("float2", saved(np.zeros(3, np.float32)), "no whole number of 8-byte elements"),
        ("Record", saved(np.zeros(8, "i1, f8, 3i2")), "structs of 15 bytes, but 'in' takes 24"),
        ("float", saved(np.zeros(0, np.float32)), "'in' is empty"),
        ("float", saved(np.array([{}])), "pickled Python objects"),
        ("float", saved(np.array(["text"])), "no type like its dtype '<U4'"),
        ("float", saved(np.zeros(4, np.float32))[:-1], "cut short"),
        ("float", saved(np.zeros(4, np.float32))[:40], "ends within its header"),
        ("float", saved(np.zeros(4, np.float32)).replace(b"Y\x01", b"Y\x04"), "format version 4"),
        ("float", b"PK\x03\x04", "a .npz archive"),
        ("float", b"1.0, 2.0, 3.0, 4.0\n", "not a .npy file"),
        ("float", b"", "not a .npy file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_used_is_named(desk, kind, contents, message):
    assert message in copy(desk, kind, contents, status=2)
