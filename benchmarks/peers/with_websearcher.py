from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from WebSearcher import parse_serp

_open = build_opener(ProxyHandler({})).open


def _fetch(google, query):
    return _open(f"{google}/search?q={query}").read().decode(errors="replace")


@contextmanager
def search(google):
    """Its parser behind the plainest fetch, since its own ways to fetch go to Google alone."""
    yield lambda queries: [parse_serp(_fetch(google, query)) for query in queries]


@contextmanager
def parse(google, count):
    pages = [_fetch(google, number) for number in range(int(count))]
    yield lambda queries: [parse_serp(pages[int(query) % len(pages)]) for query in queries]
