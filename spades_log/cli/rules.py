"""`spades-log rules`: list the house rules."""

from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import format_defaults
from spades_log.views.terminal.output import new_grid, print_grid, print_text, styled


def rules() -> None:
    """List the house rules that --rule can set.

    \b
    Example:
      spades-log rules
    """
    grid = new_grid("rule", "default", "meaning", left=(0, 1, 2))
    grid.columns[0].no_wrap = True
    for name, rule in RULES.items():
        grid.add_row(name, "\n".join(format_defaults(name)), styled(rule.meaning))
    print_grid(grid)
    print_text()
    print_text("Set one with --rule, as in: spades-log record --rule target=300 --rule set=zero")
