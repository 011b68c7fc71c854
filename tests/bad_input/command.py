"""Runs the ocl2c command that $OCL2C names, and measures it."""

import os
import resource
import subprocess
import tempfile
from typing import NamedTuple

CPU_SECONDS = 60


class Outcome(NamedTuple):
    status: int  # negative for a signal
    messages: str
    seconds: float  # of CPU time, clang's included
    megabytes: float  # of the largest process

    def is_clear_refusal(self):
        return self.status == 1 and "error: " in self.messages and not self.is_our_fault()

    def is_our_fault(self):
        return any(word in self.messages for word in ("internal error", "Sanitizer", "runtime error:", "Stack dump"))


def limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def ocl2c(folder, *arguments):
    command = [os.path.abspath(os.environ.get("OCL2C", "build/ocl2c")), *arguments]
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen(command, cwd=folder, stderr=messages, preexec_fn=limit_time)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        text = messages.read().decode(errors="replace")
    return Outcome(process.returncode, text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def translate(folder, source, *options):
    """Translates `source`, as k.cl, to k.c."""
    (folder / "k.cl").write_bytes(source if isinstance(source, bytes) else source.encode())
    return ocl2c(folder, "k.cl", "-o", "k.c", *options)


def kernel(body, before=""):
    return f"{before}kernel void k(global int *a, int n) {{\n{body}\n}}\n"
