"""What a screen is opened with, such as the hand that it is about."""

from collections.abc import Iterable


class Params(dict[str, str]):
    """By name, the last value that was given."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._pairs = list(pairs)
        super().__init__(self._pairs)

    def getlist(self, name: str) -> list[str]:
        return [value for key, value in self._pairs if key == name]
