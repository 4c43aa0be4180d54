"""The caller's method, body, headers, cookies and identity."""

import pytest

from pagehaul.errors import InvalidInput
from pagehaul.fetch.exchange import FetchError, Request
from pagehaul.fetch.identities import identities
from pagehaul.fetch.rendering import Screenshot, parse_resource_types
from tests.browser.rig import SHOW, redirect, shown
from tests.support.site import HTML

SECRETS = {"headers": {"Authorization": "Bearer t", "X-Key": "k"}, "cookies": "sid=1; theme=dark"}
WHO = f"""{SHOW}<script>
const who = () => ({{
  agent: navigator.userAgent, languages: navigator.languages, ...Intl.DateTimeFormat().resolvedOptions(),
}});
new Worker(URL.createObjectURL(new Blob([`postMessage((${{who}})())`]))).onmessage = event => show({{
  ...who(), worker: event.data, webdriver: navigator.webdriver, vendor: navigator.vendor, platform: navigator.platform,
  brands: navigator.userAgentData?.brands.map(entry => entry.brand) ?? null, chrome: "chrome" in window,
  fits: innerWidth <= outerWidth && outerWidth <= screen.width && innerHeight <= outerHeight,
}});
</script>"""


def secrets_in(hit):
    return [hit.headers[name] for name in ("Authorization", "X-Key", "Cookie") if name in hit.headers]


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HEAD"])
def test_sends_the_method_and_body(warm, site, method):
    body = bytes(range(256)) * 2000 if method.startswith("P") else None
    page = warm(site.page("<p>done"), method=method, body=body, headers={"Content-Type": "application/x-thing"})
    [hit] = site.hits
    assert (hit.method, hit.body, hit.headers["Content-Type"]) == (method, body or b"", "application/x-thing")
    assert (page.status, b"done" in page.body) == (200, method != "HEAD")


def test_sends_headers_in_the_order_asked(warm, site):
    headers = {"X-A": "1", "X-B": "2", "accept": "text/x", "Accept-Language": "fi", "Referer": "https://from.test/a?b"}
    warm(site.page("<p>"), headers=headers, header_order=("x-b", "User-Agent", "x-a"))
    sent = site.hits[0].headers
    assert {name: sent.get_all(name) for name in headers} == {name: [value] for name, value in headers.items()}
    assert [name for name in sent if name in ("X-A", "X-B", "User-Agent")] == ["X-B", "User-Agent", "X-A"]


def test_a_header_that_the_browser_will_not_send_is_refused(warm, site):
    with pytest.raises(InvalidInput, match="Host"):
        warm(site.page("<p>"), headers={"Host": "elsewhere.test"})
    assert site.hits == []


def test_secrets_reach_their_origin_alone(render, site, other):
    other.routes = {"*": "<p>"}
    script = f"<script>fetch('/api'); fetch('/bounce', {{mode: 'no-cors'}})</script><iframe src={other.url}></iframe>"
    # Chromium sometimes asks twice for a frame whose address a script is fetching at the same moment.
    site.routes = {"/": redirect("/home"), "/home": script, "/bounce": redirect(f"{other.url}/landed")}
    render(site.url, **SECRETS)
    assert len(site.hits) == 4
    assert [secrets_in(hit) for hit in site.hits] == [["Bearer t", "k", "sid=1; theme=dark"]] * 4
    assert [secrets_in(hit) for hit in other.hits] == [[], []]


@pytest.mark.parametrize(("status", "then"), [(302, ("GET", b"")), (307, ("POST", b"a=1"))])
def test_no_secret_follows_a_redirect_to_another_origin(render, site, other, status, then):
    render(site.page(redirect(other.page("<p>"), status)), method="POST", body=b"a=1", **SECRETS)
    assert [(hit.method, hit.body, secrets_in(hit)) for hit in other.hits] == [(*then, [])]


@pytest.mark.parametrize(("status", "then"), [(303, ("GET", b"")), (302, ("GET", b"")), (307, ("POST", b"a=1"))])
def test_a_redirect_within_the_origin_treats_the_method_as_http_says(warm, site, status, then):
    warm(site.page(redirect(site.page("<p>", "/next"), status)), method="POST", body=b"a=1")
    assert [(hit.method, hit.body) for hit in site.hits] == [("POST", b"a=1"), then]


def test_a_post_is_not_repeated_by_a_reload(render, site):
    url = site.page(lambda hit: "<script>location.reload()</script>" if len(site.hits) == 1 else "<p>")
    render(url, method="POST", body=b"buy")
    assert [hit.method for hit in site.hits].count("POST") == 1


