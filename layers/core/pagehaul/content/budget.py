"""A cap on results, which can be far larger than their page: nested matches repeat text, and links grow a base."""

from pagehaul.content.errors import ContentError

MAX_RESULT_CHARACTERS = 32_000_000
_COST_OF_A_VALUE = 16


class Budget:
    """What one result may still hold."""

    def __init__(self, characters: int = MAX_RESULT_CHARACTERS) -> None:
        self._left = self._most = min(characters, MAX_RESULT_CHARACTERS)

    def spend(self, text: str) -> str:
        self._left -= len(text) + _COST_OF_A_VALUE
        if self._left < 0:
            raise ContentError(f"the result would be larger than {self._most:,} characters")
        return text
