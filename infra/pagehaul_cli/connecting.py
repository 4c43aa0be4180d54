"""Which API a command calls: a deployed one, the running local server, or this machine's with no server."""

import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from pagehaul_cli.client import ApiError, Client, Send, to_local_server, to_url
from pagehaul_cli.local import local_account, open_engine
from pagehaul_cli.server.lock import Running, running_server

_START_SECONDS = 30
_OWN_KEY_SECONDS = 7 * 86400


def with_client(command: Callable[..., None], *, runs_jobs: bool = True) -> Callable[..., None]:
    """Adds --api and --key to a command, and passes it a `Client` first."""

    @click.option("--api", envvar="PAGEHAUL_API", metavar="URL", show_envvar=True, help="Default: this machine's.")
    @click.option("--key", envvar="PAGEHAUL_KEY", metavar="KEY", show_envvar=True, help="Needed with --api.")
    @functools.wraps(command)
    def connected(api: str | None, key: str | None, **options: Any) -> None:
        if api and not key:
            raise click.UsageError("--api needs --key, or PAGEHAUL_KEY")
        with ExitStack() as stack:
            key = (key or stack.enter_context(own_key())).strip()
            if not key.isprintable():
                raise click.UsageError("the key must be on one line")
            send = functools.partial(to_url, api.rstrip("/")) if api else _to_this_machine(stack, runs_jobs)
            command(Client(send, key), **options)

    return connected


def with_brief_client(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that needs no job to run, and so no server."""
    return with_client(command, runs_jobs=False)


@contextmanager
def own_key() -> Iterator[str]:
    """Stored keys cannot be read back, so the command makes one for as long as it runs."""
    engine = open_engine()
    token, key = engine.keys.create(local_account(engine), "a running command", int(time.time()) + _OWN_KEY_SECONDS)
    try:
        yield token
    finally:
        engine.keys.delete(key)


def _to_this_machine(stack: ExitStack, runs_jobs: bool) -> Send:
    data = open_engine().settings.data
    if not runs_jobs and not _is_operators(running_server(data)):
        from pagehaul_cli.in_process import handlers

        return stack.enter_context(handlers())
    may_start_one = True

    def send(method: str, path: str, headers: dict[str, str], body: bytes | None) -> tuple[int, bytes]:
        # A server that another command started ends with that command, and is replaced. The operator's is waited for,
        # since it may have settings that this command lacks, such as proxies.
        nonlocal may_start_one
        server = running_server(data)
        may_start_one &= not _is_operators(server)
        if server is None and not may_start_one:
            raise ApiError("the local server has stopped")
        return to_local_server((server or stack.enter_context(_own_server(data))).url, method, path, headers, body)

    return send


def _is_operators(server: Running | None) -> bool:
    return server is not None and not server.temporary


@contextmanager
def _own_server(data: Path) -> Iterator[Running]:
    command = [sys.executable, "-m", "pagehaul_cli", "serve", "--port", "0", "--workers", "2", "--temporary"]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as server,
    ):
        try:
            give_up = time.monotonic() + _START_SECONDS
            while not (started := running_server(data)):
                if server.poll() is not None or time.monotonic() > give_up:
                    log.seek(0)
                    raise click.ClickException(f"the local server did not start. {log.read().strip()}")
                time.sleep(0.02)
            yield started
        finally:
            server.terminate()
