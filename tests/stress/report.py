"""A run in figures."""

from collections import Counter

from tests.stress import audit
from tests.stress.callers import NO_ANSWER

_MOST_COMPLAINTS = 30


def report(run):
    known, doubtful = audit.expected_bills(run)
    billed = sum(user.billed(meter) for user in run.users for meter in ("requests", "serp_credits"))
    tasks = [task for tasks in run.results.values() for task in tasks]
    kept = [[one for one in sample if one.role.endswith("worker")] for sample in run.samples]
    rows = {
        f"{len(run.exchanges)} calls": Counter(one.kind for one in run.exchanges),
        "statuses": Counter("none" if one.status == NO_ANSWER else one.status for one in run.exchanges),
        "faults": Counter(fault.name for fault in run.faults),
        f"{len(run.jobs)} jobs and single tasks": Counter(job.status for job in run.jobs),
        f"{len(tasks)} results": Counter(task["status"] for task in tasks),
        "sent": {"POSTs": len(run.web.posts), "jobs with an event": sum(map(bool, run.web.events.values()))},
        "credits": {"billed": billed, "used": known.total(), "calls in doubt": doubtful.total()},
        "peak MB of one process": run.peaks(),
        "MB of all workers, by fifths": {f"{n}/5": _megabytes(kept[(len(kept) - 1) * n // 5]) for n in range(1, 6)},
        "other": {
            "served unbilled": sum(map(audit.is_unbilled, run.exchanges)),
            "seconds of the slowest call": round(max(one.ended - one.began for one in run.exchanges)),
            **run.notes,
        },
    }
    lines = [f"{title}: {', '.join(f'{name} {n}' for name, n in row.items())}" for title, row in rows.items()]
    verdict = f"{len(run.complaints)} complaints" if run.complaints else "Nothing was lost, leaked or misbilled."
    return "\n".join([*lines, *run.complaints[:_MOST_COMPLAINTS], verdict])


def _megabytes(processes):
    return sum(process.megabytes for process in processes)
