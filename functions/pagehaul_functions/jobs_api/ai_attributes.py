"""The attributes that ask for a page to be post-processed by a model."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from pagehaul.content.output import Output
from pagehaul.errors import InvalidInput
from pagehaul_functions.jobs_api.envelope import refusing_as
from pagehaul_functions.web.call import Body
from pagehaul_functions.wiring import engine

if TYPE_CHECKING:
    from pagehaul.jobs.post_processing import PostProcessing
    from pagehaul.llm.shape import Shape

MAX_PROMPT_LENGTH = 32_000


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]{1,2000}", text.strip()):
        raise InvalidInput("must be at most 2000 ASCII characters, with no spaces")
    return text.strip()


Prompt = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_PROMPT_LENGTH)]
_Token = Annotated[str, AfterValidator(_token)]


class AiAttributes(Body):
    result_use_ai: bool | None = Field(None, description="Give a model's reading of the page instead of the page.")
    result_ai_prompt: Prompt | None = None
    result_ai_format: dict[str, Any] | None = Field(None, description="An example of the JSON, or a JSON Schema.")
    ai_provider: Literal["openai", "anthropic", "google"] | None = None
    ai_model: _Token | None = None
    ai_api_key: _Token | None = Field(None, repr=False, description="Your own key at ai_provider.")

    def post_processing(self, output: Output, result_format: str | None) -> "PostProcessing | None":
        """`result_format` is None unless the caller chose one."""
        if self.result_use_ai is None and (
            given := [name for name in AiAttributes.model_fields if getattr(self, name)]
        ):
            raise InvalidInput(f"{given[0]} needs result_use_ai")
        if not self.result_use_ai:
            return None
        if result_format in ("png", "jpeg") and not output.extracts:
            raise InvalidInput(f"result_use_ai reads text, so result_format cannot be {result_format}")
        # Imported here, so that plain pages do not pay for it.
        from pagehaul.jobs.post_processing import PostProcessing
        from pagehaul.llm.extraction import Extraction
        from pagehaul.llm.providers import Providers

        providers = Providers(engine().settings, engine().fetcher.http)
        processor = providers.post_processor(self.ai_provider, self.ai_model, self.ai_api_key)
        extraction = Extraction(processor, self.result_ai_prompt, self._shape())
        return PostProcessing(extraction, output, wants_markup=result_format == "html")

    def _shape(self) -> "Shape | None":
        if not self.result_ai_format:
            return None
        from pagehaul.llm.shape import Shape

        with refusing_as("INVALID_ATTRIBUTES", "result_ai_format"):
            return Shape.parse(self.result_ai_format)
