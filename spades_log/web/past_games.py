"""The collection's games as the phones see them: listed, opened, saved as a file, and added from one."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from spades_log.collection.games import Collection
from spades_log.collection.home import usable_aliases
from spades_log.collection.importing.apply import NotImported, ReleaseLocks, import_offers
from spades_log.collection.importing.offers import offer_of_logs
from spades_log.collection.importing.outcomes import Arrival, Choices
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.split import RawGame
from spades_log.log.withheld import withheld
from spades_log.log.writer import event_line, log_name
from spades_log.recorder.state import RecordedGame
from spades_log.text import counted, fold, plural

MAX_UPLOAD = 4 << 20
_JOINING_WORDS = ("and", "v", "vs", "of", "on", "in")


class Page(NamedTuple):
    games: list[GameCopy]
    has_more: bool


def past_games(collection: Collection, skip: int, most: int, search: str = "") -> Page:
    """List the games, the latest first. Each word of `search` must be in a game's names or its date."""
    copies = collection.contents().past_games
    if wanted := [word for word in _words(search) if word not in _JOINING_WORDS]:
        aliases = usable_aliases()
        copies = [copy for copy in copies if _has_every_word(_words_about(copy, aliases), wanted)]
    return _page(copies, skip, most)


def _words(text: str) -> list[str]:
    """Part a text into words. A date such as 2026-03-05 stays whole, and 5th is 5."""
    return re.findall(r"\d{4}-[\d-]+|[^\s,&+.-]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", fold(text)))


def _words_about(copy: GameCopy, aliases: Mapping[str, str]) -> list[str]:
    names = copy.names.split("\n")
    texts = [*names, *(aliases.get(fold(name), "") for name in names)]
    # The index has no team's name, but the id of a game that was recorded here does.
    if recorded := re.fullmatch(r"\d{4}-\d\d-\d\d-(.+)-[0-9a-f]+", copy.game_id):
        texts.append(recorded[1])
    with suppress(ValueError):
        day = date.fromisoformat(copy.day)
        texts.append(f"{day} {day.day} {day:%A %B %Y}")
    return _words(" ".join(texts))


def _has_every_word(words: list[str], wanted: list[str]) -> bool:
    """Whether each is the start of a word. A number must be the whole word, or the 2nd would find all of 2026."""
    return all(each in words if each.isdigit() else any(word.startswith(each) for word in words) for each in wanted)


def deleted_games(collection: Collection, skip: int, most: int) -> Page:
    """List the deleted games, from the one that was deleted last."""
    contents = collection.contents()
    latest_first = sorted(contents.removed, key=lambda game_id: contents.catalog.removals[game_id].at, reverse=True)
    return _page([contents.removed[game_id] for game_id in latest_first], skip, most)


def log_to_save(recorded: RecordedGame, raw: RawGame) -> bytes:
    """Give a game's lines, without the cards that are still hidden. It counts as an older copy of the game."""
    each_line = zip(raw.lines, recorded.logged.events, recorded.view(None).logged.events, strict=False)
    lines = [line if event == seen else event_line(withheld(event)) for line, event, seen in each_line]
    return RawGame.of(raw.file, lines).text


def text_file_name(game_id: str) -> str:
    """Name a game's file with .txt, since a phone's share sheet and file picker do not know .jsonl."""
    return log_name(game_id).removesuffix(".jsonl") + ".txt"


def add_log(collection: Collection, data: bytes, release_locks: ReleaseLocks) -> tuple[str, list[str]]:
    """Import a phone's file. It gives what became of its games, in words, and any warnings."""
    with TemporaryDirectory(prefix="spades-log-") as folder:
        file = Path(folder, "added.jsonl")
        file.write_bytes(data)
        offer = offer_of_logs([str(file)], collection.contents())
        if not offer.games:
            raise SpadesError("That file is not a saved game. A score sheet or a backup is imported on the computer.")
        try:
            plan, _ = import_offers(collection, [offer], Choices(keep_amended=True), release_locks=release_locks)
        except NotImported as refusal:
            why = "A game in it may be one that is here" if refusal.questions else "Part of it is damaged"
            raise SpadesError(f"Nothing was added. {why}. Import the file on the computer to see more.") from None
    counts = Counter(outcome.arrival for outcome in plan.offers[0].game_outcomes)
    sentences = {
        "Added {games}.": counts[Arrival.NEW] + counts[Arrival.BROUGHT_BACK],
        "Brought {games} up to date.": counts[Arrival.GROWN] + counts[Arrival.REPLACED],
        "{games} {was} here already.": counts[Arrival.UNCHANGED] + counts[Arrival.OLDER],
        "{games} had gone another way here, and {was} not changed.": counts[Arrival.KEPT],
        "{games} that you deleted {was} left out.": counts[Arrival.STILL_REMOVED],
    }
    said = " ".join(
        sentence.format(games=counted(count, "game"), was=plural(count, "was", "were"))
        for sentence, count in sentences.items()
        if count
    )
    return said, [notice.problem for notice in offer.problems]


def _page(copies: list[GameCopy], skip: int, most: int) -> Page:
    return Page(copies[skip : skip + most], has_more=len(copies) > skip + most)
