"""Compares the kernels of one program on both of ocl2c's paths with the references, and reports those that differ."""

import contextlib
import re
import tempfile
from collections import Counter

import failures
import launches
from children import Child, Failure
from configurations import configurations
from growing import grow_kernel
from references import References, difference, digest
from runners import Translated
from shrink import Case, shrink

LAUNCHES = 3
LAUNCH_CPU_SECONDS = 3
SHRUNK_LAUNCH_CPU_SECONDS = 0.3  # each step towards a smaller hang waits that long


@contextlib.contextmanager
def comparing(options):
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, scratch)
        try:
            yield comparison
        finally:
            comparison.ours.stop()
            comparison.references.stop()


class Comparison:
    def __init__(self, options, scratch):
        self.options, self.references = options, References(scratch, options.references)
        self.ours = Child(Translated, {"OCL2C_CACHE_DIR": scratch, "OMP_WAIT_POLICY": "passive"}, LAUNCH_CPU_SECONDS)
        self.build_symptoms = set()

    def check(self, programs, optimisations):
        """Gives each program's tally of verdicts and disabled optimisations. PoCL builds them all as one."""
        grown = [{kernel.source(): kernel for kernel in map(grow_kernel, seeds)} for _, seeds in programs]
        cases = {
            source: [launches.random_launch(kernel, source, number) for number in range(LAUNCHES)]
            for program in grown
            for source, kernel in program.items()
        }
        expected, outcomes = self.references.digests(cases), []
        if self.options.references_only:
            return [(Counter({"referenced": len(cases)}), None)]
        for (number, seeds), program in zip(programs, grown, strict=True):
            paths = configurations(number, optimisations, needs_version_2=seeds[0] % 2 == 1)
            tally = self.check_program(program, {source: cases[source] for source in program}, paths, expected)
            outcomes.append((tally, paths["vector"].disabled))
        return outcomes

    def check_program(self, grown, cases, paths, expected):
        results, tally = {}, Counter()
        for path, configuration in paths.items():
            messages, results[path] = self.ours.run_all(cases, configuration.extended(self.options.options))
            tally["in SIMD lanes"] += len(set(re.findall(r"(k\d+)\W* runs in SIMD lanes", messages)))
        for source, kernel in grown.items():
            verdicts = set()
            for position, launch in enumerate(cases[source]):
                ours = {paths[path]: results[path][source][position] for path in ("scalar", "vector")}
                verdicts.add(self.judge(kernel, source, launch, ours, expected[source][position]))
                if "fail" in verdicts:
                    break
            tally[max(verdicts)] += 1
        return tally

    def judge(self, kernel, source, launch, ours, expected):
        """Where a path departs from the first reference, Oclgrind decides. The verdicts sort from best to worst."""
        if expected and all(digest(result) == expected for result in ours.values()):
            return "agree"
        reference = self.references.by_oclgrind(source, launch)
        for configuration, result in ours.items():
            if failure := difference(result, reference):
                if failure.kind == "wrong" and self.is_outvoted(source, launch, ours):
                    print(f"seed {kernel.seed}: Oclgrind alone differs: {failure.detail}", flush=True)
                    return "agree with PoCL against Oclgrind"
                self.report(Case(kernel, launch, configuration), failure)
                return "fail"
        if isinstance(reference, Failure):
            print(f"seed {kernel.seed}: no reference: {reference}", flush=True)
            return "have no reference"
        print(f"seed {kernel.seed}: PoCL {'alone differs' if expected else 'fails'}", flush=True)
        return "agree with Oclgrind against PoCL"

    def is_outvoted(self, source, launch, ours):
        digests = set(map(digest, ours.values()))
        return len(digests) == 1 and digests == {digest(self.references.by_pocl(source, launch))}

    def failure(self, source, launch, configuration):
        result = self.ours.run_one(source, launch, configuration.extended(self.options.options))
        return (
            result if isinstance(result, Failure) else difference(result, self.references.by_oclgrind(source, launch))
        )

    def report(self, case, failure):
        path = "scalar" if "--scalar" in case.configuration.options else "vector"
        print(f"seed {case.kernel.seed}, {path} path: {failure.kind}: {failures.first_error(failure)}", flush=True)
        wanted = failures.symptom(failure)

        def still_fails(case):
            return failures.symptom(self.failure(case.kernel.source(), case.launch, case.configuration)) == wanted

        if self.options.shrink and wanted not in self.build_symptoms:
            self.build_symptoms |= {wanted} if failure.kind == "build" else set()
            self.ours.launch_seconds = SHRUNK_LAUNCH_CPU_SECONDS if failure.kind == "hang" else LAUNCH_CPU_SECONDS
            case = shrink(case, still_fails, self.options.shrink)
            self.ours.launch_seconds = LAUNCH_CPU_SECONDS
        file = failures.keep(self.options.keep, case)
        print(f"kept as {file}, with a kernel of {case.kernel.source().count(chr(10))} lines", flush=True)

    def replay(self, file):
        source, launch, configuration = failures.read(file)
        failure = self.failure(source, launch, configuration)
        print(f"{file}: {f'{failure.kind}: {failure.detail}' if failure else 'agrees'}", flush=True)
        return "fail" if failure else "agree"
