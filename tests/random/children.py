"""Holds a runner in a child process, which may crash or hang."""

import contextlib
import multiprocessing
import os
import signal
from dataclasses import dataclass

BUILD_CPU_SECONDS = 100
ANSWER_SECONDS = 900


@dataclass(frozen=True)
class Failure:
    kind: str  # "build", "crash", "hang", "launch", "overrun", "state" or "wrong"
    detail: str = ""


def serve(connection, kind, environment):
    os.setpgrp()
    os.environ.update(environment)
    runner = kind()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            method, arguments, seconds = connection.recv()
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                answer = getattr(runner, method)(*arguments)
            except Exception as error:
                answer = Failure("build" if method == "build" else "launch", str(error))
            signal.setitimer(signal.ITIMER_PROF, 0)
            connection.send(answer)


class Child:
    """A runner in a process of its own, which is started again, with its program, after it dies."""

    def __init__(self, kind, environment, launch_seconds):
        self.kind, self.environment, self.launch_seconds = kind, environment, launch_seconds
        self.process = self.connection = self.built = None

    def build(self, *arguments):
        """The compiler's messages, or a Failure."""
        answer = self.ask("build", arguments, BUILD_CPU_SECONDS)
        self.built = None if isinstance(answer, Failure) else arguments
        return answer

    def run(self, source, launch):
        """The written buffers by name, or a Failure."""
        if not self.process:
            self.ask("build", self.built, BUILD_CPU_SECONDS)
        # Threads that wait for each other spin for as long as the one ahead has no core.
        return self.ask("run", (source, launch), self.launch_seconds * (1 if launch.get("threads") == 1 else 5))

    def run_all(self, cases, *settings):
        """Builds the sources in `cases` as one program. Gives its messages, and the results of each one's launches."""
        arguments = (list(cases), *settings)
        built = self.build(*arguments) if cases and self.built != arguments else ""
        if not isinstance(built, Failure):
            return built, {source: [self.run(source, launch) for launch in cases[source]] for source in cases}
        if len(cases) == 1:
            return "", {source: [built] * len(cases[source]) for source in cases}
        items, half = list(cases.items()), len(cases) // 2
        first, second = (self.run_all(dict(part), *settings) for part in (items[:half], items[half:]))
        return first[0] + second[0], first[1] | second[1]

    def run_one(self, source, launch, *settings):
        return self.run_all({source: [launch]}, *settings)[1][source][0]

    def ask(self, method, arguments, seconds):
        if not self.process:
            self.connection, theirs = multiprocessing.Pipe()
            start = multiprocessing.get_context("spawn").Process
            self.process = start(target=serve, args=(theirs, self.kind, self.environment), daemon=True)
            self.process.start()
            theirs.close()
        with contextlib.suppress(EOFError, ConnectionError):
            self.connection.send((method, arguments, seconds))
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
