"""Child processes, for reading that no thread can be stopped in and that a page can make endless.

A child is started on first use and kept until it has been idle for a while. When a call has had its share of CPU or
memory the kernel ends the child, and that call alone fails.
"""

import os
import queue
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from pagehaul.content.errors import ContentError
from pagehaul.deadline import Deadline

_T = TypeVar("_T")
_Child = tuple["subprocess.Popen[bytes]", Connection]

_IDLE_SECONDS = 60
_MAX_MEMORY = 2 << 30


class ChildrenBusy(Exception):
    pass


class Children:
    def __init__(self, work: str, most: int, cpu_seconds: float, memory: int = _MAX_MEMORY) -> None:
        """`work` names what they do, in errors."""
        self._work = work
        self._cpu_seconds = cpu_seconds
        self._memory = memory
        self._places: queue.LifoQueue[_Child | None] = queue.LifoQueue()
        for _ in range(most):
            self._places.put(None)

    def run(self, read: Callable[[Any], _T], source: object, patience: Deadline | None = None) -> _T:
        """As `read(source)`. Calls take turns, and one whose `patience` ends first gets `ChildrenBusy`."""
        try:
            if patience and not patience.remaining:
                raise queue.Empty
            child = self._places.get(timeout=patience.remaining if patience else None)
        except queue.Empty:
            raise ChildrenBusy(f"the job's other pages took too long over {self._work}") from None
        answer: _T | ContentError
        try:
            # A child that has been idle may end just as it is asked, so one that ends well is replaced once.
            for _ in range(2):
                if child is None or child[0].poll() is not None:
                    child = self._start()
                process, line = child
                try:
                    line.send((read, source))
                    answer = line.recv()
                except (EOFError, OSError):
                    answer = self._failure(process.wait())
                if process.returncode != 0:
                    break
        finally:
            self._places.put(child)
        if isinstance(answer, ContentError):
            raise answer
        return answer

    def _failure(self, exit_code: int) -> ContentError:
        if exit_code == -signal.SIGPROF:
            return ContentError(f"{self._work} takes more than {self._cpu_seconds:g} seconds")
        return ContentError(f"{self._work} crashed, or needed too much memory")

    def _start(self) -> _Child:
        ours, theirs = Pipe()
        command = [sys.executable, "-P", "-m", __name__, str(self._cpu_seconds), str(self._memory)]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path), "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}
        with theirs:
            return subprocess.Popen(command, env=paths, stdin=theirs.fileno(), stderr=subprocess.DEVNULL), ours


def _serve(line: Connection, cpu_seconds: float, memory: int) -> None:
    """It also ends when its parent does, at the end of the line."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    while line.poll(_IDLE_SECONDS):
        read, source = line.recv()
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        try:
            line.send(read(source))
        except ContentError as error:
            line.send(error)


if __name__ == "__main__":
    _serve(Connection(sys.stdin.fileno()), float(sys.argv[1]), int(sys.argv[2]))
