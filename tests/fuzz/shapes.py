"""Inputs on which a careless parser takes the square of their size, at sizes where that would be minutes."""

from tests.support import google_pages as google

_LINK = "https://tea.test/"
_RESULT = google.result("Brew", _LINK)
_PLAIN_LINK = '<a href="/url?q=http://tea.test/"><b>Tea</b><b>tea.test</b>'


def _numbered(line, count):
    return "".join(line.format(number) for number in range(count))


SHAPES = {
    "results_page": {
        "links within links": google.basic(f"<div>{_PLAIN_LINK}" * 450, "x " * 2_000_000),
        "links after blanks": google.basic("<div>" + "<i> </i>" * 15_000 + f"{_PLAIN_LINK}</a>" * 1400),
        "many deep links": google.desktop("<div>" * 1900 + f'<a href="{_LINK}"><h3>Tea</h3></a>' * 100_000),
        "items within items": google.desktop(google.featured("Tea", _LINK, "", ["<ul><li>" * 900 + "<br>" * 30_000])),
        "forms within forms": "<form><div>" * 900 + "<input>" * 500_000,
        "a repeated host": google.desktop(_RESULT, f'<a href="{"support.google.com" * 30_000}">Help</a>'),
        "unclosed pictures": google.desktop(_RESULT, "<svg>" * 200_000),
    },
    "wall": {
        "unclosed quotes": "\n\n<title>Access Denied</title>" + "<pre" * 120_000,
        "unclosed titles": "\n\n" + "<title> " * 60_000,
    },
    "sitemap": {
        "unclosed literals": "<urlset>" + "<loc><![CDATA[" * 100_000,
        "an endless host": "<urlset><loc>" + "a." * 500_000 + "<",
        "an endless name": _LINK + "sitemap" * 200_000,
    },
    "robots": {
        "agents times rules": _numbered("User-agent: a{}\n", 14_000) + _numbered("Disallow: /{}\n", 15_000),
        "other spellings": _numbered("user agent a{}\r", 14_000) + _numbered("disallow /{}\r", 15_000),
        "wildcards": "User-agent: *\nDisallow: /" + "*a" * 200_000 + "b",
    },
    "cursor": {"digits": "at:" + "9" * 1_000_000},
    "markdown": {
        "deep quotes": "<blockquote>" * 1000 + "<p>a" * 100_000,
        "wide cells": "<table>" + "<tr><td rowspan=60000 colspan=1000>a" * 10_000,
        "backticks": "<code>" + "`a" * 250_000,
    },
    "structured_data": {
        "unclosed arrays": "<script type=application/json>" + "[" * 1_000_000,
        "unclosed assignments": "<script>" + 'a={"b":' * 100_000,
    },
}
