"""What every page is made with. Users' text is always escaped, and its control codes are shown, not obeyed."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from spades_log.views.terminal import safe


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("spades_log.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup is a subclass of str, and must pass untouched.
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def is_our_page(path: Path) -> bool:
    """A page that we wrote holds nothing but what the logs do, so it may be written again."""
    with open(path, "rb") as stream:
        return b'<meta name="generator" content="spades-log">' in stream.read(1000)
