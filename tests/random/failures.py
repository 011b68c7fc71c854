"""A failure as a file: a comment that says how to build and launch the kernel, and then the kernel."""

import json
import os
import re
import sys
from dataclasses import asdict

import kernels
from configurations import Configuration

VERSION = 2


def first_error(failure):
    return next((line for line in failure.detail.splitlines() if "error" in line), failure.detail[-300:].strip())


def symptom(failure):
    """What must stay the same as a failure shrinks."""
    if failure and failure.kind == "build":
        return re.sub(r"'.*'|‘.*’|\S*/\S*|\d+", "", first_error(failure).rpartition("error")[2])[:80]
    return failure and (failure.kind, failure.detail * (failure.kind == "crash"))


def keep(folder, case):
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{case.kernel.name}.cl"
    record = {"version": VERSION, "configuration": asdict(case.configuration), "launch": case.launch}
    file.write_text(f"// {json.dumps(record)}\n{kernels.program([case.kernel.source()])}")
    return file


def read(file):
    """The source, the launch and the configuration."""
    first, _, text = file.read_text().partition("\n")
    record = json.loads(first.removeprefix("//"))
    if record["version"] == 1:
        options, c_flags = record["settings"]
        configuration = Configuration(tuple(options), (), os.environ.get("CC", "cc"), tuple(c_flags.split()))
    elif record["version"] == VERSION:
        configuration = Configuration(**record["configuration"])
    else:
        sys.exit(f"{file} has version {record['version']}; this script reads versions up to {VERSION}")
    source = "".join(line for line in text.splitlines(True) if line.rstrip() not in kernels.SHARED_LINES)
    return source, record["launch"], configuration
