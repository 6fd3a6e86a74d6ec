"""A person's game against our bots. It is an ordinary log, and everything about it is read from that."""
