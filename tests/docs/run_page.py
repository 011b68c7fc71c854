"""Runs every command and snippet in a page of the manual: run_page.py PAGE BUILD_FOLDER.

The page runs from top to bottom in a fresh folder that holds copies of FIXTURES. What a fenced block means:

    sh, python, octave     It is run, and must succeed. Python blocks share their variables.
    text                   It is only shown.
    any, whose first line is a comment that holds just a file's name      It is saved under that name.

A comment on the line before a block changes that:

    <!-- file: NAME -->        It is saved as NAME.
    <!-- fails -->             It is run, and must fail.
    <!-- output -->            Each line occurs in the last run's output; "..." matches anything.
    <!-- excerpt: PATH -->     Each line occurs in PATH, which the page made or the repository holds.
    <!-- covered by: PATH -->  It is skipped, because the test or script at PATH runs it.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ["samples", "bench", "tests/kernels", "tests/golden"]
BLOCK = re.compile(r"^(?: *<!-- *([a-z ]+?)(?:: *([^\n]*?))? *-->\n+)?( *)```(\w*)\n(.*?)^\3```$", re.M | re.S)
FILE_COMMENT = re.compile(r"(?:/\*|//|#|%) +([\w./-]+\.\w+|Makefile)(?: +\*/)?\n")
LINK = re.compile(r"\]\((?!\w+:)([^)#]+)[^)]*\)")
COMMANDS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "octave": ["octave-cli", "--norc", "--quiet", "--eval"]}


class PageError(Exception):
    pass


@contextlib.contextmanager
def output_to(file):
    """Redirects the descriptors, since kernels print from C."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    for descriptor in saved:
        os.dup2(file.fileno(), descriptor)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)


def require_lines(expected, actual, source):
    actual = re.sub(r"[ \t]+", " ", actual)
    for line in expected.splitlines():
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
        if not re.search(pattern, actual):
            raise PageError(f"{line.strip()!r} is not in {source}:\n{actual}")


def existing(name, *folders):
    for folder in folders:
        if (folder / name).is_file():
            return folder / name
    raise PageError(f"{name} does not exist")


class Reader:
    def __init__(self, folder):
        self.folder = folder
        self.variables = {"__name__": "__main__"}
        self.output = ""

    def execute(self, language, code):
        if language in COMMANDS:
            return subprocess.run([*COMMANDS[language], code], stdin=subprocess.DEVNULL).returncode == 0
        try:
            exec(code, self.variables)
        except Exception:
            traceback.print_exc()
            return False
        return True

    def run(self, language, code, must_fail):
        if language != "python" and language not in COMMANDS:
            raise PageError(f"nothing tests this ```{language} block; see tests/docs/run_page.py")
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            with output_to(log):
                succeeded = self.execute(language, code)
            log.seek(0)
            self.output = log.read()
        if succeeded == must_fail:
            raise PageError(f"the block {'succeeded' if succeeded else 'failed'}:\n{code}\n{self.output}")

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read_block(self, marker, value, language, text):
        if marker == "file":
            self.save(value, text)
        elif marker == "output":
            require_lines(text, self.output, "the output")
        elif marker == "excerpt":
            require_lines(text, existing(value, self.folder, ROOT).read_text(), value)
        elif marker == "covered by":
            existing(value, ROOT)
        elif marker not in (None, "fails"):
            raise PageError(f"unknown marker {marker!r}")
        elif named := FILE_COMMENT.match(text):
            self.save(named[1], text)
        elif language != "text":
            self.run(language, text, marker == "fails")


def use_build(build, folder):
    os.environ.update(
        PATH=f"{build}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        PKG_CONFIG_PATH=f"{build}/lib/pkgconfig",
        CMAKE_PREFIX_PATH=str(build),
        PYTHONPATH=f"{build}/python",
        OCL2C_CACHE_DIR=f"{folder}/.cache",
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
        OMPI_MCA_rmaps_base_oversubscribe="1",
    )
    sys.path[:1] = [str(folder), f"{build}/python"]
    for fixture in FIXTURES:
        if (ROOT / fixture).exists():
            shutil.copytree(ROOT / fixture, folder / fixture)
    os.chdir(folder)


def run_page(page, folder):
    text = page.read_text()
    reader = Reader(folder)
    for block in BLOCK.finditer(text):
        marker, value, indent, language, body = block.groups()
        try:
            reader.read_block(marker, value, language, re.sub(f"(?m)^{indent}", "", body))
        except PageError as error:
            line = text.count("\n", 0, block.start()) + 1
            sys.exit(f"{page}:{line}: {error}")
    for target in LINK.findall(BLOCK.sub("", text)):
        if not (page.parent / target).exists():
            sys.exit(f"{page}: the link to {target} leads nowhere")


if __name__ == "__main__":
    page, build = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        use_build(build, Path(scratch))
        run_page(page, Path(scratch))
