"""Which of a lane's tasks are running, back in line or still to come."""

from dataclasses import dataclass, field

import orjson

# One crash is usually nobody's fault. After two, a task runs alone, so that a further crash is known to be its own.
_STRIKES_TO_RUN_ALONE = 2
_STRIKES_TO_FAIL = 4


@dataclass(slots=True)
class LaneState:
    next: int
    """The first of its tasks that it has never started."""
    due: float
    """When it should next be heard from."""
    running: list[int] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)
    """Started once, and back in line."""
    strikes: dict[str, int] = field(default_factory=dict)
    """By task, the crashes that it was running in."""
    retries: dict[str, int] = field(default_factory=dict)
    """By task, the times that it has gone back in line."""

    @classmethod
    def decode(cls, text: str) -> "LaneState":
        return cls(**orjson.loads(text))

    def copy(self) -> "LaneState":
        return self.decode(self.encode())

    def encode(self) -> str:
        return orjson.dumps(self).decode()

    @property
    def first_in_line(self) -> int:
        return self.waiting[0] if self.waiting else self.next

    def start_first(self, lanes: int) -> None:
        self.running.append(self.first_in_line)
        if self.waiting:
            self.waiting.pop(0)
        else:
            self.next += lanes

    def put_back(self, index: int) -> None:
        self.running.remove(index)
        self.waiting = sorted([*self.waiting, index])
        self.retries[str(index)] = self.retries_of(index) + 1

    def finish(self, index: int) -> None:
        self.running.remove(index)
        self.retries.pop(str(index), None)
        self.strikes.pop(str(index), None)

    def retries_of(self, index: int) -> int:
        return self.retries.get(str(index), 0)

    def strike(self, index: int) -> bool:
        """Counts a crash against the task, and says whether that was its last."""
        self.strikes[str(index)] = self.strikes.get(str(index), 0) + 1
        return self.strikes[str(index)] >= _STRIKES_TO_FAIL

    def runs_alone(self, index: int) -> bool:
        return self.strikes.get(str(index), 0) >= _STRIKES_TO_RUN_ALONE
