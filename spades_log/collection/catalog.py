"""What the home knows of its games beyond their logs: which were removed, and the order of the imported ones."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from spades_log.errors import SpadesError
from spades_log.log.disk import file_error, retry_if_locked, write_whole


class Removal(BaseModel):
    # The game's `Entry.version` then. One that has changed since counts again. None once it is brought back.
    version: tuple[int, int] | None
    # Where two homes disagree, the later word stands.
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))

    def covers(self, version: tuple[int, int]) -> bool:
        return self.version is not None and version <= self.version


class Catalog(BaseModel):
    # Its format. The key also tells one of ours from another program's file of this name.
    spades_log: Literal[1]
    removals: dict[str, Removal] = {}
    # Ids. Imported games have no time, so this is their order within a day.
    imported: list[str] = []
    # A fingerprint of the database whose contents were last written out. Until there is one, it may hold the only copy.
    upgraded_from: str | None = None

    @classmethod
    def read(cls, path: Path) -> "Catalog":
        try:
            return cls.model_validate_json(retry_if_locked(path.read_bytes))
        except (FileNotFoundError, NotADirectoryError):
            return cls(spades_log=1)
        except OSError as error:
            raise file_error(error, str(path)) from None
        except ValidationError:
            raise SpadesError(
                "This list of removed games is damaged, or a newer spades-log wrote it. "
                "Upgrade spades-log, or delete the file and remove those games again.",
                str(path),
            ) from None

    def write(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=1).encode() + b"\n")

    def add_imported(self, game_ids: list[str]) -> None:
        self.imported = list(dict.fromkeys([*self.imported, *game_ids]))

    def take_removals(self, other: "Catalog") -> None:
        for game_id, removal in other.removals.items():
            if game_id not in self.removals or removal.at > self.removals[game_id].at:
                self.removals[game_id] = removal
