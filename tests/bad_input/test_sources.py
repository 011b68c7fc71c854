"""A source or an output that is wrong gets an error that says where and why, and loses nothing."""

import random
import re

import pytest
from command import kernel, ocl2c, translate

GOOD = kernel("a[get_global_id(0)] = n;")
MUTUAL = "int g(int);\nint f(int n) { return g(n); }\nint g(int n) { return n ? f(n - 1) : 0; }\n"

REFUSED = {
    "syntax": (kernel("a[0] = 1 +;"), r"k\.cl:2:11: error: .*\n.*a\[0\] = 1 \+;\n.* \^"),
    "cut short": (GOOD[:-2], r"k\.cl:2:\d+: error: expected '}'"),
    "open comment": (GOOD + "/* to do", r"k\.cl:4:1: error: unterminated"),
    "open #if": ("#if 1\n" + GOOD, r"k\.cl:1:2: error: unterminated"),
    "#error": ("#error set TILE\n" + GOOD, r"k\.cl:1:2: error: set TILE"),
    "recursion": (kernel("a[0] = f(n);", "int f(int n) { return n ? f(n - 1) : 0; }\n"), r"k\.cl:1:.*'f'.*recursion"),
    "mutual recursion": (kernel("a[0] = f(n);", MUTUAL), r"k\.cl:[23]:.*recursion"),
    "kernel calls itself": (kernel("k(a, n);"), r"k\.cl:2:.*recursion"),
    "no definition": (kernel("a[0] = f(n);", "int f(int);\n"), r"k\.cl:[13]:.*'f'"),
    "missing include": ('#include "absent.h"\n' + GOOD, r"k\.cl:1:10: .*'absent\.h'"),
    "includes itself": ('#include "k.cl"\n', r"error: .*nest"),
    "includes a folder": ('#include "."\n' + GOOD, r"k\.cl:1:10: .*error"),
    "binary": (b"\x7fELF\x02\x01\x01\0" + random.Random(1).randbytes(5000), r"error: .*(binary|text)"),
    "UTF-16": (GOOD.encode("utf-16"), r"error: .*UTF-16"),
    "CUDA": ("__global__ void k(int *a) { a[threadIdx.x] = 1; }\n", r"k\.cl:1:1: error: .*__global__"),
    "assembly": (kernel('__asm__("nop");'), r"k\.cl:2:1: error"),
    "variable length": (kernel("int b[n];"), r"k\.cl:2:\d+: error: variable length"),
    "huge private array": (kernel("int b[1L << 40]; b[n] = 1; a[0] = b[a[1]];"), r"k\.cl:2:\d+: error: .*limit"),
    "huge local array": (kernel("local int b[1L << 40]; b[n] = 1; a[0] = b[a[1]];"), r"k\.cl:2:\d+: error: .*limit"),
    "required size of zero": (kernel("", "__attribute__((reqd_work_group_size(0, 1, 1)))\n"), r"k\.cl:1:\d+: error"),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.suffix != ".cl"}


@pytest.fixture(scope="module")
def old_output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    assert translate(folder, GOOD).status == 0
    return contents(folder)


@pytest.fixture
def folder(tmp_path, old_output):
    """Holds the output of an earlier run, which a failed run must leave as it is."""
    for name, text in old_output.items():
        (tmp_path / name).write_bytes(text)
    yield tmp_path
    assert contents(tmp_path) == old_output


@pytest.mark.parametrize("case", REFUSED)
def test_wrong_source_is_refused(folder, case):
    source, message = REFUSED[case]
    outcome = translate(folder, source)
    assert outcome.is_clear_refusal(), outcome
    assert re.search(message, outcome.messages)


@pytest.mark.parametrize("source", ["", "// nothing yet\n", "int f(int n) { return n; }\n"])
def test_source_without_kernels_works_or_says_so(tmp_path, source):
    outcome = translate(tmp_path, source)
    assert (tmp_path / "k.h").exists() if outcome.status == 0 else outcome.is_clear_refusal()
    assert outcome.status == 0 or "kernel" in outcome.messages


@pytest.mark.parametrize("name", ["absent.cl", "."])
def test_unreadable_input_is_named(folder, name):
    outcome = ocl2c(folder, name, "-o", "k.c")
    assert outcome.is_clear_refusal() and f"'{name}'" in outcome.messages


@pytest.mark.parametrize(
    "options", [["-o", "absent/k.c"], ["-o", "k.h/k.c"], ["-o", "."], ["-MD", "-MF", "absent/k.d"]]
)
def test_unwritable_output_is_named(folder, options):
    outcome = translate(folder, kernel("a[0] = 2;"), *options)
    assert outcome.is_clear_refusal() and f"'{options[-1]}'" in outcome.messages


def test_output_never_replaces_the_input(folder):
    assert translate(folder, GOOD, "-o", "k.cl").is_clear_refusal()
    assert (folder / "k.cl").read_text() == GOOD
