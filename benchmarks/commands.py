"""How long a person waits for a command."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.contest import median_ms
from benchmarks.figures import TIME, Figure
from benchmarks.peers import program
from benchmarks.server import Installation, installation
from benchmarks.site import Site

_STARTS = 5


def commands(site: Site) -> Iterator[Figure]:
    url = site.samples(1)["Manual, small pages"][0]
    with installation(site.origin) as ours:
        key = ours.command("keys", "create").strip()
        yield Figure("Help", "", "`pagehaul --help`", median_ms(partial(ours.command, "--help")), TIME, at_most=300)
        starts = [_seconds_until_ready(ours, key) for _ in range(_STARTS)]
        yield Figure("Start, until ready", "", "`pagehaul serve`", statistics.median(starts) * 1000, TIME, at_most=2000)
        yield from _each_command(site, ours, url, "No server running")
        with ours.serving(key):
            yield from _each_command(site, ours, url, "Server running")


def _seconds_until_ready(ours: Installation, key: str) -> float:
    started = time.perf_counter()
    with ours.serving(key):
        return time.perf_counter() - started


def _each_command(site: Site, ours: Installation, url: str, state: str) -> Iterator[Figure]:
    theirs = [program("Scrapling", "scrapling"), "extract", "get", url, str(ours.folder / "page.md")]
    scrapling = {"Scrapling": median_ms(partial(subprocess.run, theirs, capture_output=True, check=True))}
    took = median_ms(partial(ours.command, "scrape", url, "--format=markdown"))
    yield Figure("One page to markdown", state, "`pagehaul scrape`", took, TIME, scrapling, at_least=1)
    for work, arguments in {
        "One search": ["search", "1", "--no-cache"],
        "One map": ["map", site.origin, "--sitemap-only", f"--sitemap={site.origin}/sitemap/500"],
    }.items():
        yield Figure(work, state, f"`pagehaul {arguments[0]}`", median_ms(partial(ours.command, *arguments), 3), TIME)
