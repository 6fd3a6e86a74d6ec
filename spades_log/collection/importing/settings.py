"""Merging another home's settings into this one's, key by key."""

from collections.abc import Iterator, MutableMapping
from typing import Any, NamedTuple

from spades_log.collection.home import aliases, seasons
from spades_log.errors import SpadesError
from spades_log.text import fold


class MergedSettings(NamedTuple):
    text: str
    # The keys that this home lacked, and those that the two homes set differently, as in `aliases.Rob`.
    added: list[str]
    conflicts: list[str]
    # The whole of the settings that gave way, if they have anything that is now not in use.
    overruled: str | None


def merge_settings(ours: str, theirs: str, replace: bool) -> MergedSettings:
    """Where both set a key, ours stays, or with `replace` theirs. The file that wins keeps its comments."""
    if not theirs.strip() or ours.split() == theirs.split():
        return MergedSettings(ours, [], [], None)
    try:
        text, added, conflicts = _with_missing_keys(ours, theirs)
        has_no_keys = not _with_missing_keys("", ours)[1]
        if not ours.strip():
            return MergedSettings(theirs, added, [], None)
        if replace and (conflicts or has_no_keys):
            return MergedSettings(_with_missing_keys(theirs, ours)[0], added, conflicts, ours)
    except SpadesError:
        # One of them has a mistake, so they can only be taken whole.
        if replace or not ours:
            return MergedSettings(theirs, [], [], ours or None)
        return MergedSettings(ours, [], [], theirs)
    return MergedSettings(text, added, conflicts, theirs if conflicts else None)


def _with_missing_keys(base: str, other: str) -> tuple[str, list[str], list[str]]:
    """`base` with what only `other` has; those keys; and the keys that could not be taken."""
    import tomlkit

    # These refuse settings with a mistake.
    aliases(base)
    aliases(other)
    document, added, conflicts = tomlkit.parse(base), [], []
    for section, values in tomlkit.parse(other).unwrap().items():
        held = document.setdefault(section, tomlkit.table()) if values else {}
        for name, table, key, value in _differences(held, values, section):
            if key in table:
                conflicts.append(name)
                continue
            table[key] = value
            if _has_a_clash(section, document.as_string()):
                del table[key]
                conflicts.append(name)
            else:
                added.append(name)
    return document.as_string() if added else base, added, conflicts


def _has_a_clash(section: str, settings: str) -> bool:
    """Whether each home counts a different one of two names as the real one, or starts another season on one day."""
    try:
        if section == "aliases":
            aliases(settings)
        elif section == "seasons":
            seasons(settings)
    except SpadesError:
        return True
    return False


def _differences(
    held: MutableMapping[str, Any], values: dict[str, Any], path: str
) -> Iterator[tuple[str, MutableMapping[str, Any], str, Any]]:
    """Each value that `held` lacks or has otherwise: its full name, and the table and key where it belongs."""
    keys = {fold(key): key for key in held}
    for key, value in values.items():
        key = keys.get(fold(key), key)
        if isinstance(value, dict) and isinstance(held.get(key), dict):
            yield from _differences(held[key], value, f"{path}.{key}")
        elif held.get(key) != value:
            yield f"{path}.{key}", held, key, value
