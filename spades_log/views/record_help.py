"""The recorder's own help. It fits an 80 by 24 screen, above the prompt."""

RECORD_HELP = """\
4    nil    4 7        the next bid or bids        bob: blind nil
kh   10h    kh ah      the next card or cards      ann: qs
won ann    (or a)      a trick, without its cards  rest ann
tally ann 8            the hand's tricks           tally us 8 cat 0
row 7 8 71 / 4 5 41    a hand off a paper pad: bid, tricks, total
pad ann 71 bob 41      check the totals on your own pad
first bob    redeal    who draws first; throw the hand in
keep as drop 2c        a draw      ann: holds as ks ...  (13 cards)
ann: swap 2c for kd    a Blind Nil's exchange
adjust ann 253 bags 7  carry a score in; also: tricks -3, or set
undo                   take back the last line, again and again
fix 2h qh              correct a card    fix insert qh after 5h
fix hand 3 bid ann 5   correct a bid     fix hand 3 tally ann 7
note ...   end   concede bob   score   rematch   help   quit

End a line with ! to record an illegal move as it happened.
Tab completes. Every line is saved at once, so you can quit at any time."""
