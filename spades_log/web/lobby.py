"""The screens that are about no one game: the start, a new game, tonight, and past games."""

from spades_log.collection.people import NearlyKnown
from spades_log.game.league import HOW_RANKED
from spades_log.game.rules.options import Options
from spades_log.game.variants import TWO
from spades_log.web import new_game, past_games
from spades_log.web.params import Params
from spades_log.web.room import Room
from spades_log.web.rules_form import rule_groups
from spades_log.web.screens import render
from spades_log.web.shared_game import SharedGame
from spades_log.web.summaries import Summaries

_GAMES_A_PAGE = 12
_GAMES_TO_QUARREL_OVER = 30


class Lobby:
    def __init__(self, room: Room, summaries: Summaries, usual_rules: Options) -> None:
        self.room, self.summaries, self._usual_rules = room, summaries, usual_rules

    def game_to_join(self, last_id: str) -> SharedGame | None:
        """Give the game that this phone was at tonight, or else the only one that there is."""
        default_id = self.room.saved.state.game_id
        games = [game for game in self.summaries.recent() if game.is_tonights or game.id == default_id]
        # One that was begun elsewhere may be another server's, and is joined only by a tap.
        in_play = [game for game in games if not game.finished and game.id in self.room.saved.state.games]
        joined = (
            [game for game in games if game.id == last_id]
            or in_play
            or [game for game in games if game.id == default_id]
        )
        return self.room.game(joined[0].id) if len(joined) == 1 else None

    def screen(self, name: str, params: Params) -> str:
        collection = self.room.collection
        if name == "start":
            # A pad that is being checked is nobody's table.
            is_at_a_pad = any(
                game.id == params.get("game") and game.uncounted for game in self.summaries.recent(with_uncounted=True)
            )
            return render(
                name, games=self.summaries.in_the_room(), own_id=params.get("last" if is_at_a_pad else "game")
            )
        if name == "quarrel":
            played = [game for game in self.summaries.recent() if not game.is_empty]
            if (pads := self.summaries.pads_being_checked()) or played:
                return render(name, games=played[:_GAMES_TO_QUARREL_OVER], pads=pads)
            return self.screen("new", Params([("then", "pad")]))
        if name == "tonight":
            return render(name, tonight=self.summaries.tonight(), how_ranked=HOW_RANKED)
        if name == "past":
            skip, is_deleted = params.number("skip") or 0, "deleted" in params
            list_games = past_games.deleted_games if is_deleted else past_games.past_games
            games, has_more = list_games(collection, skip, _GAMES_A_PAGE)
            older = skip + _GAMES_A_PAGE if has_more else None
            has_deleted = bool(collection.contents().removed)
            return render(name, games=games, older=older, is_deleted=is_deleted, has_deleted=has_deleted)
        form = new_game.new_game_form(params, self.summaries.recent(), self._usual_rules)
        if name == "rules" and len(form.players) >= TWO.size:
            return render(name, form=form, groups=rule_groups(new_game.setup_on_form(form)))
        # Who is playing elsewhere may change while the form is filled in, so that is asked at the start.
        unanswered = [name for name in form.players if name not in params.get("sure", "").split("\n")]
        doubts = [doubt for doubt in self.summaries.name_doubts(form.players) if isinstance(doubt, NearlyKnown)]
        return render("new", form=form, doubts=[doubt for doubt in doubts if doubt.name in unanswered])
