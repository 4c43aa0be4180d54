"""The web that the server under stress fetches from: good and bad pages, Google, a webhook receiver and proxies.

Every path is /KIND/TOKEN, and a good page repeats its path, so a result shows which request it belongs to.
"""

import gzip
import json
import random
import socket
import struct
import threading
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress

from tests.support.google import RESULTS
from tests.support.google_pages import CAPTCHA
from tests.support.proxy import Proxy
from tests.support.site import HTML, Site

WEIGHTS = {"ok": 500, "large": 200, "slow": 120, "drip": 20, "reset": 40, "cut": 30, "wall": 30, "missing": 30}
WEIGHTS |= {"loop": 15, "deep": 12, "bomb": 3}


class Web(Site):
    def __init__(self):
        super().__init__({"*": self._answer, "/robots.txt": (200, {}, "User-agent: *\nDisallow: /wall/")})
        self.hits = deque(maxlen=0)
        self.posts = Counter()
        self.events = defaultdict(list)
        """The webhook-id of each event that was accepted, by job."""
        self.hang_ups = defaultdict(lambda: threading.Barrier(2))
        """A /held page meets its caller here twice: once asked, and once the caller has gone."""
        self._counting = threading.Lock()
        self._noise = random.Random(0).randbytes(12_000).hex(" ", 4)
        self._bomb = gzip.compress(b"<p>" + b"a " * 100_000_000, 6)

    def _answer(self, hit):
        if hit.method == "POST":
            with self._counting:
                self.posts[hit.path] += 1
        kind = hit.path.partition("?")[0].split("/")[1]
        return getattr(self, f"_serve_{kind}", self._serve_missing)(hit)

    def _serve_ok(self, hit):
        return f"<h1>Tea</h1><p>{hit.path}</p>"

    def _serve_large(self, hit):
        """Too large for a row of the table, so its result is a blob."""
        return f"<p>{hit.path}</p><p>{self._noise}</p>"

    def _serve_slow(self, hit):
        time.sleep(random.Random(hit.path).uniform(0, 1.5))
        return self._serve_large(hit)

    def _serve_drip(self, hit):
        hit.handler.send(200, HTML | {"Content-Length": "1000"}, "")
        for _ in range(50):
            time.sleep(0.2)
            hit.handler.wfile.write(b".")

    def _serve_reset(self, hit):
        hit.handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        socket.close(hit.handler.connection.detach())

    def _serve_cut(self, hit):
        hit.handler.send(200, HTML | {"Content-Length": "1000"}, "<p>The first half")

    def _serve_wall(self, hit):
        return 403, HTML, "<title>Access Denied</title>"

    def _serve_missing(self, hit):
        return 404, HTML, "<h1>Not found</h1>"

    def _serve_loop(self, hit):
        return 302, {"Location": hit.path}, ""

    def _serve_deep(self, hit):
        return f"<p>{hit.path}</p>" + "<div>" * 50_000

    def _serve_bomb(self, hit):
        return 200, HTML | {"Content-Encoding": "gzip"}, self._bomb

    def _serve_held(self, hit):
        with suppress(threading.BrokenBarrierError):
            for _ in range(2):
                self.hang_ups[hit.path].wait(5)
            return self._serve_ok(hit)
        return self._serve_missing(hit)

    def _serve_site(self, hit):
        """A site with no end, in which some links lead to bad pages."""
        kinds = ["site"] * 4 + random.Random(hit.path).choices(["large", "slow", "reset", "missing", "wall"], k=2)
        token = hit.path.split("/")[2]
        links = (f'<a href="/{kind}/{token}-{number}">More</a>' for number, kind in enumerate(kinds))
        return self._serve_ok(hit) + "".join(links)

    def _serve_search(self, hit):
        return random.choices([RESULTS, (429, HTML, CAPTCHA), "<p>A new layout</p>", None], [16, 1, 1, 1])[0]

    def _serve_hook(self, hit):
        if hit.path.endswith("?shy") and self.posts[hit.path] == 1:
            return 503, HTML, ""
        self.events[json.loads(hit.body)["data"]["id"]].append(hit.headers["webhook-id"])
        return ""


class MortalProxy(Proxy):
    def __init__(self):
        self.alive, self._open = True, set()
        super().__init__()
        self.passages = deque(maxlen=0)

    def die(self):
        """It drops what it is carrying, and every new connection until it is `alive` again."""
        self.alive = False
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def verify_request(self, request, client_address):
        self._open.add(request)
        return self.alive

    def close_request(self, request):
        self._open.discard(request)
        super().close_request(request)
