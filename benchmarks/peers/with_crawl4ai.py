import asyncio
import os
from contextlib import contextmanager

# Crawl4AI imports LiteLLM, which otherwise fetches a price list.
os.environ.update({"LITELLM_LOCAL_MODEL_COST_MAP": "True", "CRAWL4AI_NO_CLOUD_NOTICE": "1"})

import crawl4ai
from browser import CHROMIUM, OFFLINE
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from playwright.async_api import BrowserType

_wait = asyncio.new_event_loop().run_until_complete


def _config(**options):
    return crawl4ai.CrawlerRunConfig(cache_mode=crawl4ai.CacheMode.BYPASS, verbose=False, **options)


def _markdown(page):
    """It gives its own error as the markdown of a page that it cannot parse."""
    return "" if not page.markdown or page.markdown.startswith("Crawl4AI Error") else page.markdown


@contextmanager
def _crawler(strategy=None):
    config = crawl4ai.BrowserConfig(verbose=False, extra_args=OFFLINE)
    crawler = _wait(crawl4ai.AsyncWebCrawler(strategy, config).start())
    yield crawler
    _wait(crawler.close())


@contextmanager
def markdown(part):
    pruning = crawl4ai.PruningContentFilter() if part == "main" else None
    config = _config(markdown_generator=crawl4ai.DefaultMarkdownGenerator(content_filter=pruning))
    with _crawler(AsyncHTTPCrawlerStrategy()) as crawler:
        yield lambda urls: [_markdown(_wait(crawler.arun(url, config))) for url in urls]


@contextmanager
def crawl():
    """It is handed the URLs, and so is spared finding them. Its default dispatcher would pause between them."""
    dispatcher = crawl4ai.SemaphoreDispatcher(semaphore_count=5)
    with _crawler(AsyncHTTPCrawlerStrategy()) as crawler:
        yield lambda urls: [_markdown(page) for page in _wait(crawler.arun_many(urls, _config(), dispatcher))]


@contextmanager
def render():
    """Its fetching layer alone, so that making markdown is not counted against it."""
    # It has no setting for the program's path.
    launch = BrowserType.launch
    BrowserType.launch = lambda self, **options: launch(self, **options | {"executable_path": CHROMIUM})
    config = _config()
    with _crawler() as crawler:
        yield lambda urls: [_wait(crawler.crawler_strategy.crawl(url, config=config)).html for url in urls]
