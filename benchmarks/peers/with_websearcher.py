from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from WebSearcher import parse_serp


@contextmanager
def search(google):
    """Its parser behind the plainest fetch, since its own ways to fetch go to Google alone."""
    fetch = build_opener(ProxyHandler({})).open
    yield lambda queries: [parse_serp(fetch(f"{google}/search?q={q}").read().decode(errors="replace")) for q in queries]
