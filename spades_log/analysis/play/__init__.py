"""Playing hands out with every card. A seat is filled by anything that chooses from what it can see."""
