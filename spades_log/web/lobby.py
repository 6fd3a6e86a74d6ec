"""The screens that are about no one game: the start, a new game, practice, tonight, past games, players and seasons."""

from collections.abc import Sequence

from spades_log.collection.home import usable_aliases
from spades_log.collection.people import NearlyKnown
from spades_log.game.league import HOW_RANKED
from spades_log.game.rules.options import Options
from spades_log.game.variants import TWO
from spades_log.web import new_game, past_games
from spades_log.web.game_rows import GameRow, game_row
from spades_log.web.params import Params
from spades_log.web.players import players_screen
from spades_log.web.practice_lobby import practice_lobby
from spades_log.web.room import Room
from spades_log.web.rules_form import rule_groups
from spades_log.web.screens import render
from spades_log.web.seasons import SEASON_SCREENS, season_screen
from spades_log.web.shared_game import SharedGame
from spades_log.web.summaries import Summaries, Summary

LOBBY_SCREENS = ("start", "tonight", "past", "players", "new", "quarrel", "practice", *SEASON_SCREENS)
_GAMES_A_PAGE = 12
_GAMES_TO_QUARREL_OVER = 30


class Lobby:
    def __init__(self, room: Room, summaries: Summaries, usual_rules: Options, qr_code: str | None) -> None:
        self.room, self.summaries, self._usual_rules, self._qr_code = room, summaries, usual_rules, qr_code

    def game_to_join(self, last_id: str) -> SharedGame | None:
        """Give the game that this phone was at tonight. Any other phone may be another table's, and is asked.

        The exception is a room's only game, if the command itself opened it, and there is no play to disturb.
        """
        default_id = self.room.saved.state.game_id
        games = [game for game in self.summaries.recent() if game.is_tonights or game.id == default_id]
        if any(game.id == last_id for game in games):
            return self.room.game(last_id)
        default = next((game for game in games if game.id == default_id), None)
        if default is None or default.tap or any(game is not default and not game.finished for game in games):
            return None
        return self.room.game(default.id) if default.is_empty or default.finished else None

    def screen(self, name: str, params: Params) -> str:
        if name == "start":
            # A pad that is being checked is nobody's table, and nor is practice.
            is_at_no_table = any(
                game.id == params.get("game") and game.uncounted for game in self.summaries.recent(with_uncounted=True)
            )
            return self.start(own_id=params.get("last" if is_at_no_table else "game"))
        if name == "quarrel":
            played = [game for game in self.summaries.recent() if not game.is_empty]
            if (pads := self.summaries.pads_being_checked()) or played:
                return render(name, games=played[:_GAMES_TO_QUARREL_OVER], pads=pads)
            return self.screen("new", Params([("then", "pad")]))
        if name == "practice" or (name == "rules" and params.get("then") == "practice"):
            practised = [game for game in self.summaries.recent(with_uncounted=True) if game.uncounted == "practice"]
            return practice_lobby(name, params, self.room, practised, self._usual_rules)
        if name == "tonight":
            tonight = self.summaries.tonight()
            games = _rows(tonight.games)
            return render(name, games=games, league=tonight.league, how_ranked=HOW_RANKED, qr_code=self._qr_code)
        if name == "past":
            return self._past(params)
        if name == "players":
            return players_screen(self.room.collection.contents(), usable_aliases())
        if name in SEASON_SCREENS:
            return season_screen(self.room.collection, name, params)
        return self._new_game(name, params)

    def start(self, own_id: str | None = None, was_not_found: bool = False) -> str:
        return render("start", games=_rows(self.summaries.in_the_room()), own_id=own_id, was_not_found=was_not_found)

    def _past(self, params: Params) -> str:
        collection, skip, search = self.room.collection, params.number("skip") or 0, params.get("search", "").strip()
        if is_deleted := "deleted" in params:
            page = past_games.deleted_games(collection, skip, _GAMES_A_PAGE)
        else:
            page = past_games.past_games(collection, skip, _GAMES_A_PAGE, search)
        return render(
            "past",
            games=_rows(self.summaries.of(page.games)),
            older=skip + _GAMES_A_PAGE if page.has_more else None,
            is_first_page=skip == 0,
            search=search,
            is_deleted=is_deleted,
            has_practice=bool(collection.contents().practice_games),
            has_deleted=bool(collection.contents().removed),
        )

    def _new_game(self, name: str, params: Params) -> str:
        form = new_game.new_game_form(params, self.summaries.recent(), self._usual_rules)
        if name == "rules" and len(form.players) >= TWO.size:
            return render(name, form=form, groups=rule_groups(new_game.setup_on_form(form)))
        # Who is playing elsewhere may change while the form is filled in, so that is asked at the start.
        unanswered = [name for name in form.players if name not in params.get("sure", "").split("\n")]
        doubts = [doubt for doubt in self.summaries.name_doubts(form.players) if isinstance(doubt, NearlyKnown)]
        return render("new", form=form, doubts=[doubt for doubt in doubts if doubt.name in unanswered])


def _rows(games: Sequence[Summary]) -> list[GameRow]:
    aliases = usable_aliases()
    return [game_row(game, aliases) for game in games]
