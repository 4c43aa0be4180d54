"""What this server can do. No key is needed."""

from pagehaul.fetch.actions import describe_actions
from pagehaul_functions.jobs_api.envelope import BROWSER_OFF, api
from pagehaul_functions.jobs_api.kinds import MODULES
from pagehaul_functions.web.call import Answer, Call, present
from pagehaul_functions.wiring import engine


@api.route("GET", "/api/v1/config/capabilities")
def capabilities(call: Call) -> Answer:
    # Imported here, so that a cold start on any other route does not pay for it.
    from pagehaul.llm.providers import ENGINES, why_off

    settings = engine().settings
    engines = {name: why_off(settings, name) for name in ENGINES}
    modules = {
        **dict.fromkeys(MODULES),
        "llm_scraping": "every engine is off" if all(engines.values()) else None,
        "browser": None if settings.browser else BROWSER_OFF,
    }
    return Answer({"modules": _switches(modules), "engines": _switches(engines)})


@api.route("GET", "/api/v1/config/js-instructions")
def js_instructions(call: Call) -> Answer:
    return Answer(describe_actions())


def _switches(reasons_off: dict[str, str | None]) -> list[dict[str, object]]:
    return [present({"name": name, "enabled": not reason, "reason": reason}) for name, reason in reasons_off.items()]
