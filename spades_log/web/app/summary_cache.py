"""The games' summaries, kept from one launch to the next. On a phone, replaying 200 games takes seconds."""

import pickle
from contextlib import suppress
from pathlib import Path

from spades_log.errors import SpadesError
from spades_log.log.disk import write_whole
from spades_log.web.summaries import Summary

# Fewer are replayed at the next launch in less time than writing them all takes now.
_WORTH_SAVING = 5


class SummaryCache:
    """The file is the app's own, and nothing that is sent or added goes into it. Another version's is ignored."""

    def __init__(self, file: Path, version: str) -> None:
        self.file, self._heading = file, f"{version}\n".encode()
        self.by_digest: dict[str, Summary] = {}
        # Whatever is wrong with it, it is only a cache.
        with suppress(Exception):
            data = file.read_bytes()
            if data.startswith(self._heading):
                self.by_digest = pickle.loads(data.removeprefix(self._heading))
        self._saved = set(self.by_digest)

    def save(self) -> bool:
        """Write it if enough is new, and say whether it did."""
        if len(self.by_digest.keys() - self._saved) < _WORTH_SAVING:
            return False
        self._saved = set(self.by_digest)
        with suppress(SpadesError):
            write_whole(self.file, self._heading + pickle.dumps(self.by_digest))
        return True
