"""A page that is wrong must fail its test."""

import subprocess
import sys
from pathlib import Path

import pytest


def run_page(folder, text):
    (folder / "page.md").write_text(text)
    command = [sys.executable, Path(__file__).with_name("run_page.py"), folder / "page.md", folder]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_right_page_passes(tmp_path):
    page = """
```c
/* note.c */
int answer = 42;
```
```sh
cat note.c
```
<!-- output -->
```text
int ... = 42;
```
```python
six = 6
```
<!-- fails -->
```python
raise ValueError(six * 7)
```
<!-- output -->
```text
ValueError: 42
```
"""
    result = run_page(tmp_path, page)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "page, message",
    [
        ("```sh\nfalse\ntrue\n```", "the block failed"),
        ("```python\n1 / 0\n```", "ZeroDivisionError"),
        ("<!-- fails -->\n```sh\ntrue\n```", "the block succeeded"),
        ("```sh\necho 1\n```\n<!-- output -->\n```text\n2\n```", "'2' is not in the output"),
        ("```c\nint untested;\n```", "nothing tests this"),
        ("<!-- excerpt: CMakeLists.txt -->\n```cmake\nno such line\n```", "is not in CMakeLists.txt"),
        ("<!-- covered by: tests/none.py -->\n```sh\nfalse\n```", "does not exist"),
        ("[a page](none.md)", "leads nowhere"),
    ],
)
def test_a_wrong_page_fails(tmp_path, page, message):
    result = run_page(tmp_path, page)
    assert result.returncode == 1 and message in result.stderr
