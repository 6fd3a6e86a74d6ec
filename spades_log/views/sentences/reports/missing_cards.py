"""What to say when a report needs the coach, who has not judged these games."""

from spades_log.store.notes import Coverage
from spades_log.text import counted, plural

_HOW_TO_ENTER_CARDS = (
    'After a hand, tap "Was my bid right?" on a phone, or type your cards at the prompt: fix holds ann as ks ...'
)


def what_the_coach_lacks(games: Coverage, is_stored: bool = True) -> str:
    """What stands between these games and the coach's verdict. `is_stored` is false for games named by their files."""
    if not games.waiting:
        return f"Only the cards can show whether a bid or a play was right. {_HOW_TO_ENTER_CARDS}"
    if not is_stored:
        return "This report needs the coach's work. Run spades-log load PATH --review, and then ask with no PATH."
    waiting = f"{counted(games.waiting, 'game')} with cards {plural(games.waiting, 'is', 'are')} waiting for the coach"
    return f"{waiting}. Run spades-log load --review, and then ask again."


def how_many_were_judged(games: Coverage) -> list[str]:
    if games.judged == games.games:
        return []
    return [f"The coach has judged {games.judged:,} of these {games.games:,} games."]
