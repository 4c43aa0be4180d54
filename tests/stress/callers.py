"""Callers who use every kind of request at random, and keep a record of what they were told."""

import http.client
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tests.stress.web import WEIGHTS

NO_ANSWER = 0
SUBMISSIONS = ("task", "map", "job", "crawl")
_PAGE = {"timeout_ms": 1000}
_KEPT = ("id", "job_id", "status", "blocked", "credits_used", "meta", "code", "error_type")


@dataclass(frozen=True)
class Exchange:
    kind: str
    account: str
    began: float
    ended: float
    status: int
    answer: dict = field(default_factory=dict)
    """Without the page."""
    has_usage: bool = False
    token: str = ""
    """Its Idempotency-Key."""
    has_webhook: bool = False

    @property
    def job_id(self):
        named = self.answer.get("id") or self.answer.get("job_id")
        return named and f"{named[:-4]}0000"


class Caller:
    def __init__(self, name, users, web, record):
        self._name, self._users, self._web, self._record = name, users, web, record
        self._random = random.Random(name)
        self._made = 0
        self._latest_job = None

    def call_until(self, end):
        actions = {
            self._scrape: 36,
            self._task: 22,
            self._search: 8,
            self._follow: 8,
            self._post: 5,
            self._hang_up: 4,
            self._render: 3,
            self._job: 5,
            self._cancel: 3,
            self._map: 2,
            self._crawl: 2,
        }
        while time.time() < end:
            self._user = self._random.choice(self._users)
            self._random.choices(list(actions), list(actions.values()))[0]()

    def _scrape(self):
        options = self._random.choice([{}, {"format": "markdown"}, {"extract": {"path": "p"}}])
        self._send_v1("scrape", "/v1/scrape", {"url": self._url(), **_PAGE, **options})

    def _render(self):
        url = self._url(self._random.choice(["ok", "ok", "slow", "reset", "wall"]))
        if self._random.random() < 0.6:
            self._send_v1("render", "/v1/scrape", {"url": url, "render": True, "timeout_ms": 4000})
        else:
            how = self._random.choice(["js_rendering", "auto_escalate"])
            self._submit("task", "unlocker", {"url": url, how: True, "timeout_ms": 4000})

    def _search(self):
        if self._random.random() < 0.6:
            self._send_v1("search", "/v1/serp/google", {"q": self._query()})
        else:
            self._submit("task", "serp", {"query": self._query()})

    def _task(self):
        self._submit("task", "unlocker", {"url": self._url(), **self._output()})

    def _post(self):
        self._submit("task", "unlocker", {"url": self._url(), "method": "POST", "body": "order=1", **_PAGE})

    def _map(self):
        self._submit("map", "map", {"url": self._url("site")})

    def _job(self):
        count, draw = self._random.choice([2, 5, 10, 20, 60]), self._random.random()
        fields = {"multithreaded": count > 5, **self._webhook()}
        if draw < 0.15:
            self._submit("job", "serp", {"queries": [self._query() for _ in range(min(count, 10))]}, fields)
        else:
            attributes = {"method": "POST", **_PAGE} if draw < 0.4 else self._output()
            self._submit("job", "unlocker", {"urls": [self._url() for _ in range(count)], **attributes}, fields)

    def _crawl(self):
        attributes = {"url": self._url("site"), "max_pages": 15, "allow_backward_links": True, **self._output()}
        self._submit("crawl", "crawl", attributes, self._webhook())

    def _cancel(self):
        if self._latest_job:
            self._user, job_id = self._latest_job
            self._send("cancel", f"/api/v1/job/{job_id}/cancel", {})

    def _follow(self):
        if self._latest_job:
            self._user, job_id = self._latest_job
            self._send("follow", self._random.choice([f"/api/v1/job/{job_id}/results", "/api/v1/job"]), None)

    def _hang_up(self):
        """The page is served only once its caller has gone, so it must never be billed."""
        url, began = self._url("held"), time.time()
        meeting = self._web.hang_ups[urlsplit(url).path]
        with suppress(threading.BrokenBarrierError, OSError):
            with closing(http.client.HTTPConnection(urlsplit(self._user.server.url).netloc)) as connection:
                headers = {"Authorization": f"Bearer {self._user.key}"}
                connection.request("POST", "/v1/scrape", json.dumps({"url": url}), headers)
                meeting.wait(2)
            meeting.wait(2)
        self._record(Exchange("hang-up", self._user.account.name, began, time.time(), NO_ANSWER))

    def _submit(self, route, task_type, attributes, fields=None):
        """Half have an Idempotency-Key. Those are repeated after a failure, and some for no reason or twice at once."""
        body, token = {"type": task_type, "attributes": attributes, **(fields or {})}, self._token()
        draw = self._random.random()
        request = (route, f"/api/v1/{route}", body, token if draw < 0.5 else "")
        with ThreadPoolExecutor() as pool:
            exchange, *_ = pool.map(lambda _: self._send(*request), range(2 if draw < 0.05 else 1))
        if draw < 0.15 or (draw < 0.5 and exchange.status in (NO_ANSWER, 503)):
            exchange = self._send(*request)
        if route in ("job", "crawl") and exchange.status == 200:
            self._latest_job = self._user, exchange.job_id

    def _send_v1(self, kind, path, body):
        """A fault can leave the bill of such a call in doubt. The first account makes none, so its ledger never is."""
        self._user = self._random.choice(self._users[1:])
        self._send(kind, path, body)

    def _send(self, kind, path, body, token=""):
        user, began, status, answer, has_usage = self._user, time.time(), NO_ANSWER, {}, False
        with suppress(OSError, http.client.HTTPException):
            reply = user.call("GET" if body is None else "POST", path, body, {"Idempotency-Key": token})
            status, has_usage = reply.status, "X-Usage-Month" in reply.headers
            whole = reply.json if reply.body.startswith(b"{") else {}
            answer = {name: whole[name] for name in _KEPT if name in whole}
        facts = (status, answer, has_usage, token, "webhook" in (body or {}))
        exchange = Exchange(kind, user.account.name, began, time.time(), *facts)
        self._record(exchange)
        return exchange

    def _token(self):
        self._made += 1
        return f"{self._name}-{self._made}"

    def _url(self, kind=None):
        kind = kind or self._random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
        return f"{self._web.url}/{kind}/{self._token()}"

    def _query(self):
        return self._random.choice(["green tea", f"tea {self._token()}"])

    def _output(self):
        return _PAGE | self._random.choice([{}, {"result_format": "markdown"}, {"extract_selector": "p"}])

    def _webhook(self):
        query = self._random.choice([None, "", "?shy"])
        return {} if query is None else {"webhook": {"url": self._url("hook") + query}}
