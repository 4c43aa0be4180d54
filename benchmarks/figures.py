"""One row of the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

CPU = "ms CPU"
TIME = "ms"


@dataclass(frozen=True)
class Figure:
    """In every unit, less is better."""

    work: str
    input: str
    through: str
    ours: float
    unit: str
    beside: Mapping[str, float] = field(default_factory=dict)
    at_least: float | None = None
    """The target for `ratio`."""
    at_most: float | None = None
    """The target for `ours`."""

    @property
    def rival(self) -> str:
        return min(self.beside, key=self.beside.__getitem__)

    @property
    def ratio(self) -> float:
        """The best of the others, divided by ours."""
        return self.beside[self.rival] / self.ours

    @property
    def misses(self) -> bool:
        if self.at_least is not None:
            return self.ratio < self.at_least
        return self.at_most is not None and self.ours > self.at_most
