"""Renders, all on the same warm Chromium build."""

from collections.abc import Iterator
from functools import partial

from benchmarks.contest import cpu_of, take_turns
from benchmarks.figures import CPU, Figure
from benchmarks.generated import FETCHED
from benchmarks.peers import peer
from benchmarks.server import server
from benchmarks.site import Site

_RENDERS = 30
# Closing the last page is part of its cost.
_SETTLE_SECONDS = 0.3


def render(site: Site) -> Iterator[Figure]:
    shops = {
        "Small page": site.numbered("/shop/0", _RENDERS),
        "Shop with 60 images": site.numbered("/shop/60", _RENDERS),
    }
    manual = {name: urls for name, urls in site.samples(_RENDERS).items() if name.startswith("Manual")}
    with (
        server(site.origin) as ours,
        peer("Scrapling", "render") as scrapling,
        peer("Crawl4AI", "render") as crawl4ai,
    ):

        def complete(url: str) -> None:
            assert FETCHED in ours.scrape(url, render=True)["html"] or "/manual/" in url

        contenders = {"ours": ours.one_by_one(complete), "Scrapling": scrapling, "Crawl4AI": crawl4ai}
        for name, urls in (shops | manual).items():
            costs = take_turns(contenders, urls, 6, _SETTLE_SECONDS)
            peers = cpu_of(costs, ["Scrapling", "Crawl4AI"])
            yield Figure("Render", name, "`/v1/scrape`", costs["ours"].cpu_ms, CPU, peers, at_least=1)
        shooting = {"ours": ours.one_by_one(partial(ours.scrape, render=True, screenshot=True))}
        for name, urls in shops.items():
            cost = take_turns(shooting, urls[:6], 6, _SETTLE_SECONDS)["ours"]
            yield Figure("Screenshot", name, "`/v1/scrape`", cost.cpu_ms, CPU)
