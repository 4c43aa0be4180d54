"""Ten times the input: the cost of each part should stay as it is."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.contest import take_turns
from benchmarks.figures import CPU, Figure
from benchmarks.processes import peak_megabytes
from benchmarks.server import Server, server
from benchmarks.site import Site

# A ratio of 1 is linear time or flat memory. Two runs of the very same work differ by up to this.
_LEVEL = 0.8
_SMALL, _LARGE = 1000, 10_000


def growth(site: Site) -> Iterator[Figure]:
    yield _page(site)
    yield from _batch(site, "job", lambda ours, size: ours.job(site.numbered("/article/20000", size)))
    yield from _batch(site, "crawl", lambda ours, size: ours.crawl(f"{site.origin}/tree/", size))
    yield _history(site)


def _page(site: Site) -> Figure:
    with server(site.origin) as ours:
        sizes = {
            size: ours.one_by_one(partial(_convert, ours, f"{site.origin}/article/{size}000000"))
            for size in ("1", "10")
        }
        costs = take_turns(sizes, list("123456"), turn=2)
    beside = {"at 1 MB": costs["1"].cpu_ms}
    return Figure("A larger page, a MB", "10 MB", "`/v1/scrape`", costs["10"].cpu_ms / 10, CPU, beside, _LEVEL)


def _convert(ours: Server, url: str, query: str) -> None:
    assert not ours.scrape(f"{url}?{query}", format="markdown").get("truncated")


def _batch(site: Site, kind: str, run: Callable[[Server, int], object]) -> Iterator[Figure]:
    cpu, memory = {}, {}
    for size in (_SMALL, _LARGE):
        with server(site.origin) as ours:
            before = ours.cpu_seconds()
            run(ours, size)
            cpu[size], memory[size] = (ours.cpu_seconds() - before) * 1000 / size, peak_megabytes(ours.pid)
    for measure, values, unit in (("a page", cpu, CPU), ("largest process", memory, "MB")):
        beside = {f"at {_SMALL:,}": values[_SMALL]}
        yield Figure(
            f"A larger {kind}, {measure}", f"{_LARGE:,} pages", f"`/{kind}`", values[_LARGE], unit, beside, _LEVEL
        )


def _history(site: Site) -> Figure:
    with server(site.origin, job_workers=0) as few, server(site.origin, job_workers=0) as many:
        contenders = {}
        for ours, size in ((few, 200), (many, 2000)):
            for _ in range(size):
                ours.call("POST", ours.submit(site.numbered("/article/2000", 2)) + "/cancel")
            contenders[str(size)] = ours.one_by_one(partial(ours.call, "GET"))
        costs = take_turns(contenders, ["/api/v1/job"] * 300, turn=50)
    beside = {"at 200": costs["200"].cpu_ms}
    return Figure("A longer history, listing", "2,000 jobs", "`GET /job`", costs["2000"].cpu_ms, CPU, beside, _LEVEL)
