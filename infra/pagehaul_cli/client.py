"""Calling a Pagehaul API."""

import gzip
import json
from collections.abc import Callable
from typing import Any

import click

Send = Callable[[str, str, dict[str, str], bytes | None], tuple[int, bytes]]
"""From a method, a path, headers and a body, to a status and a body."""

_CALL_SECONDS = 100


class ApiError(click.ClickException):
    def __init__(self, message: str, status: int = 0, code: str = "") -> None:
        super().__init__(f"{message} ({code})" if code else message)
        self.status = status
        self.code = code


class Client:
    def __init__(self, send: Send, key: str) -> None:
        self._send = send
        self._key = key
        self.has_answered = False

    def call(self, method: str, path: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
        auth = {"X-API-Key": self._key} if path.startswith("/api/") else {"Authorization": f"Bearer {self._key}"}
        headers = {"Accept": "application/json", "Content-Type": "application/json"} | auth | (headers or {})
        answer = self._read(*self._send(method, path, headers, None if body is None else json.dumps(body).encode()))
        # An answer too large for Lambda links to the whole of itself.
        return self._read(*over_http(answer["result_url"], "GET", "", {}, None)) if "result_url" in answer else answer

    def _read(self, status: int, body: bytes) -> Any:
        import orjson

        try:
            answer = orjson.loads(body)
        except ValueError:
            raise ApiError(f"the API answered {status} with no JSON", status) from None
        self.has_answered = True
        if status >= 300:
            code = answer.get("error_type") or answer.get("code") or ""
            raise ApiError(answer.get("error") or answer.get("message") or "the call failed", status, code)
        return answer


def over_http(api: str, method: str, path: str, headers: dict[str, str], body: bytes | None) -> tuple[int, bytes]:
    """Through urllib, which loads in a fifth of curl_cffi's time. It follows no redirect, which would take the key."""
    from http.client import HTTPException
    from urllib import request

    opener = request.OpenerDirector()
    # A proxy in the environment cannot reach this machine's loopback.
    proxies = request.ProxyHandler({} if api.startswith("http://127.0.0.1:") else None)
    for handler in (proxies, request.HTTPHandler(), request.HTTPSHandler(), request.UnknownHandler()):
        opener.add_handler(handler)
    try:
        call = request.Request(api + path, body, headers | {"Accept-Encoding": "gzip"}, method=method)
        with opener.open(call, timeout=_CALL_SECONDS) as response:
            data = response.read()
            return response.status, gzip.decompress(data) if response.headers["Content-Encoding"] == "gzip" else data
    except (OSError, HTTPException, ValueError) as error:
        raise ApiError(f"cannot reach {api.partition('?')[0]}: {getattr(error, 'reason', error)}") from None
