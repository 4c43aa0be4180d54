"""The parts of a results page as JSON. Text that a page lacks is left out, and a list is always there."""

from collections.abc import Iterable
from typing import Any

from pagehaul.search.results import ResultsPage
from pagehaul_functions.web.call import present


def _fields(part: Any) -> dict[str, Any]:
    return {name: value for name in part.__slots__ if (value := getattr(part, name)) != ""}


def numbered(parts: Iterable[Any]) -> list[dict[str, Any]]:
    return [{"position": position, **_fields(part)} for position, part in enumerate(parts, 1)]


def beside_results(page: ResultsPage) -> dict[str, Any]:
    """What both dialects give in the same shape."""
    featured, overview = page.featured_snippet, page.ai_overview
    return present(
        {
            "ai_overview": overview and {"text": overview.text, "sources": list(map(_fields, overview.sources))},
            "featured_snippet": featured and _fields(featured),
            "ads": numbered(page.ads),
            "people_also_ask": [{"question": question} for question in page.questions],
            "related_searches": list(map(_fields, page.related_searches)),
        }
    )
