"""The unlocker task: one page."""

from pagehaul.accounts.accounts import Account
from pagehaul.jobs.pages import PageWork, Session
from pagehaul.urls import Url
from pagehaul_functions.jobs_api.envelope import BROWSER_OFF, switched_off
from pagehaul_functions.jobs_api.kinds import Kind, Options
from pagehaul_functions.jobs_api.page_attributes import PageAttributes
from pagehaul_functions.web.call import validate
from pagehaul_functions.wiring import engine

_DEFAULT_SESSION_SECONDS = 600


def page_work(attributes: PageAttributes, options: Options) -> PageWork:
    order, output, prices = attributes.order(options), attributes.output(), engine().settings.prices
    if (order.render or order.escalate) and not engine().settings.browser:
        raise switched_off(BROWSER_OFF)
    if options.proxy_type == "Premium":
        factor = prices.premium_factor
        prices = prices.model_copy(
            update={"page": prices.page * factor, "rendered_page": prices.rendered_page * factor}
        )
    session = None
    if attributes.proxy_session_id:
        session = Session(attributes.proxy_session_id, attributes.proxy_ttl or _DEFAULT_SESSION_SECONDS)
    chosen_format = attributes.result_format if "result_format" in attributes.model_fields_set else None
    post_processing = attributes.post_processing(output, chosen_format)
    return PageWork(engine().fetcher, engine().stores, order, output, prices, session, post_processing)


def _make_work(options: Options, account: Account) -> PageWork:
    return page_work(validate(PageAttributes, options.attributes), options)


KIND = Kind("url", "urls", Url.parse, _make_work)
