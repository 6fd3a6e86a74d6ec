"""`spades-log home`: print the home folder."""

from spades_log.collection.home import folder
from spades_log.views.terminal.output import write


def home() -> None:
    """Print the folder that holds your games and settings.

    It holds games/ and settings.toml. Set SPADES_LOG_HOME to use another.

    \b
    Example:
      spades-log home
    """
    write(f"{folder()}\n")
