from contextlib import contextmanager

from browser import CHROMIUM, OFFLINE
from scrapling.fetchers import FetcherSession, StealthySession


@contextmanager
def markdown(part):
    with FetcherSession() as session:
        yield lambda urls: [session.get(url).markdown(main_content_only=part == "main") for url in urls]


@contextmanager
def render():
    with StealthySession(executable_path=CHROMIUM, extra_flags=OFFLINE) as session:
        yield lambda urls: [session.fetch(url).html_content for url in urls]
