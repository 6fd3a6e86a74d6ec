"""The coach's work, kept in the home's reviews/, since it takes long to redo.

A file is named after what it holds and never changes, so two homes' reviews merge by copying.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from spades_log.collection.home import Home
from spades_log.log.disk import write_whole
from spades_log.store.tables import Coached, DecisionRow, Solved

# A game's digest, the number of deals and any coach but the first, or the solver's answers and their own digest.
REVIEW_NAME = re.compile(
    r"(?P<digest>[0-9a-f]{64})-(?P<deals>[0-9]{1,6})(-coach(?P<coach>[0-9]{1,4}))?\.json|solved-[0-9a-f]{16}\.json"
)
_DECISIONS = TypeAdapter(list[DecisionRow])
_SOLVED = TypeAdapter(list[Solved])


class Reviews:
    """A file that can't be read is passed over, and that work is done again."""

    def __init__(self, home: Home) -> None:
        self._folder = home.reviews

    def add_solved(self, solved: Sequence[Solved]) -> None:
        if solved:
            text = _SOLVED.dump_json(list(solved))
            write_whole(self._folder / f"solved-{hashlib.sha256(text).hexdigest()[:16]}.json", text)

    def solved(self) -> Iterator[Solved]:
        for name in self._names():
            if name["digest"] is None:
                with suppress(OSError, ValidationError):
                    yield from _SOLVED.validate_json((self._folder / name[0]).read_bytes())

    def add_decisions(self, digest: str, how: Coached, decisions: Sequence[DecisionRow]) -> None:
        write_whole(self._file(digest, how), _DECISIONS.dump_json(list(decisions)))

    def best(self) -> dict[str, Coached]:
        """For each digest of a game that has been reviewed, the newest coach's most careful review."""
        names = [name for name in self._names() if name["digest"]]
        return dict(sorted((name["digest"], Coached(int(name["coach"] or 1), int(name["deals"]))) for name in names))

    def decisions(self, digest: str, how: Coached) -> list[DecisionRow] | None:
        with suppress(OSError, ValidationError):
            return _DECISIONS.validate_json(self._file(digest, how).read_bytes())
        return None

    def files(self) -> list[Path]:
        return [self._folder / name[0] for name in self._names()]

    def _file(self, digest: str, how: Coached) -> Path:
        coach = "" if how.coach == 1 else f"-coach{how.coach}"
        return self._folder / f"{digest}-{how.deals}{coach}.json"

    def _names(self) -> list[re.Match[str]]:
        names = os.listdir(self._folder) if self._folder.is_dir() else []
        return [found for name in sorted(names) if (found := REVIEW_NAME.fullmatch(name))]
