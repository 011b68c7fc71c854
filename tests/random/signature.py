"""The parameters that a kernel may have. It gets those that its body mentions."""

import re

SCALARS = dict.fromkeys(["size", "total", "pitch", "rows", "width", "height", "depth"], "int")
SCALARS |= dict.fromkeys(["rounds", "steps", "divisor", "bias", "limit"], "int")
SCALARS |= {"base": "uint", "wide": "long", "small": "char", "scale": "float"}
INPUTS = {
    "bytes": "uchar",
    "shorts": "short",
    "ints": "int",
    "uints": "uint",
    "longs": "long",
    "floats": "float",
    "doubles": "double",
    "points": "float4",
    "records": "Record",
}
OUTPUTS = {
    "out_bytes": "uchar",
    "out_shorts": "short",
    "out": "uint",
    "out_longs": "ulong",
    "out_floats": "float",
    "out_points": "float4",
    "out_records": "Record",
}
WRITTEN = OUTPUTS | dict.fromkeys(["twin", "edge", "counters", "board", "hashes"], "uint")
WRITTEN |= dict.fromkeys(["sheet", "mirror", "shelf", "locks", "flags"], "uint") | {"out_ragged": "uchar"}
ALIASES = {"twin": "out", "mirror": "sheet"}  # a launch may pass one buffer for both

# `shelf` is a program-scope array, and a parameter only for drivers, which lack those.
DECLARATIONS = {name: f"global const {kind} *{name}" for name, kind in (INPUTS | {"ragged": "uchar"}).items()}
DECLARATIONS |= {name: f"global {kind} *{name}" for name, kind in WRITTEN.items()} | {"scratch": "local uint *scratch"}
DECLARATIONS |= {name: f"{kind} {name}" for name, kind in SCALARS.items()}


def mentions(text):
    return set(re.findall(r"(?<![.\w])\w+", text))


def kernel_name(source):
    return re.search(r"kernel void (\w+)", source)[1]


def declarations(source):
    """The declaration of each of the kernel's parameters, by name."""
    listed = re.search(r"kernel void \w+\((.*)\)", source)[1]
    return {re.search(r"\w+$", text)[0]: text for text in listed.split(", ") if text not in ("", "void")}
