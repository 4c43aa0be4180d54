"""A function's routes, on Powertools' resolver."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEvent

from pagehaul_functions.telemetry import count, logger
from pagehaul_functions.web.call import Answer, Call
from pagehaul_functions.web.encoding import encode

_Route = TypeVar("_Route", bound=Callable[..., Answer])
Envelope = Callable[[Call, Exception], Answer]
"""Puts any error into a dialect's words."""


class NoRoute(Exception):
    pass


class WrongMethod(Exception):
    pass


def answer_error(envelope: Envelope, call: Call, error: Exception) -> Answer:
    answer = envelope(call, error)
    if answer.status == 500:
        logger.exception("unexpected error", extra={"request_id": call.id})
    return answer


class Api:
    """Powertools keeps the current event on a class, so a process must serve one call at a time."""

    def __init__(self, envelope: Envelope) -> None:
        self._envelope = envelope
        self._resolver = APIGatewayRestResolver()
        self._resolver.not_found(lambda _: self._answer(self._refuse, {}))
        self._rules: list[tuple[str, re.Pattern[str]]] = []

    def route(self, method: str, rule: str) -> Callable[[_Route], _Route]:
        """The route is given the `Call`, and each <name> of the rule by keyword."""

        def register(route: _Route) -> _Route:
            self._rules.append((method, re.compile(re.sub(r"<\w+>", "[^/]+", re.escape(rule)) + "/*")))
            self._resolver.route(rule, method)(lambda **path: self._answer(route, path))
            return route

        return register

    def handle(self, event: dict[str, Any], context: Any) -> dict[str, Any]:
        # API Gateway leaves a path percent-encoded, and many clients escape the sign in /users/@me.
        event = event | {"path": event["path"].replace("%40", "@")}
        call = Call(APIGatewayProxyEvent(event), context)
        self._resolver.context["call"] = call
        result = self._resolver.resolve(event, context)
        line = {"request_id": call.id, "method": event["httpMethod"], "path": event["path"][:200], **call.facts}
        line |= {"status": result["statusCode"], "elapsed_ms": round(call.seconds_spent * 1000)}
        logger.info("request", extra=line)
        count(*call.metrics)
        return result

    def _answer(self, route: Callable[..., Answer], path: dict[str, str]) -> Response[Any]:
        call: Call = self._resolver.context["call"]
        try:
            return encode(call, route(call, **path))
        except Exception as error:
            return encode(call, answer_error(self._envelope, call, error))

    def _refuse(self, call: Call) -> Answer:
        allowed = [method for method, rule in self._rules if rule.fullmatch(call.event.path)]
        if not allowed or call.event.http_method in allowed:
            raise NoRoute
        call.answer_headers["Allow"] = ", ".join(allowed)
        raise WrongMethod
