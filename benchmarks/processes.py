"""Starting a process, and reading the CPU and memory of its whole tree."""

import ctypes
import os
import resource
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_SET_CHILD_SUBREAPER = 36
_libc = ctypes.CDLL(None)


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    """The process adopts the orphans below it, so that none leaves the tree with its CPU uncounted."""
    with subprocess.Popen(
        command, text=True, preexec_fn=lambda: _libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0), **options
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def cpu_seconds(root: int) -> float:
    """Processes that have ended count through the parent that reaped them."""
    total = 0.0
    for pid, fields in _tree(root).items():
        # This is clock_getcpuclockid(pid), which counts nanoseconds where /proc counts ticks of 10 ms.
        with suppress(OSError):
            total += time.clock_gettime(~pid << 3 | 2)
        total += sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")
    return total


def children_cpu_seconds() -> float:
    """Of the commands that this process has run to their end."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_megabytes(root: int) -> float:
    """The most that any one process has held."""
    peaks = [0]
    for pid in _tree(root):
        with suppress(OSError, IndexError):
            peaks.append(int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]))
    return max(peaks) / 1024


def _tree(root: int) -> dict[int, list[str]]:
    """The fields of /proc/PID/stat that follow the name."""
    everyone = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            everyone[int(entry.name)] = (entry / "stat").read_text().rpartition(")")[2].split()
    found, level = {}, {root: everyone[root]}
    while level:
        found |= level
        level = {pid: fields for pid, fields in everyone.items() if int(fields[1]) in level}
    return found
