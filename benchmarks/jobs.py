"""Jobs: fields beside Scrapy, accepting, and keeping a slow site busy."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.contest import cpu_of, median_ms, take_turns
from benchmarks.figures import CPU, TIME, Figure
from benchmarks.peers import peer
from benchmarks.server import server
from benchmarks.site import Site

_FIELDS = {"title": "title", "headings": "h1, h2", "first": "h1 ~ p:first-of-type"}
_JOB_SIZE = 1000


def fields(site: Site) -> Iterator[Figure]:
    flags = [f"--extract={name}={css}" for name, css in _FIELDS.items()]
    with server(site.origin) as ours, peer("Scrapy", "fields", json.dumps(_FIELDS)) as scrapy:
        ways = {
            "`/job`": ours.at_once(partial(ours.job, extract_selector=json.dumps(_FIELDS))),
            "`pagehaul batch`": ours.at_once(lambda urls: ours.batch(urls, *flags)),
        }
        for name, urls in site.samples(2 * _JOB_SIZE).items():
            costs = take_turns(ways | {"Scrapy": scrapy}, urls, turn=_JOB_SIZE)
            for way in ways:
                yield Figure("URL to CSS fields", name, way, costs[way].cpu_ms, CPU, cpu_of(costs, ["Scrapy"]), 1)


def pace(site: Site) -> Iterator[Figure]:
    with server(site.origin, job_workers=0) as ours:
        accepting = median_ms(partial(ours.submit, site.numbered("/article/2000", 10_000)))
        yield Figure("Accepting a job", "10,000 URLs", "`/job`", accepting, TIME, at_most=1000)
    with server(site.origin) as ours:
        job = partial(ours.job, site.numbered("/slow/500", 1000), extract_selector="title")
        yield Figure("A job, 100 at once", "1,000 URLs of 500 ms", "`/job`", median_ms(job, 3), TIME, at_most=7500)
