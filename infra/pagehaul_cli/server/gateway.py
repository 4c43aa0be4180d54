"""Stands in for API Gateway: an HTTP request becomes the event that a Lambda handler takes."""

import base64
import socket
from collections.abc import Callable, Iterable
from http import HTTPStatus
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl

from pagehaul_functions.web.call import MAX_REQUEST_BYTES

FUNCTIONS = {
    "/v1/serp/": "pagehaul_functions.v1.serp",
    "/api/v1": "pagehaul_functions.jobs_api.handler",
    "/console": "pagehaul_functions.console.handler",
    "/mcp": "pagehaul_functions.console.handler",
    "/openapi.json": "pagehaul_functions.console.handler",
    "": "pagehaul_functions.v1.scrape",
}
"""Each handler's module by the start of the path, as in template.yaml."""

_MAX_DISCARDED_CHUNKS = 64


class Context:
    """What a handler can ask of this gateway, and not of Lambda."""

    def __init__(self, connection: socket.socket | None = None) -> None:
        self._connection = connection
        self.abandoned = False
        self.body = b""

    def take_body(self, body: bytes) -> None:
        self.body = body

    def caller_hung_up(self) -> bool:
        try:
            if self._connection:
                self.abandoned = self._connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT) == b""
        except OSError as error:
            self.abandoned = not isinstance(error, BlockingIOError)
        return self.abandoned


def event_of(method: str, path: str, query: str, headers: dict[str, str], body: bytes) -> dict[str, Any]:
    return {
        "httpMethod": method,
        "path": path,
        "headers": headers,
        "queryStringParameters": dict(parse_qsl(query, keep_blank_values=True)),
        "requestContext": {"path": path, "stage": "local"},
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


def invoke(event: dict[str, Any], context: Context) -> tuple[int, list[tuple[str, str]], bytes]:
    """The status, headers and body that the path's function answers with."""
    module = next(module for prefix, module in FUNCTIONS.items() if event["path"].startswith(prefix))
    result = import_module(module).handler(event, context)
    body = base64.b64decode(result["body"]) if result["isBase64Encoded"] else context.body or result["body"].encode()
    headers = [(name, value) for name, values in result["multiValueHeaders"].items() for value in values]
    return result["statusCode"], headers, body


def application(environ: dict[str, Any], start_response: Callable[..., object]) -> Iterable[bytes]:
    method, context = environ["REQUEST_METHOD"], Context(environ["gunicorn.socket"])
    event = event_of(
        method, environ["PATH_INFO"], environ["QUERY_STRING"], _headers(environ), _body(environ["wsgi.input"])
    )
    status, headers, body = invoke(event, context)
    if context.abandoned:
        # It was not billed, so a caller who has closed only the sending half must not get the page either.
        start_response("499 Client Closed Request", [("Content-Length", "0")])
        return []
    start_response(f"{status} {HTTPStatus(status).phrase}", [*headers, ("Content-Length", str(len(body)))])
    return [] if method == "HEAD" else [body]


def _headers(environ: dict[str, Any]) -> dict[str, str]:
    return {
        name.removeprefix("HTTP_").replace("_", "-").lower(): value
        for name, value in environ.items()
        if name.startswith(("HTTP_", "CONTENT_"))
    }


def _body(stream: Any) -> bytes:
    """Enough for the handler to see that it is too long. The rest is read so that the refusal can be delivered."""
    body: bytes = stream.read(MAX_REQUEST_BYTES + 1)
    for _ in range(_MAX_DISCARDED_CHUNKS):
        if not stream.read(2**20):
            break
    return body
