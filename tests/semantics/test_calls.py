"""Helpers that stay calls give the same results as inlined ones, whatever their pointers point to."""

import re

import numpy as np
import ocl2c
import pytest

HELPERS = """
typedef struct { uint key[2], count[2]; float weight; uchar tag; } State;
KEPT void mix(uint *words, const uint *key) { words[0] += key[1] ^ words[1]; words[1] = words[1] * 3 + key[0]; }
KEPT int step(State *s, int n)
{
    for (int i = 0; i < n; i++)
        mix(s->count, s->key);
    if (s->count[0] & 1)
        return s->tag++;
    s->weight += 0.5f;
    return 7;
}
KEPT uint4 turn(uint4 v, uint by) { return v.yzwx + by; }
KEPT void add(uint *to, const uint *from) { *to += *from; *to += *from; }
KEPT void far(uint *p, int wanted) { if (wanted) p[9] = 1; p[0]++; }
KEPT void at(uint *p, int i) { p[i & 3] += 5; }
KEPT void through(uint *p, uint **q) { *p += 1; **q *= 3; *p += 1; }
KEPT void low_byte(uint *p) { ((uchar *)p)[1] += *p; }
KEPT uint look_up(global const uint *table, int i, uint *sum) { *sum += table[i & 31]; return table[3]; }
KEPT void put(global uint *place, uint value) { if (value & 1) *place = value; }
KEPT global uint *row(global uint *a, int i) { return a + i; }
KEPT uint count(volatile global uint *total) { return atomic_add(total, 0) & 0; }
KEPT uint sorted(uint a, uint b) { uint p[4] = {a, b, a ^ b, 9}; p[a & 3] = 1; return p[b & 3]; }
KEPT void neighbour(local uint *tile, int i, uint *out) { *out += tile[i ^ 1]; }
"""
BODIES = {
    "struct": "State s = {{x, 5}, {i, 2}, 1, x}; x = step(&s, i % 5); x += step(&s, 2) + *s.count + s.weight + s.tag;",
    "divergent": "uint w[2] = {x, i}, k[2] = {3, x}; if (x & 2) mix(w, k); else if (i & 1) mix(k, w); x = w[0] ^ k[1];",
    "vector": "uint4 v = turn(turn((uint4)(x, i, 2, 3), x), 1); x = v.x * v.y + v.z * v.w;",
    "uniform": "uint w[2] = {in[0], 1}, k[2] = {3, 4}; mix(w, k); barrier(CLK_LOCAL_MEM_FENCE); x += w[0] * w[1];",
    "barrier": "uint w[2] = {x, 1}, k[2] = {3, i}; mix(w, k); barrier(CLK_LOCAL_MEM_FENCE); x = w[0] * w[1];",
    "same_object": "add(&x, &x);",
    "overlap": "uint w[3] = {x, i, 2}; mix(w, w + 1); x = w[0] + w[1] * w[2];",
    "unreached": "far(&x, in[0] == 1000);",
    "by_data": "uint w[4] = {x, i, 2, 3}; at(w, x); x = w[0] + w[1] * w[2] + w[3];",
    "by_two_ways": "uint *p = &x; through(&x, &p);",
    "two_types": "low_byte(&x);",
    "buffer": "uint sum = 1; x = look_up(in, x, &sum); x += look_up(in + i, 2, &sum) * sum;",
    "stores": "if (i % 3) { put(out + i, x); return; }",
    "returns_pointer": "*row(out, i) = x + 1; return;",
    "atomic": "x += count(out + i);",
    "own_array": "x = sorted(x, i);",
    "local_memory": "local uint tile[20]; tile[i % 20] = x; barrier(CLK_LOCAL_MEM_FENCE); neighbour(tile, i % 20, &x);",
}
KERNELS = "".join(
    f"kernel void k_{name}(global uint *out, global const uint *in)\n"
    f"{{ int i = get_global_id(0); uint x = in[i]; {body} out[i] = x; }}\n"
    for name, body in BODIES.items()
)
SOURCE = "#define KEPT __attribute__((noinline))\n" + HELPERS + KERNELS


@pytest.fixture(scope="module")
def inlined():
    return ocl2c.build("#define KEPT\n" + HELPERS + KERNELS, "-w --scalar --assume=nothing")


def result(program, name):
    out, given = np.zeros(60, np.uint32), np.random.default_rng(1).integers(0, 999, 100, np.uint32)
    program[f"k_{name}"]((60,), (20,), out, given)
    return out.tolist()


@pytest.mark.parametrize("name", BODIES)
def test_a_call_gives_what_its_body_would(program, inlined, name):
    assert result(program, name) == result(inlined, name)


@pytest.mark.parametrize("name", ["struct", "divergent", "vector", "two_types", "buffer", "stores", "local_memory"])
def test_a_call_has_a_vector_form(name, capsys):
    ocl2c.build(SOURCE, f"-w --explain --disable=scalar-choice --kernel=k_{name} --assume=nothing")
    remarks = capsys.readouterr().err
    assert "in SIMD lanes" in remarks
    assert not re.search("no vector form|copy lies apart", remarks)
