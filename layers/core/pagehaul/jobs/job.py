"""A job's row: its progress, its money and the state of its lanes, all in one read.

Of `n` lanes, lane `k` owns tasks k, k + n, k + 2n and so on. Each write by a lane needs its ticket and replaces it, so
a repeated message or a worker that was given up for dead changes nothing.
"""

import json
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pagehaul.accounts.plans import Meter
from pagehaul.jobs import ids
from pagehaul.jobs.lane_state import LaneState
from pagehaul.storage.ports import BLOB_DAYS, Item, Key

Status = Literal["pending", "processing", "completed", "completed_with_errors", "failed", "cancelled"]

RESULT_SECONDS = 30 * 86400
STORED_SECONDS = BLOB_DAYS["jobs"] * 86400
LISTED_SECONDS = 400 * 86400
STALL_SECONDS = 20
"""A lane that is this late, with a write or with its next message, is sent again."""


def job_key(account_name: str, job_id: str) -> Key:
    return Key(f"{'tasks' if ids.is_single(job_id) else 'jobs'}#{account_name}", job_id)


@dataclass(frozen=True, slots=True)
class Job:
    account: str
    id: str
    item: Item

    @property
    def key(self) -> Key:
        return job_key(self.account, self.id)

    @property
    def type(self) -> str:
        return str(self.item["type"])

    @property
    def meter(self) -> Meter:
        meter: Meter = self.item["meter"]
        return meter

    def number(self, name: str) -> int:
        """One of: count, price, lanes, width, succeeded, failed, dropped (by a cancel), spent, updated_at, ended_at."""
        return int(self.item.get(name, 0))

    @property
    def done(self) -> int:
        return self.number("succeeded") + self.number("failed")

    @property
    def remaining(self) -> int:
        return self.number("count") - self.done - self.number("dropped")

    @property
    def cost(self) -> int:
        """What finished tasks used, and what the others are still charged."""
        return self.number("spent") + self.remaining * self.number("price")

    @property
    def cancelled(self) -> bool:
        return "cancelled" in self.item

    @property
    def interrupted(self) -> bool:
        """A lane has crashed, or has had a write refused."""
        return "interrupted" in self.item

    @property
    def ended(self) -> bool:
        """Every task has a result and every refund is paid."""
        return "ended_at" in self.item

    @property
    def status(self) -> Status:
        if self.cancelled:
            return "cancelled"
        if not self.ended:
            return "processing" if "started" in self.item else "pending"
        if not self.number("failed"):
            return "completed"
        return "completed_with_errors" if self.number("succeeded") else "failed"

    @property
    def stored_until(self) -> int:
        return int(ids.created_at(self.id)) + STORED_SECONDS

    @property
    def results_expired(self) -> bool:
        return self.ended and time.time() >= min(self.number("ended_at") + RESULT_SECONDS, self.stored_until)

    def blob(self, part: str) -> str:
        return f"jobs/{self.id[:6]}/{self.id}.{part}"

    def lane(self, number: int) -> LaneState:
        return LaneState.decode(self.item[f"lane:{number}"])

    def ticket(self, number: int) -> str:
        return str(self.item[f"ticket:{number}"])

    def unstarted_in(self, lane: LaneState) -> list[int]:
        return [*lane.waiting, *range(lane.next, self.number("count"), self.number("lanes"))]

    def unstarted(self) -> set[int]:
        """Once the job is cancelled, this no longer changes."""
        return {index for number in range(self.number("lanes")) for index in self.unstarted_in(self.lane(number))}

    def grown_by(self, tasks: int, day: str) -> Item:
        """The fields to set for more tasks, charged on that day."""
        count, charges = self.number("count") + tasks, json.loads(self.item["charges"])
        earlier = charges[:-1] if charges[-1][1] == day else charges
        return {"count": count, "charges": json.dumps([*earlier, [count, day]])}

    def owing(self, unused: Iterable[tuple[int, int]]) -> Mapping[str, int]:
        """The counters to add for (task, credits to refund). Each refund goes to the day of its task's charge.

        They count down from zero, so that paying one out can be conditional on at least that much being owed.
        """
        charges = json.loads(self.item["charges"])
        owed: Counter[str] = Counter()
        for index, credits in unused:
            if credits:
                owed[f"owed:{next(day for count, day in charges if index < count)}"] -= credits
        return owed

    @property
    def owed(self) -> dict[str, int]:
        """By day."""
        return {name[5:]: -amount for name, amount in self.item.items() if name.startswith("owed:") and amount}
