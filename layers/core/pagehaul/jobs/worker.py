"""Answering one queue message."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pagehaul.accounts.accounts import Account, Accounts
from pagehaul.fetch.http import HttpClient
from pagehaul.jobs import results, webhooks
from pagehaul.jobs.job import Job
from pagehaul.jobs.lane import Lane
from pagehaul.jobs.stores import Stores, Summons
from pagehaul.jobs.tasks import log_fault
from pagehaul.jobs.work import Result, Task, Work
from pagehaul.storage.ports import StoreError


@dataclass(frozen=True, slots=True)
class Worker:
    stores: Stores
    http: HttpClient
    make_work: Callable[[Account, str, bytes], Work]
    """From a job's account, type and attributes."""
    describe_end: Callable[[Job, Any], object]
    """A webhook's body, from the job and the caller's metadata."""
    turn_seconds: float

    def answer(self, body: str) -> dict[str, object]:
        """Gives facts for the log."""
        summons = Summons(**json.loads(body))
        facts: dict[str, object] = {"account": summons.account, "job_id": summons.job, "lane": summons.lane}
        job = self.stores.job(summons.account, summons.job)
        if job and summons.lane is None:
            return facts | {"webhook_accepted": webhooks.deliver(self.stores, self.http, job, self.describe_end)}
        account = Accounts(self.stores.table).get(summons.account)
        if not job or not account or summons.lane is None or job.ended or job.ticket(summons.lane) != summons.ticket:
            return facts | {"stale": True}
        work, targets = self._prepare(job, account)
        try:
            Lane(self.stores, job, summons.lane, account, work, targets, self.turn_seconds).run()
        finally:
            work.end_turn()
        return facts

    def _prepare(self, job: Job, account: Account) -> tuple[Work, dict[int, str]]:
        indexes = range(job.number("count"))
        targets = dict.fromkeys(indexes, "")
        try:
            targets = results.load_targets(self.stores, job, indexes)
            sealed = self.stores.blobs.get(job.blob("attributes")) or b""
            work = self.make_work(account, job.type, self.stores.vault().open(sealed, job.id))
            work.begin_turn(job, targets)
        except StoreError:
            raise
        except Exception as error:
            log_fault(error)
            work = _Impossible()
        return work, targets


class _Impossible(Work):
    """Fails each task, so that the job still ends and is refunded."""

    def run(self, task: Task) -> Result:
        return Result(error="this job can no longer run: it has expired, or the server's settings or key have changed")
