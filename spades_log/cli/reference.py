"""The commands that only print facts about spades-log."""

from spades_log.views.terminal.output import new_grid, print_grid, print_text, styled, write


def rules() -> None:
    """List the house rules that --rule can set.

    \b
    Example:
      spades-log rules
    """
    from spades_log.game.rules.house_rules import RULES
    from spades_log.game.rules.options import format_defaults

    grid = new_grid("rule", "default", "meaning", left=(0, 1, 2))
    grid.columns[0].no_wrap = True
    for name, rule in RULES.items():
        grid.add_row(name, "\n".join(format_defaults(name)), styled(rule.meaning))
    print_grid(grid)
    print_text()
    print_text("Set one with --rule, as in: spades-log record --rule target=300 --rule set=zero")


def schema() -> None:
    """Print the JSON Schema of one event in a log.

    \b
    Example:
      spades-log schema > event.schema.json
    """
    from spades_log.log.schema import schema_text

    write(schema_text())


def home() -> None:
    """Print the folder that holds your games and settings.

    It holds games/ and settings.toml. Set SPADES_LOG_HOME to use another.

    \b
    Example:
      spades-log home
    """
    from spades_log.collection.home import folder

    write(f"{folder()}\n")
