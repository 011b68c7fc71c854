"""The rules that expressions are made by. None has a side effect, an undefined case or an inexact result.

`$uint` is a hole for an expression of that kind, and `$0` repeats a rule's first hole. Beside OpenCL's types there are
kinds that promise a range, which is what lets plain signed arithmetic and plain indexing be safe:

    slot 0..3    step 0..15    positive 1..8192    tiny ±8400    linear ±2^28    index 0..size-1
"""

BITS = {"char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32, "long": 64, "ulong": 64}
NARROW = ["char", "uchar", "uchar", "short", "ushort"]
INTEGERS = NARROW + ["int", "uint"] * 4 + ["long", "ulong"]
SCALARS = INTEGERS + ["float"] * 4 + ["double"]
VECTORS = {
    "uint4": ("uint", 4),
    "int4": ("int", 4),
    "uchar4": ("uchar", 4),
    "ushort2": ("ushort", 2),
    "ulong2": ("ulong", 2),
    "float2": ("float", 2),
    "float3": ("float", 3),
    "float4": ("float", 4),
}
FAMILIES = {"integer": INTEGERS, "narrow": NARROW, "scalar": SCALARS}
RECORD_FIELDS = {"tag": "char", "count": "uint", "weight": "float", "pair[$slot & 1]": "short", "key": "ulong"}
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

# What rules may use. A program holds those that it mentions; each mentions only earlier ones.
PRELUDE = {
    "Record": "typedef struct { char tag; uint count; float weight; short pair[2]; ulong key; } Record;",
    "table": "constant int table[16] = {3, -1, 4, 1, -5, 9, 2, 6, 500, -3, 5, 8, 9, 70000, 9, 3};",
    "whole": "int whole(float f) { return f > -1e6f && f < 1e6f ? (int)f : 7; }",
    "bits": "uint bits(float f) { return f == f ? as_uint(f) : 1u; }",
    "bits64": "ulong bits64(double d) { return d == d ? as_ulong(d) : 1ul; }",
    "place_in_group": "uint place_in_group(void) "
    "{ return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); }",
}
TUPLES = [("uchar", length) for length in (2, 3, 4, 4, 4, 8)] + [("short", length) for length in (2, 3, 4)]
TUPLES += [("uint", 2), ("uint", 4), ("float", 3), ("float", 4), ("ulong", 2)]
for element, length in TUPLES:
    PRELUDE[f"{element}_x{length}"] = (
        f"typedef struct {{ {element} {', '.join('abcdefgh'[:length])}; }} {element}_x{length};"
    )

# What needs OpenCL C 2.0, and what the drivers, which lack that, read in its place.
SHELF_LENGTH = 2**17
OF_VERSION_2 = {
    "shelf": (
        f"global uint shelf[{SHELF_LENGTH}];\n"
        "kernel void swap_shelf(global uint *with) { size_t i = get_global_id(0); "
        "uint kept = shelf[i]; shelf[i] = with[i]; with[i] = kept; }",
        "",
    ),
    "lookup": tuple(f"{space} int lookup[16] = {{7, -2, 0, 90000, 4, 4, 1}};" for space in ("global", "constant")),
    "EITHER": (
        "#define EITHER(T, p, test, A, a, B, b) T *p = test ? (T *)a : (T *)b",
        "#define EITHER(T, p, test, A, a, B, b) const bool p = test; A T *p##a_ = a; B T *p##b_ = b",
    ),
    "THROUGH": ("#define THROUGH(p) (*p)", "#define THROUGH(p) (p ? *p##a_ : *p##b_)"),
    "PUT": ("#define PUT(p, value) *p = value", "#define PUT(p, value) if (p) *p##a_ = value; else *p##b_ = value"),
    "ACQUIRED": (
        "#define ACQUIRED(p) atomic_load_explicit((volatile global atomic_uint *)p, memory_order_acquire)",
        "#define ACQUIRED(p) *p",
    ),
    "RELEASE": (
        "#define RELEASE(p, value) atomic_store((volatile global atomic_uint *)p, value)",
        "#define RELEASE(p, value) *p = value",
    ),
    **{
        name: (
            f"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef half{width} {name};",
            f"typedef float{width} {name};",
        )
        for name, width in (("HALF", ""), ("HALF2", 2), ("HALF4", 4))
    },
    "ROUNDED": (
        "#define ROUNDED(x) ((HALF)(x))",
        "float ROUNDED(float x) { float step = fmax(as_float(as_uint(x) & 0x7f800000), 0x1p-14f) * 0x1p13f; "
        "return fabs(x) < 65520 ? copysign(fabs(x) + step - step, x) : x * INFINITY; }",
    ),
    "DECODED": (
        "#define DECODED(code) as_half((ushort)(code))",
        "float DECODED(ushort code) { int e = code >> 10 & 31, m = code & 1023; return (code >> 15 ? -1 : 1) * "
        "(e == 31 ? m ? NAN : INFINITY : e ? (m + 1024) * as_float((e + 102) << 23) : m * 0x1p-24f); }",
    ),
    "SUB_GROUPS_OF": (
        "#define SUB_GROUPS_OF(size) __attribute__((intel_reqd_sub_group_size(size)))",
        "#define SUB_GROUPS_OF(size)",
    ),
}
for name, (modern, older) in OF_VERSION_2.items():
    PRELUDE[name] = f"#if __OPENCL_C_VERSION__ >= 200\n{modern}\n#else\n{older}\n#endif"


def constant(rng, kind):
    if kind in BITS:
        width = BITS[kind]
        edge = rng.choice([2**width - 1, 2 ** (width - 1), 2 ** (width - 1) - 1, 255, 256, 65535, 2**width - 7])
        value = rng.choice([0, 1, 2, rng.randrange(20), 2 ** rng.randrange(width), edge, rng.getrandbits(width)])
        value %= 2**width
        suffix = {"int": "", "uint": "u", "long": "l", "ulong": "ul"}.get(kind)
        if suffix is not None and (kind[0] == "u" or value < 2 ** (width - 1)):
            return f"{value}{suffix}"
        return f"({kind}){value:#x}"
    if kind in ("float", "double"):
        value = rng.choice([0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 0.1, rng.randrange(-4000, 4000) / 16])
        return f"({value}{'f' * (kind == 'float')})"
    if kind == "HALF":
        return f"ROUNDED{constant(rng, 'float')}"
    if kind in VECTORS:
        return f"(({kind})({constant(rng, VECTORS[kind][0])}))"
    if kind == "Record":
        return "((Record){1, 2, 3.0f, {4, 5}, 6})"
    low, high = {"slot": (0, 3), "step": (0, 15), "positive": (1, 17), "bool": (0, 1)}.get(kind, (0, 40))
    return str(rng.randint(low, high))


def simplest(kind):
    """The constant that an expression of `kind` shrinks to."""
    if kind in BITS or kind in VECTORS or kind in ("float", "double", "HALF"):
        return {"int": "1", "uint": "1u", "float": "1.0f"}.get(kind, f"(({kind})1)")
    return "((Record){1})" if kind == "Record" else "1"


def integer_rules(kind):
    own, unsigned = f"${kind}", "u" + kind.removeprefix("u")
    rules = ["$integer"] * 4 + ["$linear"] * 3 + ["$bool", "whole($float)", f"~{own}", f"$bool ? {own} : {own}"]
    rules += [f"{own} {operator} {own}" for operator in "&|^"]
    rules += [f"{own} >> $step", f"{own} >> $int", f"{own} / $positive", f"{own} % $positive"]
    if BITS[kind] < 32:
        rules += [f"{own} + {own}", f"{own} - $narrow", f"{own} * $step + $narrow", f"{own} << $slot"] * 2
        rules += [f"({own} + {own} + 1) >> 1", f"({own} * $uchar) >> 8", f"({own} - {own}) / 2", f"-{own}"]
        rules += [f"min({own} + {own}, 255)", f"clamp({own} - $narrow, -128, 127)", f"{own} > $narrow ? 255 : 0"]
    elif kind == unsigned:
        rules += [f"{own} {operator} {other}" for operator in "+-*" for other in (own, "$narrow", "$tiny")]
        rules += [f"{own} << $int", f"{own} << $step", f"-{own}", f"{own} / ({own} | 1)", f"{own} ? {own} % $0 : 9"]
    else:
        rules += [f"({unsigned}){own} {operator} {own}" for operator in "+-*"]
        rules += [f"{own} / (-1 - $positive)", f"{own} > 0 ? {own} / $0 : 3", "$short * $uchar + $linear"]
    built_ins = [
        f"{name}({own}, {own})" for name in ("min", "max", "min", "max", "rotate", "mul_hi", "add_sat", "hadd")
    ]
    built_ins += [f"clz({own})", f"popcount({own})", f"convert_{kind}_sat($integer)", f"select({own}, {own}, {own})"]
    return [f"({kind})({rule})" for rule in rules] + built_ins


def real_rules(kind):
    own = f"${kind}"
    rules = [f"({own} {operator} {own})" for operator in "++--**/"]
    rules += [f"(-{own})", f"({own} * {own} + {own})"] + [f"{name}({own})" for name in ("fabs", "floor", "trunc")]
    # Adding zero hides which of two zeros was picked.
    return [*rules, f"sqrt(fabs({own}))", f"(fmin({own}, {own}) + 0.0f)", f"(fmax({own}, {own}) + 0.0f)"]


def vector_rules(kind):
    own, (element, width) = f"${kind}", VECTORS[kind]
    rules = [f"(({kind})({', '.join(['$' + element] * width)}))", f"(({kind})(${element}))"] * 2
    rules += [f"({own}).{swizzle}" for swizzle in {2: ["yx", "s11"], 3: ["zxy"], 4: ["wzyx", "s0032"]}[width]]
    rules += [f"($bool ? {own} : {own})", f"({own} < {own} ? {own} : {own})"]
    if element == "float":
        return rules + real_rules(kind) + [f"({own} * $float)"]
    rules += [f"({own} {operator} {own})" for operator in ("&|^" if element == "int" else "+-*^")]
    return [*rules, f"({own} >> {own})", f"min({own}, {own})", f"({own} / ({element})7)"]


RULES = {kind: integer_rules(kind) for kind in BITS} | {kind: vector_rules(kind) for kind in VECTORS}
for real, other in (("float", "double"), ("double", "float")):
    RULES[real] = [*real_rules(real), f"({real})$integer", f"({real})$tiny", f"({real})${other}"]
    RULES[real] += [f"($bool ? ${real} : ${real})"] * 2
RULES["int"] += ["$linear"] * 6 + [
    "table[$step]",
    "table[$slot]",
    "($int < $int ? $0 : $1)",
    "mul24($tiny, $tiny)",
    "($int4).y",
    "as_int($uchar4)",
]
RULES["uint"] += ["bits($float)", "($uint4).w", "abs($linear)", "upsample($ushort, $ushort)"]
RULES["long"] += ["((long)$int * $int)", "((long)$int + $uint)"] * 2
RULES["ulong"] += ["bits64($double)", "((ulong)$uint * $uint)"]
RULES["float"] += [
    "($float4).z",
    "($float3).x",
    "($float < $float ? $1 : $0)",
    "as_float(bits($float))",
    "($Record).weight",
]
RULES["int4"] += ["($float4 < $float4)", "($uint4 != $uint4)", "convert_int4($uchar4)", "as_int4($ulong2)"]
RULES["uint4"] += ["convert_uint4($int4)", "shuffle($uint4, $uint4)"]
RULES["uchar4"] += ["as_uchar4($uint)", "convert_uchar4_sat($int4)", "add_sat($uchar4, $uchar4)"]
RULES["ushort2"] += ["as_ushort2($uchar4)"]
RULES["float2"] += ["($float4).hi", "($float4).even"]
RULES["float3"] += ["($float4).xyz"]
RULES["float4"] += ["convert_float4($int4)", "((float4)($float3, $float))", "((float4)($float2, $float2))"]
RULES["Record"] = ["((Record){$char, $uint, $float, {$short, $short}, $ulong})", "($bool ? $Record : $Record)"]
RULES["HALF"] = [f"ROUNDED($HALF {operator} $HALF)" for operator in "++--**/"]
RULES["HALF"] += [f"ROUNDED(${kind})" for kind in ("float", "float", "tiny", "short", "uint")]
RULES["HALF"] += ["(-$HALF)", "fabs($HALF)", "floor($HALF)", "ROUNDED(sqrt(fabs($HALF)))", "($bool ? $HALF : $HALF)"]
RULES["HALF"] += ["(fmax($HALF, $HALF) + (HALF)0)", "DECODED($ushort)", "DECODED($ushort)"]
RULES["HALF"] += [
    f"ROUNDED(((HALF4)($HALF, $HALF, (HALF2)($HALF)) {operator} $HALF).{part})"
    for operator, part in zip("+*-", "xyw", strict=True)
]
RULES["slot"] = ["(int)($integer & 3)", "(int)($uint % 3)", "(3 - $slot)"]
RULES["step"] = ["$slot", "(int)($integer & 7)", "(int)($uint % 11)", "($slot * 4 + $slot)"]
RULES["positive"] = ["($step + 1)", "($uchar + 1)"]
RULES["tiny"] = ["$step", "(int)$char", "(int)$uchar", "(int)($integer & 1023)", "min($tiny, $tiny)"]
RULES["linear"] = ["$tiny", "($tiny + $tiny)", "($tiny - $tiny)", "($tiny * $step + $tiny)", "($tiny * $tiny + $tiny)"]
RULES["linear"] += ["($step - $tiny)", "($tiny / $positive)", "($tiny % $positive)", "($narrow + $narrow)"]
RULES["bool"] = ["($bool && $bool)", "($bool || $bool)", "(!$bool)", "(($integer & 1) != 0)", "($uint % 3 == 0)"] * 3
RULES["bool"] += ["any($int4)", "all($int4)", "($bool != $bool)", "($bool & $bool)"]
for comparison in COMPARISONS:
    RULES["bool"] += [f"(${kind} {comparison} ${kind})" for kind in ("integer", "tiny", "slot", "float", "narrow")]
