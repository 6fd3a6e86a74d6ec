"""Recording a game, with no terminal and no HTTP. A door turns what people do into commands, and draws the board.

A typed line goes through `parse`, which looks its first word up in `vocabulary`, and becomes an `Entry` of commands.
`Recorder` keeps the log file, and gives entries to the `OpenGame`, which drafts their events and asks the referee.
"""
