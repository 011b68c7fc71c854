"""Builds and launches kernels, on ocl2c or on an OpenCL driver. A launch's result is its written buffers by name."""

import contextlib
import ctypes
import io
import os
import re
import tempfile
import warnings

import buffers
import caller
import facts
import kernels
import launches
import numpy as np
from children import Failure
from signature import ALIASES, DECLARATIONS, SCALARS, WRITTEN, declarations, kernel_name, mentions

SCRATCH_BYTES = 4 * launches.MOST_MEMBERS


class Printed:
    """Takes over the process's standard output."""

    def __init__(self):
        self.file, self.flush = tempfile.TemporaryFile(buffering=0), ctypes.CDLL(None).fflush
        os.dup2(self.file.fileno(), 1)

    def take(self, source):
        """The numbers in the lines printed since the last call, as one more buffer, in order of size."""
        if "printf" not in source:
            return {}
        self.flush(None)
        self.file.seek(0)
        lines = sorted([int(word) for word in line.split()] for line in self.file.read().splitlines())
        self.file.seek(0)
        self.file.truncate()
        return {"printed": np.array(lines, np.int64).reshape(-1, 2)}


def shift(alias, launch):
    return launches.twin_shift(launch) if alias == "twin" else 0


class Translated:
    """ocl2c, on buffers that touch guard pages."""

    def __init__(self):
        import ocl2c

        self.ocl2c, self.program, self.printed = ocl2c, None, Printed()

    def build(self, sources, configuration):
        os.environ |= {"CC": configuration.compiler, "OCL2C_CFLAGS": " ".join(configuration.c_flags)}
        self.words = ["-w", *configuration.words()]
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            self.program = self.ocl2c.build(kernels.program(sources), options=[*self.words, "--assume=nothing"])
        return messages.getvalue()

    def program_for(self, source, launch, given):
        """Now and then, one that is translated for this launch alone: with stated facts, or with the package's own."""
        if not launch.get("facts") or "--scalar" in self.words or "shelf" in given:
            return self.program
        stated = facts.options(source, launch, given) if launch["facts"] % 3 else []
        with contextlib.redirect_stderr(io.StringIO()):
            return self.ocl2c.build(kernels.program([source]), [*self.words, *stated])

    def swap_shelf(self, arrays):
        if "shelf" in arrays:
            self.program.swap_shelf((len(arrays["shelf"]),), None, arrays["shelf"], threads=1)

    def run(self, source, launch):
        guarded = {
            name: buffers.GuardedArray(array, launch["at_end"], name in WRITTEN)
            for name, array in buffers.initial_buffers(source, launch).items()
        }
        arrays, names = {name: buffer.array for name, buffer in guarded.items()}, declarations(source)
        given = {name: buffers.scalar(name, SCALARS[name], launch) for name in names if name in SCALARS}
        given |= {alias: arrays[name][shift(alias, launch) :] for alias, name in ALIASES.items() if name in arrays}
        given |= arrays | {"scratch": self.ocl2c.LocalMemory(SCRATCH_BYTES)}
        given |= {name: arrays[name].view(np.uint8) for name in arrays if re.search(r"_x\d", names.get(name, ""))}
        kernel = self.program_for(source, launch, {name: given[name] for name in [*names, *arrays]})[
            kernel_name(source)
        ]
        size, local, offset = launches.sizes(launch)
        self.swap_shelf(arrays)
        with caller.in_state(launch.get("caller")), contextlib.redirect_stderr(io.StringIO()):
            before = caller.controls()
            kernel(size, local, *(given[name] for name in names), global_offset=offset, threads=launch.get("threads"))
            after = caller.controls()
        self.swap_shelf(arrays)
        results = {name: buffers.comparable(arrays[name]) for name in arrays if name in WRITTEN}
        results |= self.printed.take(source)
        if overrun := [name for name, buffer in guarded.items() if not buffer.is_intact()]:
            return Failure("overrun", f"wrote outside {overrun[0]}")
        return results if after == before else Failure("state", f"the caller's {before:#x} became {after:#x}")


QUERIES = ["global_id", "global_offset", "global_size", "local_id", "local_size", "group_id", "num_groups"]
IDS = f"const size_t ids[] = {{{', '.join(f'get_{query}({axis})' for query in QUERIES for axis in range(3))}}};\n"


