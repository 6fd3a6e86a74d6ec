"""A hand that is entered after it is played, as each player's row of cards."""

from datetime import datetime
from random import Random

import pytest

from spades_log.log.events import Deal, Draw, Exchange, Play, Score, Tally, TrickWon
from spades_log.recorder import commands
from spades_log.recorder.plan import plan
from spades_log.recorder.played_rows.record import RefusedRows
from spades_log.recorder.syntax.parse import parse_typed
from tests.helpers import Typist, house_rules, replayed, seeds, simulated

# Bob leads, and takes 6 tricks. Ann takes 7.
ANN = "2h 5h kh 3d 9d ad 4c tc 2s 9s js as 7s"
BOB = "ah 9h 3h kd qd 4d ac 5c 8c 4s ks 3s jh"
IN_TURN = "ah 2h 9h 5h 3h kh 3d kd qd 9d 4d ad 4c ac 5c tc 2s 8c"


def plays_of(game):
    return [(event.player, event.card) for event in game.events if isinstance(event, Play)]


def row(text):
    return tuple(text.upper().split())


def refused(table, line):
    written = len(table.disk)
    with pytest.raises(RefusedRows) as raised:
        table.type(line)
    assert len(table.disk) == written
    return raised.value


def from_phone(table, device, line):
    entry = parse_typed(line, table.recorded.view(device).game)
    events, reply, table.recorded = plan(table.recorded, entry, device, now=datetime.now().astimezone())
    table.disk.extend(events)
    return reply


def simulated_hand(seed):
    """A simulated game up to the end of one hand, under random rules. A hand with a swap is taken if there is one."""
    rng = Random(seed)
    seats = 2 + seed % 3
    rules = [rule for rule in house_rules(rng, seats) if seats == 4 or not rule.startswith("solo")]
    events = simulated(seed, seats, [*(rule for rule in rules if not rule.startswith("hands=")), "hands=3"])
    ends = [place for place, event in enumerate(events) if isinstance(event, Score)]
    swap = next((place for place, event in enumerate(events) if isinstance(event, Exchange)), None)
    return rng, events[: next(end for end in ends if end > swap) if swap else rng.choice(ends)]


@pytest.mark.parametrize("seed", seeds(240, quick=12))
def test_rows_give_the_plays_and_the_score_of_the_hand_card_by_card(seed):
    rng, events = simulated_hand(seed)
    truth = replayed(events)
    hand = truth.hands[-1]
    names, position = hand.seating.players, hand.moves.position
    start, first_card = hand.span.start + 1, hand.moves.card_indexes[0] + 1
    left_out = rng.choice([(), (Deal, Draw), (Exchange,), (Deal, Draw, Exchange)])
    before_play = [event for event in events[start:first_card] if not isinstance(event, left_out)]
    begun = rng.choice(
        [[], [], events[first_card : first_card + 7], [TrickWon(names[trick.winner]) for trick in position.tricks[:4]]]
    )
    count = rng.choice([[], [Tally(dict(zip(names, position.won, strict=True)))]])
    table = Typist([*events[:start], *before_play, *begun, *count])
    rows = [(name, tuple(position.cards_played_by(seat))) for seat, name in enumerate(names)]
    rng.shuffle(rows)
    while rows:
        size = rng.randint(1, len(rows))
        table.submit(commands.Entry([commands.PlayedRows(dict(rows[:size]))]))
        # Nothing but the log is carried from one row to the next.
        table, rows = Typist(table.disk), rows[size:]
        assert not table.game.findings
    assert plays_of(table.game) == plays_of(truth)
    assert table.game.standing == truth.standing
