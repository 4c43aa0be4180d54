"""The browsers that the HTTP tier passes for: a TLS profile, and headers that agree with it."""

from dataclasses import dataclass

from pagehaul.fetch.exchange import Family, Request
from pagehaul.fetch.user_agents import UserAgent

_CHROME_VERSION = "154"
_CHROME_ORDER = (
    "host,connection,content-length,sec-ch-ua,sec-ch-ua-mobile,sec-ch-ua-platform,upgrade-insecure-requests,"
    "content-type,user-agent,accept,sec-fetch-site,sec-fetch-mode,sec-fetch-user,sec-fetch-dest,referer,"
    "accept-encoding,accept-language,cookie,priority"
)
_FIREFOX_ORDER = (
    "host,user-agent,accept,accept-language,accept-encoding,content-type,content-length,referer,connection,cookie,"
    "upgrade-insecure-requests,sec-fetch-dest,sec-fetch-mode,sec-fetch-site,sec-fetch-user,priority,te"
)
_SAFARI_ORDER = (
    "host,content-type,sec-fetch-dest,user-agent,accept,referer,sec-fetch-site,sec-fetch-mode,content-length,"
    "accept-language,priority,accept-encoding,cookie,connection"
)
_EDGE_AGENT = UserAgent.of("edge", _CHROME_VERSION, "Windows NT 10.0; Win64; x64")
# curl_cffi's own Edge profiles are years old, and Edge's TLS is Chrome's.
_PROFILES: dict[Family, tuple[str, str]] = {
    "chrome": (f"chrome{_CHROME_VERSION}", _CHROME_ORDER),
    "edge": (f"chrome{_CHROME_VERSION}", _CHROME_ORDER),
    "firefox": ("firefox160", _FIREFOX_ORDER),
    "safari": ("safari270", _SAFARI_ORDER),
}


@dataclass(frozen=True, slots=True)
class Identity:
    family: Family
    user_agent: UserAgent | None = None

    @property
    def profile(self) -> str:
        return _PROFILES[self.family][0]

    @property
    def header_order(self) -> list[str]:
        return _PROFILES[self.family][1].split(",")

    @property
    def headers(self) -> dict[str, str | None]:
        """What to change in the profile's headers. None drops one."""
        # Some profiles claim to have come from the same site.
        headers: dict[str, str | None] = {"Connection": "keep-alive", "Sec-Fetch-Site": "none"}
        if agent := self.user_agent or (_EDGE_AGENT if self.family == "edge" else None):
            headers |= {"User-Agent": agent.text, **_client_hints(agent)}
        return headers


def identities(request: Request) -> list[Identity]:
    """Those that `request` may be sent as, the first choice first."""
    if agent := UserAgent.asked_for(request):
        return [Identity(agent.family, agent)]
    return [Identity(request.family)] if request.family else [Identity("chrome"), Identity("firefox")]


def _client_hints(agent: UserAgent) -> dict[str, str | None]:
    hints: dict[str, str | None] = {
        "sec-ch-ua": ", ".join(f'"{brand}";v="{major}"' for brand, major in agent.brands.items()),
        "sec-ch-ua-mobile": "?1" if agent.mobile else "?0",
        "sec-ch-ua-platform": f'"{agent.platform.name}"',
    }
    return hints if agent.brands else dict.fromkeys(hints)
