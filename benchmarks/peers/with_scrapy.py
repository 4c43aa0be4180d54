import asyncio
import json
from contextlib import contextmanager
from pathlib import Path

import scrapy
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.utils.reactor import install_reactor

_FEED = Path("items.jsonl")
_SETTINGS = {
    "CONCURRENT_REQUESTS": 90,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 90,
    "FEEDS": {str(_FEED): {"format": "jsonlines", "mode": "overwrite"}},
    "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


class Fields(scrapy.Spider):
    name = "fields"

    def parse(self, response):
        yield {name: [match.xpath("string()").get().strip() for match in response.css(css)] for name, css in self.css}


@contextmanager
def fields(selectors):
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    from twisted.internet import reactor

    async def crawl(urls):
        await AsyncCrawlerRunner(_SETTINGS).crawl(Fields, start_urls=urls, css=json.loads(selectors).items())
        return _FEED.read_bytes().splitlines()

    reactor.startRunning(installSignalHandlers=False)
    yield lambda urls: loop.run_until_complete(crawl(urls))
    reactor.getThreadPool().stop()
