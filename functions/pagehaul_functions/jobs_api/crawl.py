"""The crawl job: the pages of a site, from one of them."""

from pydantic import Field

from pagehaul.accounts.accounts import Account
from pagehaul.discover.bounds import Bounds, PathPatterns
from pagehaul.discover.site_client import SiteClient
from pagehaul.errors import InvalidInput
from pagehaul.jobs.accept import MAX_TARGETS, THREADS_A_LANE
from pagehaul.jobs.crawl import CrawlWork
from pagehaul.urls import Url
from pagehaul_functions.jobs_api.envelope import refusing_as
from pagehaul_functions.jobs_api.kinds import Kind, Options
from pagehaul_functions.jobs_api.page_attributes import PageAttributes
from pagehaul_functions.jobs_api.unlocker import page_work
from pagehaul_functions.web.call import Body, validate
from pagehaul_functions.wiring import engine


class CrawlAttributes(Body):
    """Beside those of a page."""

    max_pages: int = Field(100, ge=1, le=MAX_TARGETS)
    max_depth: int = Field(3, ge=0, le=10, description="Links followed from the start page, which is at depth 0.")
    concurrency: int = Field(5, ge=1, le=THREADS_A_LANE)
    include_paths: list[str] = Field(default_factory=list, max_length=100, description="RE2 patterns on path?query.")
    exclude_paths: list[str] = Field(default_factory=list, max_length=100, description="These win over include_paths.")
    include_subdomains: bool = False
    allow_backward_links: bool = Field(False, description="Also follow links that are not under the start path.")
    ignore_robots_txt: bool = Field(False, description="For a site's owner. It also sets Crawl-delay aside.")

    def bounds(self) -> Bounds:
        with refusing_as("INVALID_CRAWL_PATTERN", "include_paths:"):
            include = PathPatterns(self.include_paths)
        with refusing_as("INVALID_CRAWL_PATTERN", "exclude_paths:"):
            exclude = PathPatterns(self.exclude_paths)
        return Bounds(
            self.max_pages,
            self.max_depth,
            self.concurrency,
            include,
            exclude,
            self.include_subdomains,
            self.allow_backward_links,
        )


def _make_work(options: Options, account: Account) -> CrawlWork:
    crawl, page = validate(CrawlAttributes, options.attributes), validate(PageAttributes, options.attributes)
    if page.method != "GET":
        raise InvalidInput(f"method must be GET: a crawl would send the {page.method} to every link that it finds")
    pages = page_work(page, options)
    client = SiteClient(engine().fetcher, pages.order)
    return CrawlWork(pages, client, engine().stores, account, crawl.bounds(), not crawl.ignore_robots_txt)


KIND = Kind("url", "urls", Url.parse, _make_work)
