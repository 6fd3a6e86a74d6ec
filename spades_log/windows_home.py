"""A home folder that outlives the Microsoft Store's Python.

What that Python writes under AppData goes to a private folder, which Windows deletes along with it.
"""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from spades_log.log.disk import name_for, temporary_beside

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
