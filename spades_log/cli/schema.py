"""`spades-log schema`: print the schema of a log's events."""

from spades_log.log.schema import schema_text
from spades_log.views.terminal.output import write


def schema() -> None:
    """Print the JSON Schema of one event in a log.

    \b
    Example:
      spades-log schema > event.schema.json
    """
    write(schema_text())
