"""libcurl's handles, which are used again because a new one reads the CA bundle: five times the rest of a TLS fetch."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from curl_cffi import Curl, CurlOpt

from pagehaul.fetch.exchange import StaleConnection

_spare: deque[Curl] = deque(maxlen=64)
"""They hold no cookie, connection or TLS session, so any caller may have one."""


@dataclass(frozen=True, slots=True)
class Handle:
    curl: Curl
    keeps_connection: bool


@contextmanager
def clean_handle() -> Iterator[Handle]:
    with _lent(_take_spare(), _spare.append) as curl:
        yield Handle(curl, keeps_connection=False)


class KeptConnections:
    """Connections that the tasks of one job pass on to each other, which spares a handshake for each page.

    Only closing a handle drops its connection, so a job that is done in one round of fetches keeps none.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[str, Curl]] = []
        self._past_first_round = self._went_stale = False

    @contextmanager
    def handle(self, origin: str) -> Iterator[Handle]:
        if self._went_stale or not self._past_first_round:
            with clean_handle() as handle:
                yield handle
            self._past_first_round = True
            return
        with self._lock:
            best = next((index for index, (last, _) in enumerate(self._idle) if last == origin), 0)
            curl = self._idle.pop(best)[1] if self._idle else _take_spare()
        try:
            with _lent(curl, partial(self._keep, origin)):
                yield Handle(curl, keeps_connection=True)
        except StaleConnection:
            self._went_stale = True
            raise

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    def _keep(self, origin: str, curl: Curl) -> None:
        with self._lock:
            self._idle.append((origin, curl))


@contextmanager
def _lent(curl: Curl, give_back: Callable[[Curl], None]) -> Iterator[Curl]:
    """No cookie outlasts a loan."""
    try:
        yield curl
    finally:
        curl.setopt(CurlOpt.COOKIELIST, "ALL")
        give_back(curl)


def _take_spare() -> Curl:
    try:
        return _spare.pop()
    except IndexError:
        return Curl()
