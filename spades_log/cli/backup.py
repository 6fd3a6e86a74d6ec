"""`spades-log backup`: put the home in one file."""

from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.collection.backup import write_backup
from spades_log.collection.opening import whole_collection
from spades_log.errors import SpadesError
from spades_log.text import counted, typed_argument
from spades_log.views.terminal.output import print_notice, print_text


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The backup to write.")],
    force: options.ForceOption = False,
) -> None:
    """Put all your games in one file, to keep or to move.

    It also has what you removed, your settings and the coach's work, but not the phones' key. import takes it in.

    \b
    Example:
      spades-log backup spades.zip
    """
    if file.suffix.lower() != ".zip" or file.is_dir():
        raise SpadesError("A backup is a zip file. Give it a name such as spades.zip.", str(file))
    if file.exists() and not force:
        raise SpadesError("This file already exists. Choose another name, or add --force.", str(file))
    with whole_collection(print_notice) as collection:
        contents = write_backup(collection, file)
    for problem in contents.problems:
        print_notice(problem)
    removed = f", and {len(contents.removed):,} that you removed," if contents.removed else ""
    print_text(f"Wrote {counted(len(contents.with_moves), 'game')}{removed} to {file}")
    print_text(f"On another computer, run: spades-log import {typed_argument(file.name)}")
