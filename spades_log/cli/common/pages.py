"""Writing a page to a file."""

from collections.abc import Callable
from pathlib import Path

from spades_log.errors import SpadesError
from spades_log.log.disk import replacing
from spades_log.views.html.environment import is_our_page
from spades_log.views.terminal.output import print_text


def write_page(path: Path, render: Callable[[], str], force: bool) -> None:
    if path.exists() and not force and not is_our_page(path):
        message = "This file exists, and is not a spades-log page. Pick another name, or add --force."
        raise SpadesError(message, str(path))
    page = render().encode()
    with replacing(path) as stream:
        stream.write(page)
    print_text(f"Wrote {path}. It opens in any browser, with no network.")
