"""What a screen is opened with, such as the hand that it is about."""

from collections.abc import Iterable


class Params(dict[str, str]):
    """An address's query. By name, it has the last value that was given."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._pairs = list(pairs)
        super().__init__(self._pairs)

    def number(self, name: str) -> int | None:
        text = self.get(name, "")
        return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None

    def getlist(self, name: str) -> list[str]:
        return [value for key, value in self._pairs if key == name]
