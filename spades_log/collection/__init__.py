"""The games on this computer: the home folder, finding a game, and taking in a sheet's games."""
