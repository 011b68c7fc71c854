"""Each PASS.NAME.cl here is a small kernel, and in its last comment the IR after that pass.

OCL2C_UPDATE=1 writes the comments anew; read the difference before you commit it. A first line of `// options: ...`
gives more options. A NAME that starts with `keeps` is of a kernel that the pass must leave alone.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

CASES = sorted(Path(__file__).parent.glob("*.cl"))
MARK = "/* IR:\n"


def messages(*arguments):
    return subprocess.run([os.environ["OCL2C"], *arguments, "-o", "-"], capture_output=True, text=True).stderr


def listed_names(option):
    """The names that the command offers in place of an unknown one."""
    offer = messages(str(CASES[0]), f"{option}=?")
    return set(re.search(r"takes (?:one of )?([a-z, -]+)", offer)[1].split(", "))


def numbered_afresh(ir):
    """Numbers values, variables and objects as they appear, so that only a real change shows."""
    seen = {"%": {}, "#": {}, "$": {}, "@": {}}
    return re.sub(
        r"([%#]|[$@]\w*\.)(\d+)",
        lambda found: f"{found[1]}{seen[found[1][0]].setdefault(found[0], len(seen[found[1][0]]))}",
        ir,
    )


def ir_after(case, name, *more):
    options = re.match(r"(?:// options: (.*))?", case.read_text())[1] or ""
    dump = messages(str(case), "--verify", f"--dump-after={name}", *options.split(), *more)
    assert "error" not in dump, dump
    first = re.search(r"^kernel k\(.*?^}\n", dump, re.S | re.M)
    return first and numbered_afresh(first[0])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_ir_after_a_pass(case):
    name, _, title = case.stem.partition(".")
    source, _, expected = case.read_text().partition(MARK)
    ir = ir_after(case, name)
    if os.environ.get("OCL2C_UPDATE"):
        case.write_text(f"{source.rstrip()}\n\n{MARK}{ir}*/\n")
    else:
        assert f"{ir}*/\n" == expected
    if name in listed_names("--disable"):
        assert (ir_after(case, name, f"--disable={name}") == ir) == title.startswith("keeps")


def test_every_pass_has_a_case():
    assert {case.stem.partition(".")[0] for case in CASES} == listed_names("--dump-after") - {"all"}
