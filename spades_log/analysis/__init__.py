"""Playing the game by machine: the solver, hindsight on a played hand, and the bots."""
