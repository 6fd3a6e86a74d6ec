"""The files that are written from the code. `make generated` rewrites them."""

import re

from typer.testing import CliRunner

from spades_log.audit.rule_search import common_rules
from spades_log.cli.commands import SUMMARIES
from spades_log.cli.main import app
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import format_defaults, format_options
from spades_log.log.schema import schema_text
from tests.helpers import ROOT

COMMANDS = list(SUMMARIES)


def _help(command):
    return CliRunner().invoke(app, [command, "--help"], terminal_width=100, max_content_width=100).stdout


def _with_block(name, block):
    text = (ROOT / name).read_text()
    return re.sub(
        r"(<!-- generated -->\n).*?(<!-- end -->)", lambda marks: marks[1] + block + marks[2], text, flags=re.S
    )


def generated_files():
    rules = "".join(
        f"| `{name}` | {'; '.join(format_defaults(name))} | {rule.meaning} |\n" for name, rule in RULES.items()
    )
    common = ", ".join(f"`{format_options({name: value})[0]}`" for name, value in common_rules())
    blocks = {
        "docs/commands.md": "".join(f"## {command}\n\n```\n{_help(command)}```\n\n" for command in COMMANDS),
        "docs/rules.md": f"\n| rule | default | meaning |\n| --- | --- | --- |\n{rules}\n",
        "docs/audit.md": f"\n{common}\n\n",
    }
    return {"schemas/event.schema.json": schema_text()} | {
        name: _with_block(name, block) for name, block in blocks.items()
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        (ROOT / name).write_text(text)
