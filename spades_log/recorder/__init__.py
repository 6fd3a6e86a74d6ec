"""Recording a game, with no terminal and no HTTP.

A typed line (`syntax/`) or a tap becomes an `Entry` of commands. `plan` works out its events and asks the referee,
and `Session.submit` appends them to the log.
"""
