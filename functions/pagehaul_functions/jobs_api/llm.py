"""The llm_scraping task: one prompt, put to an engine."""

from pydantic import Field

from pagehaul.accounts.accounts import Account
from pagehaul.errors import InvalidInput
from pagehaul.jobs.prompts import PromptWork
from pagehaul.llm.conversation import Place
from pagehaul.llm.providers import Engine, Providers, why_off
from pagehaul_functions.jobs_api.ai_attributes import MAX_PROMPT_LENGTH, Prompt
from pagehaul_functions.jobs_api.envelope import switched_off
from pagehaul_functions.jobs_api.kinds import ExitFields, Kind, Options
from pagehaul_functions.web.call import validate
from pagehaul_functions.web.fields import Location
from pagehaul_functions.wiring import engine


class LlmAttributes(ExitFields):
    engine: Engine
    websearch: bool | None = Field(None, description="Off unless set, but google_ai_mode always searches.")
    follow_up_prompt: Prompt | None = Field(None, description="A second prompt in the same conversation.")
    location: Location | None = Field(None, description="Where the asker is, as in Austin, Texas.")

    def place(self, options: Options) -> Place:
        """Providers are called directly, so an exit's place is told to them instead."""
        place = self.route(options).place
        if "asn" in place:
            raise InvalidInput("proxy_asn cannot be honoured, since prompts do not leave through a proxy")
        name = ", ".join(place[part] for part in ("city", "state") if part in place)
        return Place(self.location or name, place.get("country", ""))


def _check_prompt(prompt: str) -> None:
    if len(prompt) > MAX_PROMPT_LENGTH:
        raise InvalidInput(f"must be at most {MAX_PROMPT_LENGTH} characters")


def _make_work(options: Options, account: Account) -> PromptWork:
    attributes, settings = validate(LlmAttributes, options.attributes), engine().settings
    if reason := why_off(settings, attributes.engine):
        raise switched_off(reason)
    if attributes.engine == "google_ai_mode" and attributes.websearch is False:
        raise InvalidInput("websearch cannot be false for google_ai_mode, which always searches")
    return PromptWork(
        attributes.engine,
        Providers(settings, engine().fetcher.http).answerer(attributes.engine),
        bool(attributes.websearch),
        attributes.place(options),
        attributes.follow_up_prompt,
        settings.prices.prompt,
    )


KIND = Kind("prompt", "prompts", _check_prompt, _make_work, ignored=("proxy_type",))
