"""The games on this computer: one collection in the home folder, and every way in and out of it."""
