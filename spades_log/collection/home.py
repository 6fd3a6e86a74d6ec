"""The home folder: a player's games, database and settings."""

import hashlib
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.rules.presets import RULE_SETS, RuleSet
from spades_log.game.seasons import Season, seasons_from
from spades_log.game.seating import Names
from spades_log.log.disk import Stamp, file_error, name_for, on_windows, stamp_of, temporary_beside, write_whole
from spades_log.log.paths import logs_in
from spades_log.text import detect_encoding, did_you_mean, fold, listed, quoted

_TABLE_EXAMPLE = 'Write it as [tables.friday], then players = ["Ann", "Bob"] and rules = { target = 300 }.'


def folder() -> Path:
    if chosen := os.environ.get("SPADES_LOG_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    usual = user_data_path("spades-log", appauthor=False)
    if on_windows():
        return lasting_home(usual)
    return usual


class Home(NamedTuple):
    """Where each thing is kept. Another computer's home, from a backup, is read the same way as this one's."""

    folder: Path

    @property
    def games(self) -> Path:
        return self.folder / "games"

    @property
    def catalog(self) -> Path:
        return self.folder / "collection.json"

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def reviews(self) -> Path:
        return self.folder / "reviews"

    @property
    def pages(self) -> Path:
        return self.folder / "pages"

    @property
    def replaced(self) -> Path:
        return self.folder / "replaced"

    @property
    def database(self) -> Path:
        return self.folder / "spades.duckdb"

    @property
    def sheet_ids(self) -> Path:
        return self.folder / "imported.json"

    def stamps_of_logs(self, extra_log: Path | None = None) -> dict[str, Stamp]:
        logs = logs_in(str(self.games))
        if extra_log and extra_log.exists() and not extra_log.resolve().is_relative_to(self.games.resolve()):
            logs.append(str(extra_log))
        return {log: stamp_of(log) for log in logs}

    def fingerprint(self, extra_log: Path | None = None) -> str:
        """It changes when any of the files that the database is made from does."""
        reviews = sorted(os.listdir(self.reviews)) if self.reviews.is_dir() else []
        files = [self.stamps_of_logs(extra_log), stamp_of(self.catalog), stamp_of(self.settings), reviews]
        return hashlib.sha256(ascii(files).encode()).hexdigest()


def this_home() -> Home:
    return Home(folder())


def games_folder() -> Path:
    return this_home().games


def is_the_homes(database: Path | None) -> bool:
    """Whether a command that was given this for --db means the home's own."""
    return database is None or database.resolve() == this_home().database.resolve()


class NamedTable(NamedTuple):
    """`players` is in the form that --players takes. A built-in set of rules has none."""

    players: str | None = None
    rules: Mapping[str, Any] = {}
    built_in: RuleSet | None = None

    def rules_for(self, names: Names | None) -> dict[str, Any]:
        if self.built_in:
            return self.built_in.options_for(len(names.players) if names else None)
        return dict(self.rules)


def table_names() -> list[str]:
    """The user's own tables, and the built-in sets that they don't replace."""
    own = list(_section("tables"))
    replaced = {fold(name) for name in own}
    return own + [name for name in RULE_SETS if name not in replaced]


def named_table(name: str) -> NamedTable:
    from spades_log.game.rules.options import checked_options

    table = next((table for key, table in _section("tables").items() if fold(key) == fold(name)), None)
    if table is None and fold(name) in RULE_SETS:
        return NamedTable(built_in=RULE_SETS[fold(name)])
    if table is None:
        hint = (
            did_you_mean(name, table_names()) or f" There are {listed(table_names())}. For your own: {_TABLE_EXAMPLE}"
        )
        raise _bad_settings(f"There is no table {quoted(name)}.{hint}")
    if not isinstance(table, dict) or not isinstance(table.get("rules", {}), dict):
        raise _bad_settings(f"The table {quoted(name)} cannot be read. {_TABLE_EXAMPLE}")
    players = table.pop("players", None)
    if isinstance(players, list) and all(isinstance(player, str) for player in players):
        players = ",".join(players)
    if not isinstance(players, str | None):
        raise _bad_settings(f"The players of {quoted(name)} must be names. {_TABLE_EXAMPLE}")
    try:
        return NamedTable(players, checked_options(table.pop("rules", {}) | table))
    except SpadesError as error:
        raise _bad_settings(f"In the table {quoted(name)}: {error.message}") from None


def aliases(settings: str | None = None) -> dict[str, str]:
    """Each folded alias, and the name that it comes down to: in that text, or else in this home's settings."""
    direct: dict[str, str] = {}
    for alias, name in _section("aliases", settings).items():
        if not isinstance(name, str) or not name.strip():
            raise _bad_settings(f'The alias {quoted(alias)} must be one name, as in Rob = "Robert".')
        if fold(direct.setdefault(fold(alias), name.strip())) != fold(name):
            raise _bad_settings(f"The alias {quoted(alias)} is given twice. Keep one.")
    resolved = {}
    for alias, name in direct.items():
        passed = {fold(name)}
        while fold(further := direct.get(fold(name), name)) != fold(name):
            if fold(further) in passed:
                raise _bad_settings(f"The aliases for {quoted(name)} go round in a circle. Point them all at one name.")
            name = further
            passed.add(fold(name))
        resolved[alias] = name
    return resolved


def usable_aliases(settings: str | Path | None = None) -> dict[str, str]:
    """The aliases in that text or file, or none if it has a mistake. Every report tells of that."""
    try:
        return aliases(settings_text(settings) if isinstance(settings, Path) else settings)
    except SpadesError:
        return {}


def set_alias(alias: str, name: str | None) -> None:
    """Write an alias, or with None take it away, inside `Collection.writing`. The rest of the file stays as it is."""
    _set("aliases", alias, name)


def seasons(settings: str | None = None) -> list[Season]:
    """The seasons, the earliest first: in that text, or else in this home's settings."""
    first_days = _section("seasons", settings)
    for name, day in first_days.items():
        if type(day) is not date:
            raise _bad_settings(
                f'The season {quoted(name)} needs its first day, with no quotes or time, as in "Autumn" = 2026-09-01.'
            )
    try:
        return seasons_from(first_days)
    except SpadesError as error:
        raise _bad_settings(f"Under [seasons]: {error.problem}") from None


def set_season(name: str, first_day: date | None) -> None:
    """Write a season, or with None take it away, inside `Collection.writing`."""
    _set("seasons", name, first_day)


def _set(section_name: str, key: str, value: str | date | None) -> None:
    import tomlkit

    written = next((each for each in _section(section_name) if fold(each) == fold(key)), key)
    settings = tomlkit.parse(settings_text(this_home().settings))
    section = settings.setdefault(section_name, tomlkit.table())
    if value is None:
        del section[written]
    else:
        section[written] = value
    write_whole(this_home().settings, settings.as_string().encode())


def settings_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode(detect_encoding(data) or "utf-8").replace("\r\n", "\n").replace("\r", "\n")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise file_error(error, str(path)) from None
    except ValueError:
        raise SpadesError("This is not text. Save it as UTF-8, or delete it.", str(path)) from None


def _section(name: str, text: str | None = None) -> dict[str, Any]:
    if text is None:
        text = settings_text(this_home().settings)
    if not text:
        return {}
    import tomllib

    try:
        settings = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _bad_settings(f'This is not valid TOML: {error}. Text goes in plain quotes, as in "Ann".') from None
    for key, section in settings.items():
        if key not in ("tables", "aliases", "seasons") or not isinstance(section, dict):
            raise _bad_settings(
                f"There is no setting {quoted(key)}. The sections are [tables.NAME], [aliases] and [seasons]."
            )
    return dict(settings.get(name, {}))


def _bad_settings(message: str) -> SpadesError:
    return SpadesError(message, str(this_home().settings))


_STORE_PACKAGE = "PythonSoftwareFoundation.Python."


def lasting_home(usual: Path) -> Path:
    """`usual` is the one in AppData. It stays the home unless the Store's Python is, or was, in use."""
    lasting = Path.home() / ".spades-log"
    if lasting.exists():
        return lasting
    private = list(usual.parent.glob(f"Packages/{_STORE_PACKAGE}*/LocalCache/Local/{usual.name}"))
    if not private and _STORE_PACKAGE not in sys.base_prefix:
        return usual
    if earlier := [folder for folder in (usual, *private) if folder.is_dir()]:
        _gather(earlier, lasting)
    return lasting


def _gather(earlier: Sequence[Path], lasting: Path) -> None:
    """Copy the home that was last used, and the games of any others. The originals stay."""
    latest, *others = sorted(earlier, key=_last_change, reverse=True)
    with temporary_beside(lasting) as temporary:
        shutil.copytree(latest, temporary)
        for other in others:
            if (other / "games").is_dir():
                shutil.copytree(other / "games", temporary / "games", copy_function=_copy_beside, dirs_exist_ok=True)
        temporary.rename(lasting)


def _last_change(folder: Path) -> float:
    return max((file.stat().st_mtime for file in folder.rglob("*") if file.is_file()), default=0)


def _copy_beside(source: str, target: str) -> None:
    shutil.copy2(source, name_for(Path(source).read_bytes(), Path(target)))
