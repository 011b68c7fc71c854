"""Runs kernels on ocl2c or on an OpenCL driver, in a child process that may crash or hang."""

import contextlib
import io
import multiprocessing
import os
import re
import signal
import warnings
from dataclasses import dataclass

import kernels
import launches
import numpy as np

LAUNCH_CPU_SECONDS = 20
ANSWER_SECONDS = 600
SCRATCH_BYTES = 4 * launches.MOST_MEMBERS


@dataclass(frozen=True)
class Failure:
    kind: str  # "build", "crash", "hang", "launch" or "overrun"
    detail: str = ""


def kernel_name(source):
    return re.search(r"kernel void (\w+)", source)[1]


class Translated:
    """ocl2c, on buffers that touch guard pages."""

    def __init__(self):
        import ocl2c

        self.ocl2c, self.program = ocl2c, None

    def build(self, sources, options, c_flags):
        os.environ["OCL2C_CFLAGS"] = c_flags
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            self.program = self.ocl2c.build(kernels.program(sources), options=["-w", *options])
        return messages.getvalue()

    def run(self, source, launch):
        guarded = {
            name: launches.GuardedArray(array, launch["at_end"], name in kernels.WRITTEN)
            for name, array in launches.initial_buffers(source, launch).items()
        }
        given = {name: buffer.array for name, buffer in guarded.items()}
        given["scratch"] = self.ocl2c.LocalMemory(SCRATCH_BYTES)
        if launch["twin"] and "out" in given:
            given["twin"] = given["out"][launches.twin_shift(launch) :]
        arguments = [
            given[name] if name in given else launches.scalar(name, kind, launch)
            for name, kind in launches.parameters(source)
        ]
        sizes = tuple(launch["global"]), launch["local"] and tuple(launch["local"])
        self.program[kernel_name(source)](*sizes, *arguments, global_offset=tuple(launch["offset"]))
        if overrun := [name for name, buffer in guarded.items() if not buffer.is_intact()]:
            return Failure("overrun", f"wrote outside {overrun[0]}")
        return {name: launches.comparable(given[name]) for name in guarded if name in kernels.WRITTEN}


QUERIES = ["global_id", "global_offset", "global_size", "local_id", "local_size", "group_id", "num_groups"]
IDS = f"const size_t ids[] = {{{', '.join(f'get_{query}({axis})' for query in QUERIES for axis in range(3))}}};\n"


def unoptimised(source):
    """The kernel as a function that a driver need neither inline nor optimise, as it is handed its ids."""
    source = re.sub(r"get_(\w+)\((\d)\)", lambda call: f"ids[{QUERIES.index(call[1]) * 3 + int(call[2])}]", source)
    source = re.sub(r"(?m)^( .*)$", lambda line: re.sub(r"\bk\d+f\d\(", r"\g<0>ids, ", line[0]), source)
    return re.sub(r"(?m)^(?:kernel )?(\w+ \w+\()", r"__attribute__((noinline, optnone)) \1const size_t *ids, ", source)


class Driver:
    """The driver that OCL_ICD_VENDORS names. Kernels without barriers share one entry, which compiles much faster."""

    def __init__(self):
        import pyopencl

        warnings.simplefilter("ignore", pyopencl.CompilerWarning)
        self.cl, self.context = pyopencl, pyopencl.create_some_context(interactive=False)
        self.queue, self.program, self.shared = pyopencl.CommandQueue(self.context), None, []

    def build(self, sources, options):
        self.shared = [
            source for source in sources if not re.search(r"\b(local|barrier|reqd_work_group_size)\b", source)
        ]
        texts, calls = [], ""
        for source in sources:
            text = source
            if "twin" in dict(launches.parameters(source)):
                text = re.sub(r"(kernel void .*)\) \{", r"\1, int shift) {\ntwin += shift;", source)
            if source in self.shared:
                names = ", ".join(name for name, _ in launches.parameters(text))
                calls += f"if (which == {self.shared.index(source)}) {kernel_name(source)}(ids, {names});\n"
                text = unoptimised(text)
            texts.append(text)
        texts.append(
            f"kernel void any_of({', '.join(kernels.PARAMETERS.values())}, int shift, int which) {{\n{IDS}{calls}}}"
        )
        self.entry = texts[-1]
        self.program = self.cl.Program(self.context, kernels.program(texts)).build(["-w", *options])
        return ""

    def run(self, source, launch):
        cl, arrays = self.cl, launches.initial_buffers(source, launch)
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        buffers = {name: cl.Buffer(self.context, flags, hostbuf=array) for name, array in arrays.items()}
        given = dict.fromkeys(kernels.PARAMETERS) | {"twin": buffers.get("out")} | buffers
        given |= {name: launches.scalar(name, kind, launch) for name, kind in kernels.SCALAR_PARAMETERS.items()}
        given |= {"scratch": cl.LocalMemory(SCRATCH_BYTES), "shift": np.int32(launches.twin_shift(launch))}
        entry = self.entry if source in self.shared else source
        names = [name for name, _ in launches.parameters(entry)]
        if source in self.shared:
            given["which"] = np.int32(self.shared.index(source))
        elif "twin" in names:
            names.append("shift")
        kernel = cl.Kernel(self.program, kernel_name(entry))
        for position, name in enumerate(names):
            kernel.set_arg(position, given[name])
        cl.enqueue_nd_range_kernel(self.queue, kernel, launch["global"], launch["local"], launch["offset"])
        results = {name: np.empty_like(array) for name, array in arrays.items() if name in kernels.WRITTEN}
        for name, array in results.items():
            cl.enqueue_copy(self.queue, array, buffers[name])
        return {name: launches.comparable(array) for name, array in results.items()}


def serve(connection, kind, environment):
    os.setpgrp()
    os.environ.update(environment)
    runner = kind()
    with contextlib.suppress(EOFError):
        while True:
            method, arguments = connection.recv()
            signal.setitimer(signal.ITIMER_PROF, LAUNCH_CPU_SECONDS * (5 if method == "build" else 1))
            try:
                answer = getattr(runner, method)(*arguments)
            except Exception as error:
                answer = Failure("build" if method == "build" else "launch", str(error))
            connection.send(answer)


class Child:
    """A runner in a process of its own, which is started again, with its program, after it dies."""

    def __init__(self, kind, environment):
        self.kind, self.environment = kind, environment
        self.process = self.connection = self.built = None

    def build(self, *arguments):
        """The compiler's messages, or a Failure."""
        answer = self.ask("build", arguments)
        self.built = None if isinstance(answer, Failure) else arguments
        return answer

    def run(self, source, launch):
        """The written buffers by name, or a Failure."""
        if not self.process:
            self.ask("build", self.built)
        return self.ask("run", (source, launch))

    def ask(self, method, arguments):
        if not self.process:
            self.connection, theirs = multiprocessing.Pipe()
            start = multiprocessing.get_context("spawn").Process
            self.process = start(target=serve, args=(theirs, self.kind, self.environment), daemon=True)
            self.process.start()
            theirs.close()
        with contextlib.suppress(EOFError, ConnectionError):
            self.connection.send((method, arguments))
            if self.connection.poll(ANSWER_SECONDS):
                return self.connection.recv()
        status = self.stop()
        return Failure("hang") if status in (-signal.SIGPROF, -signal.SIGKILL) else Failure("crash", f"status {status}")

    def stop(self):
        process, self.process = self.process, None
        if not process:
            return None
        self.connection.close()
        process.join(10)
        if process.is_alive():
            os.killpg(process.pid, signal.SIGKILL)
            process.join()
        return process.exitcode
