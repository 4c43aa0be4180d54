"""The types of task, and the request that submits any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import orjson
from pydantic import Field

from pagehaul.accounts.accounts import Account
from pagehaul.fetch.pool import Route
from pagehaul.fetch.proxies import PLACES, ProxyType
from pagehaul.jobs.work import Work
from pagehaul_functions.jobs_api.envelope import refusing_as
from pagehaul_functions.web.call import Body, validate
from pagehaul_functions.web.fields import Country

# Each module has a KIND, and is imported when its type is first used.
MODULES = {"unlocker": "unlocker", "serp": "serp", "llm_scraping": "llm", "map": "map", "crawl": "crawl"}

PlaceName = Annotated[str, Field(max_length=100, pattern="[A-Za-z0-9]")]


class ExitFields(Body):
    """At the top level, or among the attributes, where they win."""

    proxy_country: Country | None = Field(None, description="Where the proxy's exit must be.")
    proxy_state: PlaceName | None = None
    proxy_city: PlaceName | None = None
    proxy_asn: PlaceName | None = None

    def route(self, options: "Options") -> Route:
        place = {name: getattr(self, f"proxy_{name}") or getattr(options, f"proxy_{name}") for name in PLACES}
        return Route({name: value for name, value in place.items() if value}, options.proxy_type)


class Options(ExitFields):
    """What every task of a job shares."""

    proxy_type: ProxyType | None = Field(None, description="Premium multiplies a page's price.")
    attributes: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Kind:
    target: str
    """The attribute that holds a task's target, such as `url`."""
    targets: str
    """The attribute that holds a job's, such as `urls`."""
    check_target: Callable[[str], object]
    """Raises `InvalidInput` with a message that reads on from the attribute's name."""
    build: Callable[[Options, Account], Work]
    """Raises `InvalidInput` for a bad attribute, or `Refused`. It runs when a job is accepted and in each worker."""
    ignored: tuple[str, ...] = ()
    """Top-level fields that this type does not even check."""

    def work(self, options: Options, account: Account) -> Work:
        with refusing_as("INVALID_ATTRIBUTES"):
            return self.build(options, account)

    def stored(self, options: Options) -> bytes:
        """For the worker. The targets are kept apart, and are not sealed."""
        fields = {name: getattr(options, name) for name in Options.model_fields}
        return orjson.dumps(fields | {"attributes": options.attributes | {self.target: None, self.targets: None}})


@cache
def kind_of(task_type: str) -> Kind:
    kind: Kind = import_module(f"{__package__}.{MODULES[task_type]}").KIND
    return kind


def make_work(account: Account, task_type: str, stored: bytes) -> Work:
    """For a worker, from what the job has stored."""
    return kind_of(task_type).work(validate(Options, orjson.loads(stored)), account)
