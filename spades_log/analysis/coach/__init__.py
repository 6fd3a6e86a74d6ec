"""What each draw, bid and card is worth, from what its player could see."""
