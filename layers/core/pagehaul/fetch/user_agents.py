"""User agents, and the platform and client hints that each implies. Both fetch tiers present these."""

import re
from dataclasses import dataclass
from itertools import permutations

from pagehaul.fetch.exchange import Family, Request

_CHROME = "Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Safari/537.36"
_TEMPLATES: dict[Family, str] = {
    "chrome": _CHROME,
    "edge": _CHROME + " Edg/{major}.0.0.0",
    "firefox": "Mozilla/5.0 ({system}; rv:{major}.0) Gecko/20100101 Firefox/{major}.0",
    "safari": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/26.0 Safari/605.1.15",
}


@dataclass(frozen=True, slots=True)
class Platform:
    name: str
    version: str
    navigator: str
    """What `navigator.platform` says."""


# In both tables, the first mark that a user agent holds decides.
_FAMILIES: dict[str, Family] = {"Edg/": "edge", "Firefox/": "firefox", "Chrome/": "chrome", "Safari/": "safari"}
_PLATFORMS = {
    "Android": Platform("Android", "14.0.0", "Linux armv81"),
    "iPhone": Platform("iOS", "18.0.0", "iPhone"),
    "Windows": Platform("Windows", "19.0.0", "Win32"),
    "Macintosh": Platform("macOS", "15.6.0", "MacIntel"),
    "CrOS": Platform("Chrome OS", "", "Linux x86_64"),
    "": Platform("Linux", "", "Linux x86_64"),
}
# Chromium names a made-up brand beside the real ones. Its major version picks the spelling, number and place.
_GREASE_MARKS = " (:-./);=?_"
_GREASE_VERSIONS = ("8", "99", "24")
_BRAND_PLACES = tuple(permutations(range(3)))


@dataclass(frozen=True, slots=True)
class UserAgent:
    text: str

    @classmethod
    def of(cls, family: Family, version: str, system: str) -> "UserAgent":
        return cls(_TEMPLATES[family].format(major=version.partition(".")[0], system=system))

    @classmethod
    def asked_for(cls, request: Request) -> "UserAgent | None":
        headers = {name.lower(): value for name, value in request.headers.items()}
        text = headers.get("user-agent") or request.user_agent
        return cls(text) if text else None

    @property
    def family(self) -> Family:
        return next((family for mark, family in _FAMILIES.items() if mark in self.text), "chrome")

    @property
    def platform(self) -> Platform:
        return next(platform for mark, platform in _PLATFORMS.items() if mark in self.text)

    @property
    def mobile(self) -> bool:
        return "Mobile" in self.text

    @property
    def brands(self) -> dict[str, str]:
        """Each brand's major version, in the order sent. Empty for a browser that sends no client hints."""
        chrome = re.search(r"Chrome/(\d{1,4})", self.text)
        if not chrome:
            return {}
        major = int(chrome[1])
        first, second = (_GREASE_MARKS[place % len(_GREASE_MARKS)] for place in (major, major + 1))
        brands = [
            (f"Not{first}A{second}Brand", _GREASE_VERSIONS[major % len(_GREASE_VERSIONS)]),
            ("Chromium", chrome[1]),
            ("Microsoft Edge" if self.family == "edge" else "Google Chrome", chrome[1]),
        ]
        places = _BRAND_PLACES[major % len(_BRAND_PLACES)]
        return dict(brand for _, brand in sorted(zip(places, brands, strict=True)))
