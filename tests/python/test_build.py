"""build(): options, messages, checked kernels and the cache."""

import os
import pickle
import shutil
import subprocess

import numpy as np
import ocl2c
import pytest
from ocl2c import _cache, _compile, _tools

ANSWER = "kernel void answer(global int *out) { out[get_global_id(0)] = VALUE; }"
INCLUDING = f'#include "value.h"\n{ANSWER}'

pytestmark = pytest.mark.usefixtures("empty_cache")


def answer(program):
    out = np.zeros(1, np.int32)
    program.answer((1,), None, out)
    return out[0]


@pytest.fixture
def started(monkeypatch):
    """The names of the programs that builds have run."""
    names, run = [], subprocess.run

    def recording_run(command, **keywords):
        names.append(os.path.basename(command[0]))
        return run(command, **keywords)

    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr(subprocess, "run", recording_run)
    return names


def test_options_as_string_or_list():
    assert answer(ocl2c.build(ANSWER, "-D 'VALUE=1 + 2' --scalar")) == 3
    assert answer(ocl2c.build(ANSWER, options=["-DVALUE=2 * 2"])) == 4


@pytest.mark.parametrize("name", ["my $kernels #1: Größe", "n=5;m=6"])
def test_file_as_saved_on_windows_with_its_header_beside_it(tmp_path, name):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "a.cl").write_text(f"// µm\n{INCLUDING}", "utf-8-sig", newline="\r\n")
    for value in (5, 6):
        (folder / "value.h").write_text(f"#define VALUE {value}")
        assert answer(ocl2c.build(folder / "a.cl")) == value
    assert answer(ocl2c.build((folder / "a.cl").read_text("utf-8"), ["-I", str(folder)])) == 6


@pytest.mark.parametrize(
    "source, options, text",
    [
        (f"\n{ANSWER}", "", r"source.cl:2:\d+: error: .*VALUE"),
        (INCLUDING, "", "value.h"),
        (ANSWER, "--no-such-option", "--no-such-option"),
        (ANSWER, "--version", "writes no program"),
    ],
)
def test_errors_quote_the_translator(source, options, text):
    with pytest.raises(ocl2c.BuildError, match=text):
        ocl2c.build(source, options)


def test_file_name_given_as_text_is_explained():
    with pytest.raises(ocl2c.BuildError, match=r"pathlib.Path\('saxpy.cl'\)"):
        ocl2c.build("saxpy.cl")


def test_missing_pieces_are_named(tmp_path, monkeypatch):
    with pytest.raises(ocl2c.BuildError, match="cannot read .*absent.cl"):
        ocl2c.build(tmp_path / "absent.cl")
    monkeypatch.setenv("CC", "no-such-cc")
    with pytest.raises(ocl2c.BuildError, match="needs a C compiler, but 'no-such-cc'"):
        ocl2c.build(ANSWER, "-DVALUE=1")


@pytest.mark.parametrize("name", [b"libclang", b"/bin/clang"])
def test_missing_clang_is_named(tmp_path, monkeypatch, name):
    broken = tmp_path / "ocl2c"
    broken.write_bytes(_tools.TRANSLATOR.read_bytes().replace(name, name[:-1] + b"G"))
    broken.chmod(0o755)
    monkeypatch.setattr(_tools, "TRANSLATOR", broken)
    with pytest.raises(ocl2c.BuildError, match=r"(?s)clanG.*libclang and clang. Install"):
        ocl2c.build(ANSWER, "-DVALUE=1")


def test_warm_build_runs_no_program_and_repeats_warnings(started, capsys):
    for _ in range(2):
        assert answer(ocl2c.build(f"#warning mind the gap\n{ANSWER}", "-DVALUE=1")) == 1
        assert started == ["ocl2c", "cc"]
        assert "mind the gap" in capsys.readouterr().err


def test_changed_or_shadowed_header_is_noticed(tmp_path, monkeypatch, started):
    monkeypatch.chdir(tmp_path)
    for folder in ("first", "second"):
        os.mkdir(folder)
    for value, folder in enumerate([".", "second", "first", "first"]):
        (tmp_path / folder / "value.h").write_text(f"#define VALUE {value}")
        assert answer(ocl2c.build(INCLUDING, "-I first -Isecond")) == value
    started.clear()
    assert answer(ocl2c.build(INCLUDING, "-I first -Isecond")) == 3
    assert not started