def unoptimised(source):
    """The kernel as a function that a driver need neither inline nor optimise, as it is handed its ids."""
    source = re.sub(r"get_(\w+)\((\d)\)", lambda call: f"ids[{QUERIES.index(call[1]) * 3 + int(call[2])}]", source)
    source = re.sub(r"(?m)^( .*)$", lambda line: re.sub(r"\bk\d+f\d\(", r"\g<0>ids, ", line[0]), source)
    return re.sub(r"(?m)^(?:kernel )?(\w+ \w+\()", r"__attribute__((noinline, optnone)) \1const size_t *ids, ", source)


def rounded_first(source):
    """Oclgrind gets the rounding modes of conversions wrong, so drivers round in a step of its own."""
    for mode, function in (("rte", "rint"), ("rtp", "ceil"), ("rtn", "floor")):
        source = re.sub(rf"(convert_\w+)_{mode}(\(.*\));", rf"\1({function}\2);", source)
    return source


def for_drivers(source):
    """The kernel with parameters for `shelf` and for how far into its buffer `twin` starts."""
    source = source.replace(kernels.NOINLINE, "")
    parameters = [*declarations(source).values(), *[DECLARATIONS["shelf"]] * ("shelf" in mentions(source)), "int shift"]
    start = "\n    twin += shift;" * ("twin" in declarations(source))
    return re.sub(r"(kernel void \w+)\(.*\) \{", rf"\1({', '.join(parameters)}) {{{start}", rounded_first(source))


def call_of(source):
    """Calls `unoptimised(source)` with the shared entry's parameters, whatever their qualifiers."""
    arguments = [
        f"({text.partition('*')[0]}*)(size_t){name}" if "*" in text else name
        for name, text in declarations(source).items()
    ]
    return f"{kernel_name(source)}(ids, {', '.join(arguments)});"


class Driver:
    """The driver that OCL_ICD_VENDORS names."""

    def __init__(self):
        import pyopencl

        warnings.simplefilter("ignore", pyopencl.CompilerWarning)
        self.cl, self.context, self.printed = pyopencl, pyopencl.create_some_context(interactive=False), Printed()
        self.queue, self.program, self.shared = pyopencl.CommandQueue(self.context), None, []
        self.entry = self.kernels = None

    def build(self, sources, shares_entry):
        """With `shares_entry`, the kernels that can do so share one, which PoCL compiles much faster."""
        self.shared = [source for source in sources if shares_entry and not launches.is_interpreted(source)]
        texts = [for_drivers(source) for source in sources if source not in self.shared]
        if shared := [for_drivers(source) for source in self.shared]:
            calls = "".join(f"case {number}: {call_of(text)} break;\n" for number, text in enumerate(shared))
            parameters = ", ".join(DECLARATIONS.values())
            self.entry = (
                f"kernel void any_of({parameters}, int shift, int which) {{\n{IDS}switch (which) {{\n{calls}}}}}"
            )
            texts += [*map(unoptimised, shared), self.entry]
        options = ["-w", "-cl-opt-disable", "-cl-std=CL1.2"]
        self.program = self.cl.Program(self.context, kernels.program(texts)).build(options)
        self.kernels = {}
        return ""

    def run(self, source, launch):
        cl, arrays = self.cl, buffers.initial_buffers(source, launch)
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        given = {name: cl.Buffer(self.context, flags, hostbuf=array) for name, array in arrays.items()}
        given = dict.fromkeys(DECLARATIONS) | {alias: given.get(name) for alias, name in ALIASES.items()} | given
        given |= {name: buffers.scalar(name, kind, launch) for name, kind in SCALARS.items()}
        given |= {"scratch": cl.LocalMemory(SCRATCH_BYTES), "shift": np.int32(shift("twin", launch))}
        entry = self.entry if source in self.shared else for_drivers(source)
        if source in self.shared:
            given["which"] = np.int32(self.shared.index(source))
        if entry not in self.kernels:
            self.kernels[entry] = cl.Kernel(self.program, kernel_name(entry)), declarations(entry)
        kernel, names = self.kernels[entry]
        for position, name in enumerate(names):
            kernel.set_arg(position, given[name])
        cl.enqueue_nd_range_kernel(self.queue, kernel, *launches.sizes(launch))
        self.queue.finish()
        results = {name: np.empty_like(array) for name, array in arrays.items() if name in WRITTEN}
        for name, array in results.items():
            cl.enqueue_copy(self.queue, array, given[name])
        return {name: buffers.comparable(array) for name, array in results.items()} | self.printed.take(source)