@pytest.mark.parametrize("redirected", [False, True])
def test_a_post_is_not_repeated_when_its_connection_drops(render, site, redirected):
    site.routes = {"/drop": lambda hit: None, "/hop": redirect("/drop", 307)}
    with pytest.raises(FetchError) as failure:
        render(site.url + ("/hop" if redirected else "/drop"), method="POST", body=b"buy")
    assert (site.paths.count("/drop"), failure.value.maybe_sent) == (1, True)


@pytest.mark.parametrize(
    ("country", "language", "zone"), [("de", "de-DE", "Europe/Berlin"), ("br", "pt-BR", "America/Sao_Paulo")]
)
def test_the_identity_fits_the_country_and_hides_the_automation(render, site, country, language, zone):
    who = shown(render(site.page(WHO), country=country, wait_selector="#out:not(:empty)"))
    sent = site.hits[0].headers
    for view in (who, who["worker"]):
        assert (view["languages"][0], view["locale"], view["timeZone"]) == (language, language, zone)
        assert view["agent"] == sent["User-Agent"]
    assert sent["Accept-Language"].startswith(f"{language},")
    assert (who["webdriver"], who["fits"]) == (False, True)
    assert "headless" not in f"{who}{sent}".lower()


def test_no_other_kind_of_worker_gives_the_automation_away(render, site):
    script = "oninstall = event => event.waitUntil(fetch('/seen?' + navigator.userAgentData.brands.map(b => b.brand)))"
    site.page((200, {"Content-Type": "text/javascript"}, script), "/service.js")
    ready = "navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready)"
    page = render(site.page("<p>"), actions=[{"evaluate": f"{ready}.then(() => typeof SharedWorker)"}])
    assert ("Google%20Chrome" in site.paths[-1], "Headless" in site.paths[-1]) == (True, False)
    assert page.evaluated == ("undefined",)


@pytest.mark.parametrize(
    ("identity", "mark", "brand", "vendor", "platform"),
    [
        ({"family": "chrome"}, "Chrome/", "Google Chrome", "Google Inc.", "Linux x86_64"),
        ({"family": "edge"}, "Edg/", "Microsoft Edge", "Google Inc.", "Linux x86_64"),
        ({"family": "firefox"}, "Firefox/", None, "", "Linux x86_64"),
        ({"family": "safari"}, "Version/", None, "Apple Computer, Inc.", "MacIntel"),
        ({"family": "safari", "user_agent": "(Windows) Chrome/99.0"}, "/99", "Google Chrome", "Google Inc.", "Win32"),
    ],
)
def test_each_family_agrees_with_itself(warm, site, identity, mark, brand, vendor, platform):
    who = shown(warm(site.page(WHO), wait_selector="#out:not(:empty)", **identity))
    sent = site.hits[0].headers
    assert mark in sent["User-Agent"] == who["agent"]
    assert (who["vendor"], who["platform"], who["chrome"]) == (vendor, platform, bool(brand))
    if brand:
        assert brand in who["brands"]
        assert brand in sent["Sec-CH-UA"]
    else:
        assert (who["brands"], sent["Sec-CH-UA"]) == (None, None)


def test_both_tiers_send_the_client_hints_that_chrome_does(warm, site):
    agent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/120.0.0.0 Safari/537.36"
    warm(site.page("<p>"), user_agent=agent)
    [identity] = identities(Request(site.url, user_agent=agent))
    for sent in (site.hits[0].headers, identity.headers):
        assert sent["sec-ch-ua"] == '"Not_A Brand";v="8", "Chromium";v="120", "Google Chrome";v="120"'
        assert (sent["sec-ch-ua-mobile"], sent["sec-ch-ua-platform"]) == ("?0", '"Windows"')


@pytest.mark.parametrize("blocked", [["image", "XHR", "websocket"], ["Stylesheet", "SCRIPT", "fetch"], "document"])
def test_blocked_resources_are_not_fetched_even_in_frames(render, site, other, blocked):
    markup = """<img src=/Image><link rel=stylesheet href=/Stylesheet><script src=/Script></script><script>
    fetch('/Fetch'); new WebSocket(`ws://${location.host}/WebSocket`);
    const call = new XMLHttpRequest(); call.open('GET', '/XHR'); call.send()</script>"""
    other.page((200, HTML, markup), "/Document")
    types = parse_resource_types(blocked)
    render(
        site.page(f"<iframe src={other.named('b.test')}/Document></iframe>"),
        blocked_resources=types,
        screenshot=Screenshot(),
    )
    everything = {"Document", "Image", "Stylesheet", "Script", "Fetch", "WebSocket", "XHR"}
    assert {path[1:] for path in other.paths} == (set() if "Document" in types else everything - set(types))