def test_key_covers_flags_compiler_cpu_headers_and_translator(tmp_path, monkeypatch, started):
    def rebuilt_by():
        started.clear()
        ocl2c.build(ANSWER, "-DVALUE=1 --scalar")
        return started

    compiler = tmp_path / "my-cc"
    compiler.write_text('#!/bin/sh\nexec cc "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    monkeypatch.setattr(_tools, "HEADERS", shutil.copytree(_tools.HEADERS, tmp_path / "include"))
    monkeypatch.setattr(_tools, "TRANSLATOR", shutil.copy(_tools.TRANSLATOR, tmp_path))
    assert rebuilt_by() == ["ocl2c", "my-cc"]
    monkeypatch.setenv("OCL2C_CFLAGS", "-O0")
    assert rebuilt_by() == ["my-cc"]
    monkeypatch.setattr(_compile, "_cpu", lambda: ["another"])
    assert rebuilt_by() == ["my-cc"]
    for path, program in [
        (compiler, "my-cc"),
        (_tools.HEADERS / "ocl2c/kernel.h", "my-cc"),
        (_tools.TRANSLATOR, "ocl2c"),
    ]:
        os.utime(path, (1, 1))
        assert rebuilt_by() == [program]


def test_damaged_entries_are_rebuilt(empty_cache, started):
    running = ocl2c.build(ANSWER, "-DVALUE=7")
    for damage in (lambda data: b"", lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]):
        for entry in empty_cache.iterdir():
            entry.write_bytes(damage(entry.read_bytes()))
        started.clear()
        assert answer(ocl2c.build(ANSWER, "-DVALUE=7")) == answer(running) == 7
        assert started == ["ocl2c", "cc"]


@pytest.mark.parametrize("limit, value", [("MAX_BYTES", 3 * 132), ("MAX_ENTRIES", 3)])
def test_cache_drops_the_least_recently_used(empty_cache, monkeypatch, limit, value):
    monkeypatch.setattr(_cache, limit, value)
    for age, key in enumerate("abc"):
        _cache.store(key, bytes(100))
        os.utime(next(empty_cache.glob(f"{key}.*")), (age, age))
    (empty_cache / "notes").write_bytes(bytes(1000))
    _cache.fetch("a")
    _cache.store("d", bytes(100))
    assert sorted(path.stem for path in empty_cache.iterdir()) == ["a", "c", "d", "notes"]


def test_unwritable_cache_costs_a_warning(empty_cache):
    empty_cache.write_text("a file in the way")
    with pytest.warns(UserWarning, match="set OCL2C_CACHE_DIR"):
        assert answer(ocl2c.build(ANSWER, "-DVALUE=8")) == 8


def test_kept_files(tmp_path, monkeypatch):
    monkeypatch.setenv("OCL2C_KEEP_DIR", str(tmp_path / "kept"))
    ocl2c.build(ANSWER, "-DVALUE=1")
    assert "answer" in next(tmp_path.glob("kept/*/program.c")).read_text()
    assert next(tmp_path.glob("kept/*/program.so")).stat().st_size


def test_each_program_has_its_own_variables():
    source = "global int calls = 10; kernel void answer(global int *out) { *out = ++calls; }"
    first, second = (ocl2c.build(source, "-cl-std=CL2.0") for _ in range(2))
    assert [answer(first), answer(first), answer(second), answer(first)] == [11, 12, 11, 13]
    assert answer(pickle.loads(pickle.dumps(first))) == 11


def test_pickle_needs_neither_headers_nor_translator(tmp_path, empty_cache, started):
    (tmp_path / "value.h").write_text("#define VALUE 9")
    pickled = pickle.dumps(ocl2c.build(INCLUDING, [f"-I{tmp_path}"]))
    (tmp_path / "value.h").unlink()
    shutil.rmtree(empty_cache)
    started.clear()
    assert answer(pickle.loads(pickled)) == 9
    assert started == ["cc"]
    other_version = pickled.replace(ocl2c.__version__.encode(), b"x" * len(ocl2c.__version__), 1)
    with pytest.raises(ocl2c.BuildError, match="pickled by ocl2c x+, but this is"):
        pickle.loads(other_version)


def test_checked_launch_reports_and_the_process_goes_on():
    program, whole = ocl2c.build(f"\n{ANSWER}", "-DVALUE=1", checked=True), np.zeros(9, np.int32)
    with pytest.raises(ocl2c.CheckError, match=r"source.cl:2.*out.*8"):
        program.answer((9,), None, whole[:8])
    assert whole[8] == 0
    assert answer(program) == 1
