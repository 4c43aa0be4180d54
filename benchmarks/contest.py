"""Timing contenders on the same inputs."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_WARM_UP = 3


@dataclass(frozen=True)
class Contender:
    run: Callable[[Sequence[str]], object]
    """It raises on a wrong answer, so that a failure is never timed as a success."""
    cpu_seconds: Callable[[], float]


@dataclass
class Cost:
    """For one input, on average."""

    cpu_ms: float = 0
    time_ms: float = 0


def take_turns(
    contenders: Mapping[str, Contender], inputs: Sequence[str], turn: int, settle_seconds: float = 0
) -> dict[str, Cost]:
    """Each gets `turn` inputs at a time, so that a busy spell on the machine falls on all alike."""
    costs = {name: Cost() for name in contenders}
    for contender in contenders.values():
        contender.run(inputs[:_WARM_UP])
    for start in range(0, len(inputs), turn):
        for name, contender in contenders.items():
            cpu, started = contender.cpu_seconds(), time.perf_counter()
            contender.run(inputs[start : start + turn])
            costs[name].time_ms += (time.perf_counter() - started) * 1000 / len(inputs)
            time.sleep(settle_seconds)
            costs[name].cpu_ms += (contender.cpu_seconds() - cpu) * 1000 / len(inputs)
    return costs


def cpu_of(costs: Mapping[str, Cost], names: Sequence[str]) -> dict[str, float]:
    return {name: costs[name].cpu_ms for name in names}


def median_ms(work: Callable[[], object], times: int = 7) -> float:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds) * 1000
