"""The `attempts` of a scrape or a search, in one shape."""

from typing import TYPE_CHECKING, Any

from pagehaul.fetch.attempts import Attempt
from pagehaul_functions.web.call import present

if TYPE_CHECKING:
    from pagehaul.search.live import Turn


def describe_attempt(attempt: Attempt) -> dict[str, Any]:
    step = attempt.step
    return present(
        {
            "why": step.why,
            "method": attempt.tier,
            "fingerprint": step.identity and step.identity.family,
            "country": step.exit.country,
            "warmed_up": step.warm_up,
            "status": attempt.response.status if attempt.response else 0,
            "blocked": attempt.verdict.blocked,
            "error_type": attempt.error and attempt.error.kind,
            "elapsed_ms": attempt.elapsed_ms,
        }
    )


def describe_turns(turns: list["Turn"]) -> list[dict[str, Any]]:
    """A way's first attempt is made because the way before it failed, and its last says how it ended itself."""
    described, why = [], "first attempt"
    for turn in turns:
        unfetched = {"method": turn.way, "warmed_up": False, "status": 0, "blocked": False}
        attempts = [*map(describe_attempt, turn.attempts)] or [{**unfetched, "elapsed_ms": turn.elapsed_ms}]
        attempts[0]["why"] = why
        if turn.failure:
            why = str(turn.failure)
            attempts[-1]["blocked"] = turn.failure.kind == "blocked"
            attempts[-1].setdefault("error_type", turn.failure.kind)
        described += attempts
    return described
