"""What the OpenCL specification says that images do, in NumPy."""

import itertools

import numpy as np

TYPES = dict(
    SNORM_INT8="i1",
    SNORM_INT16="i2",
    UNORM_INT8="u1",
    UNORM_INT16="u2",
    SIGNED_INT8="i1",
    SIGNED_INT16="i2",
    SIGNED_INT32="i4",
    UNSIGNED_INT8="u1",
    UNSIGNED_INT16="u2",
    UNSIGNED_INT32="u4",
    HALF_FLOAT="f2",
    FLOAT="f4",
)
# For red, green, blue and alpha: the stored channel, or "-".
ORDERS = dict(
    R="0---", A="---0", RG="01--", RA="0--1", RGBA="0123", BGRA="2103", ARGB="1230", INTENSITY="0000", LUMINANCE="000-"
)


def channel_count(order):
    return int(max(ORDERS[order])) + 1


def colour_type(channel_type):
    return {"SIGNED": "int", "UNSIGNED": "uint"}.get(channel_type.split("_")[0], "float")


def colours(pixels, order, channel_type):
    values = pixels.astype(float)
    if "NORM" in channel_type:
        values = np.maximum(values / np.iinfo(pixels.dtype).max, -1)
    missing = np.zeros(pixels.shape[:-1])
    pairs = zip(ORDERS[order], (0, 0, 0, 1), strict=True)
    return np.stack([missing + default if at == "-" else values[..., int(at)] for at, default in pairs], axis=-1)


def stored(rgba, order, channel_type):
    values = rgba[..., [ORDERS[order].index(str(channel)) for channel in range(channel_count(order))]]
    dtype = np.dtype(TYPES[channel_type])
    if dtype.kind == "f":
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    if "NORM" in channel_type:
        values = np.rint(np.nan_to_num(values * np.float32(limits.max)))
    return np.clip(values.astype(float), limits.min, limits.max).astype(dtype)


def taps(coordinates, extent, normalised, address, linear):
    """Along one axis: the positions that a read touches, with their weights."""
    u = coordinates.astype(float)
    if address == "REPEAT":
        u = u - np.floor(u)
    elif address == "MIRRORED_REPEAT":
        u = abs(u - 2 * np.rint(u / 2))
    u = u * (extent if normalised else 1) - (0.5 if linear else 0)
    first = np.floor(u).astype(int)
    for position, weight in [(first, 1 - (u - first)), (first + 1, u - first)] if linear else [(first, u * 0 + 1)]:
        if address == "REPEAT":
            position = position % extent
        yield np.clip(position, -1, extent) if address == "CLAMP" else np.clip(position, 0, extent - 1), weight


def sample(image, border, layered, coordinates, *sampler):
    """Reads `image`, a table of colours, at rows of (x, y, z), of which a layered image's last is the layer."""
    axes = image.ndim - 1 - layered
    layer = [np.clip(np.rint(coordinates[:, axes]), 0, len(image) - 1).astype(int)] if layered else []
    bordered = np.broadcast_to(border, [extent + 1 for extent in image.shape[:-1]] + [4]).astype(float)
    bordered[tuple(map(slice, image.shape))] = image
    along = [taps(coordinates[:, axis], image.shape[-2 - axis], *sampler) for axis in reversed(range(axes))]
    return sum(
        bordered[(*layer, *(position for position, _ in corner))] * np.prod([w for _, w in corner], axis=0)[:, None]
        for corner in itertools.product(*along)
    )
