"""What every page is made with. Users' text is always escaped, and its control codes are shown, not obeyed."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from spades_log.views.terminal.output import safe

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}+(?: {_LETTER}+)*")


@cache
def templates(package: str = "spades_log.views.html") -> Environment:
    """The Jinja environment for the package's templates/ folder."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup is a subclass of str, and must pass untouched.
        finalize=lambda value: as_page_text(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["asset"] = lambda name: Markup(asset(name))
    environment.globals["chart_drawing"] = _chart_drawing
    return environment


def _chart_drawing(chart: object) -> Markup:
    """Draw a score chart. The phones have templates of their own, so they can't include this one."""
    return Markup(templates().get_template("chart.html").render(chart=chart))


@cache
def asset(name: str) -> str:
    """The text of a stylesheet, a script, or head.html, with which every plain page begins."""
    return (Path(__file__).with_name("templates") / name).read_text("utf-8")


def as_page_text(text: str) -> str:
    """Make users' text safe to show in a page.

    A name that runs from right to left is set apart, or it would reorder the words and figures around it.
    """
    return _RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", safe(text))


def is_our_page(path: Path) -> bool:
    """Whether we wrote this page. If so it holds nothing but what the logs do, and may be written again."""
    with open(path, "rb") as stream:
        return b'<meta name="generator" content="spades-log">' in stream.read(1000)
