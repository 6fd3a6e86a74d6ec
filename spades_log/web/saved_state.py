"""What the server keeps between runs, so that the phones carry on after a restart."""

import json
import os
import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from spades_log.log.disk import replacing_by_name

_KEY_BYTES = 16
_OWNER_ONLY = 0o600


def new_key() -> str:
    return secrets.token_hex(_KEY_BYTES)


class ServerState(BaseModel):
    key: str = Field(default_factory=new_key, pattern=r"^[0-9a-f]{32}$")
    port: int | None = Field(default=None, ge=1, le=65535)
    # The game at the table, and the version before its first event.
    file: str | None = None
    game_id: str | None = None
    base_version: int = 0
    # The players and rules that the command asked for.
    started_for: str = ""
    # The last taps of the game before, which a phone may yet send again.
    earlier_taps: list[str] = []

    @classmethod
    def read(cls, path: Path) -> "ServerState":
        """A file that is missing or damaged costs only a new key."""
        with suppress(OSError, ValidationError):
            return cls.model_validate_json(path.read_bytes())
        return cls()

    def write(self, path: Path) -> None:
        with replacing_by_name(path) as temporary:
            descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, _OWNER_ONLY)
            with open(descriptor, "w", encoding="utf-8") as stream:
                json.dump(self.model_dump(), stream)
