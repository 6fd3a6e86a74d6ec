"""Should this player bid Nil more? The count shows how Nils turned out. Only the coach can say that one was good."""

from collections.abc import Mapping

from spades_log.profile.career import Career, CareerGame, CoachedGame
from spades_log.profile.line import ProfileLine, Use, about_more_games, format_points, latest_games
from spades_log.profile.rates import FEWEST_TRIES, likely_rate
from spades_log.text import counted

# A player who surely makes more than this share is likely passing up Nils that would gain.
_NEARLY_ALL = 0.8
# One slip is no habit.
_FEWEST_SLIPS = 2
_USES = {
    "passes_up": Use.ADVICE,
    "too_risky": Use.ADVICE,
    "mostly_lost": Use.ADVICE,
    "mostly_made": Use.ALL_IS_WELL,
    "mixed": Use.ALL_IS_WELL,
    "none": Use.TOO_EARLY,
    "unknown": Use.TOO_EARLY,
}


def nil_line(career: Career, coached: Mapping[str, CoachedGame]) -> ProfileLine:
    """`coached` is by game."""
    judged, good = (sum(getattr(game, figure) for game in coached.values()) for figure in ("nils", "good_nils"))
    passed_up = sum(game.nils_passed_up for game in coached.values())
    verdict, answer, detail = _from_the_count(career, has_cards=bool(coached))
    sentences = [detail]
    if coached:
        sentences.append(_from_the_cards(judged, good, passed_up))
        if passed_up >= _FEWEST_SLIPS and passed_up > judged - good:
            sentences = [_record(career), sentences[-1]]
            verdict, answer = "passes_up", f"{career.player} should bid Nil more often."
        elif judged - good >= _FEWEST_SLIPS and judged - good > max(passed_up, good / 2):
            sentences = [_record(career), sentences[-1], "Bid Nil only with safer cards."]
            verdict, answer = "too_risky", f"{career.player} bids Nil too often."
    if blind := career.total("blind_nils"):
        sentences.append(f"Blind Nils: {career.total('blind_nils_made'):,} of {blind:,} made.")

    def has_a_nil(game: CareerGame) -> bool:
        return bool(game.nils or game.blind_nils or (game.game_id in coached and coached[game.game_id].nils_passed_up))

    behind = latest_games(career, has_a_nil, lambda game: _nils_in(game, coached.get(game.game_id)))
    report = "nil-review" if judged or passed_up else "nil"
    use = _USES[verdict] if career.total("hands") else Use.NONE
    return ProfileLine("nil", verdict, answer, " ".join(filter(None, sentences)), use, report, behind)


def describe_nil_record(who_has: str, noun: str, tries: int, made: int) -> str:
    if tries == 1:
        return f"{who_has} tried one {noun}, and {'made' if made else 'lost'} it."
    if made in (0, tries):
        outcome = f"{'made' if made else 'lost'} {'both' if tries == 2 else 'them all'}"
    else:
        outcome = f"made {made:,}"
    return f"{who_has} tried {counted(tries, noun)}, and {outcome}."


def _record(career: Career) -> str:
    tries = career.total("nils")
    return describe_nil_record(f"{career.player} has", "Nil", tries, career.total("nils_made")) if tries else ""


def _from_the_count(career: Career, has_cards: bool) -> tuple[str, str, str]:
    """The verdict, the answer and its detail."""
    player, tries, made = career.player, career.total("nils"), career.total("nils_made")
    if not tries:
        return _never_bid(career, has_cards)
    if tries < FEWEST_TRIES:
        games = about_more_games(career.games_for(career.total("hands") * (FEWEST_TRIES - tries) / tries))
        return "unknown", _record(career), "" if has_cards else f"That is too few to judge: it needs {games}."
    if career.was_mostly_under("bidding", ["suicide", "mirror"]):
        return "unknown", _record(career), "The house rules force Nils, so that says little about when to bid one."
    low, high = likely_rate(made, tries)
    bonus = career.total("nil_points") / tries
    worth = f"{'wins' if bonus >= 0 else 'loses'} about {format_points(abs(bonus))} a try"
    if high < 0.5:
        detail = f"With {made:,} of {tries:,} made, the bonus {worth}. Bid Nil only with safer cards."
        return "mostly_lost", f"Most of {player}'s Nils fail.", detail
    if low > 0.5:
        bolder = " So few fail that a riskier one may be worth a try." if low > _NEARLY_ALL and not has_cards else ""
        detail = f"With {made:,} of {tries:,} made, the bonus {worth}.{bolder}"
        return "mostly_made", f"Most of {player}'s Nils are made.", detail
    return "mixed", _record(career), f"The bonus {worth}, which may be luck."


def _never_bid(career: Career, has_cards: bool) -> tuple[str, str, str]:
    player, hands = career.player, career.total("hands")
    if not hands:
        return "unknown", f"{player}'s Nils have not been counted yet.", ""
    if career.was_mostly_under("nil", [0]):
        return "none", "Most of these games were played without Nil.", ""
    nil = "an ordinary Nil" if career.total("blind_nils") else "Nil"
    answer = f"{player} has not bid {nil} in {counted(hands, 'hand')}."
    return "none", answer, "" if has_cards else "Only the cards can show whether a good one was passed up."


def _from_the_cards(judged: int, good: int, passed_up: int) -> str:
    findings = []
    if judged == 1:
        findings.append(f"calls the one that it judged a {'good' if good else 'bad'} bid")
    elif judged:
        findings.append(f"calls {good:,} of the {judged:,} that it judged good")
    findings.append(f"found {counted(passed_up, 'good Nil') if passed_up else 'no good Nil'} passed up")
    return f"From the cards, the coach {', and '.join(findings)}."


def _nils_in(game: CareerGame, coached: CoachedGame | None) -> str:
    tries, made = game.nils + game.blind_nils, game.nils_made + game.blind_nils_made
    parts = [f"{made} of {counted(tries, 'Nil')} made"] if tries else []
    if coached and coached.nils_passed_up:
        parts.append(f"{counted(coached.nils_passed_up, 'Nil')} passed up")
    return ", and ".join(parts)
