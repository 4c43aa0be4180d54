"""The handlers, called in the command's own process. That takes a third of the time of starting a server."""

import multiprocessing
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from logging import StreamHandler
from pathlib import Path
from typing import TextIO, cast

from pagehaul.deadline import Deadline
from pagehaul.fetch.browser_client import LocalRenderer
from pagehaul.fetch.exchange import Response
from pagehaul.fetch.rendering import RenderOrder
from pagehaul_cli.client import Send
from pagehaul_cli.leaseholders import join_leaseholders
from pagehaul_cli.local import serve_browser
from pagehaul_cli.server.gateway import Context, event_of, invoke
from pagehaul_functions.telemetry import logger
from pagehaul_functions.wiring import engine

_LONGEST_CALL_SECONDS = 3600


@contextmanager
def handlers() -> Iterator[Send]:
    # Standard output is the command's.
    logger.setLevel("ERROR")
    cast("StreamHandler[TextIO]", logger.registered_handler).setStream(sys.stderr)
    with join_leaseholders(engine()), ExitStack() as stack:
        engine().renderer = _OwnBrowser(stack)
        yield _send


def _send(method: str, target: str, headers: dict[str, str], body: bytes | None) -> tuple[int, bytes]:
    path, _, query = target.partition("?")
    call = partial(invoke, event_of(method, path, query, headers, body or b""), Context())
    # In a thread, since Ctrl-C would otherwise wait for libcurl.
    status, _, answer = Deadline.after(_LONGEST_CALL_SECONDS).wait_for(call)
    return status, answer


class _OwnBrowser:
    """A browser service for this command alone, started by its first render."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._renderer: LocalRenderer | None = None

    def render(self, order: RenderOrder, deadline: Deadline) -> Response:
        if self._renderer is None:
            # Not in TMPDIR, which may be too long for a socket's path.
            socket_path = Path(self._stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")), "browser.sock")
            service = multiprocessing.get_context("fork").Process(target=serve_browser, args=(engine(), socket_path))
            service.start()
            self._stack.callback(service.join)
            self._stack.callback(service.terminate)
            self._renderer = LocalRenderer(socket_path)
        return self._renderer.render(order, deadline)
