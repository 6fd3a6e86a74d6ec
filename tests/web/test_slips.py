"""Mistakes, and two people at once, in a real Chromium."""

from pathlib import Path

import pytest

from tests.helpers import FOUR, TWO
from tests.web.test_phones import audit_of
from tests.web.test_secrets import CLUBS, DIAMONDS, HEARTS, SPADES

pytestmark = pytest.mark.slow


def device_of(phone, server):
    """The same phone, for entering a whole hand without thirteen taps."""
    [cookie] = phone.page.context.cookies()
    return server.script()._replace(headers={"Cookie": f"{cookie['name']}={cookie['value']}"})


def fill_row(phone, row):
    for name, (bid, tricks) in zip(TWO, map(str.split, row.split("/")), strict=True):
        phone.page.get_by_label(f"Bid of {name}").select_option(bid.strip("-"))
        phone.page.get_by_label(f"Tricks of {name}").select_option(tricks)


def test_a_phone_picks_its_table_and_stays_there(serve, phone):
    server = serve()
    script = server.script()
    first, second = script.start(*TWO), script.start("Cat", "Dan")
    ann = phone(server)
    ann.page.get_by_role("link", name="Ann Bob").click()
    ann.sees("What does Bob bid?")
    server.restart()
    ann.page.goto(server.url)
    ann.tap(4)
    assert (script.of(first)["next"], script.of(second)["next"]) == ("Ann to bid", "Dan to bid")


def test_a_stale_form_is_refused_keeps_what_was_typed_and_never_reaches_another_game_or_hand(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann, script = phone(server), server.script()
    game_id = script.game["id"]
    ann.go("pad")
    fill_row(ann, "7 8/4 5")
    script.send("note tea")
    other = script.start(*TWO)
    ann.tap("Add hand 1 to the game")
    ann.sees("Someone else got there first")
    ann.page.get_by_role("button", name="OK").click()
    ann.tap("Add hand 1 to the game")
    assert (script.of(game_id)["totals"], script.of(other)["hand"]) == ({"Ann": 71, "Bob": 41}, 1)
    fill_row(ann, "7 8/4 5")
    script.send("row 7 8 / 4 5", game=game_id)
    ann.tap("Add hand 2 to the game")
    assert ann.page.get_by_label("Bid of Ann").input_value() == "" and script.of(game_id)["hand"] == 3


def test_a_renege_goes_to_the_hand_of_its_revoke_even_once_the_game_is_over(serve, phone):
    server = serve("--players", "Ann,Bob", "--rule", "hands=2")
    script = server.script()
    for line in ("4 7 kh 2c 3d 4d 5h ah !", "tally ann 8", "row 5 5 / 7 8"):
        script.send(line)
    ann = phone(server)
    ann.tap("Sheet", "Give the penalty", "Ann", "Make the change")
    assert script.game["totals"] == {"Ann": -20, "Bob": 112}
    ann.tap("Sheet", "Cancel Hand 1: Ann -3 tricks (renege by Ann)", "Make the change")
    assert script.game["totals"] == {"Ann": 121, "Bob": 112}


def test_cards_ticked_for_the_next_hand_stay_secret_and_are_kept_for_it(serve, phone):
    server = serve("log.jsonl", "--players", "Ann,Bob")
    script = server.script()
    script.send("4 7")
    script.send("tally ann 8")
    bob = phone(server)
    bob.go("mine?who=1&whole=1")
    bob.tick(HEARTS)
    script.send("undo")
    bob.tap("Save 13 of 13")
    bob.sees("Hand 1 has been opened again")
    assert '"AH"' not in Path("log.jsonl").read_text() and not bob.page.locator("[name=cards]").count()
    script.send("tally ann 7")
    bob.page.reload()
    bob.sees("What does Ann bid?")
    bob.go("mine?who=1&whole=1")
    bob.tap("Save 13 of 13")
    assert device_of(bob, server).game["my_cards"] == {"Bob": HEARTS[::-1]} and script.game["hand"] == 2


def test_changing_the_dealer_keeps_a_hand_that_was_entered(serve, phone):
    server = serve("--players", ",".join(FOUR))
    bob = server.device()
    bob.send(do="holds", name="Bob", cards=HEARTS)
    ann = phone(server)
    ann.tap("More", "Change who deals", "Cat")
    ann.sees("What does Dan bid?")
    assert bob.game["my_cards"] == {"Bob": HEARTS[::-1]}


def test_a_mistyped_card_of_ones_own_is_mended_and_nobody_else_is_accused(serve, phone, cli):
    server = serve("--players", "Ann,Bob")
    ann = phone(server)
    device_of(ann, server).send(do="holds", name="Ann", cards=[*HEARTS[:12], "3C"])
    server.script().send("4 7 3c")
    ann.sees("Bob's 3♣ in trick 1 is among your cards too")
    assert "not among the cards" not in ann.page.inner_text("body")
    ann.tap("I never had the 3♣")
    ann.sees("What is the 3♣ really?")
    ann.tap_card("7S")
    ann.tap_card("7S")
    assert cli("audit").out.startswith("No hand has been scored yet")


def test_a_card_that_ones_own_discard_refuses_is_recorded_once_that_is_mended(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann = phone(server)
    own = device_of(ann, server)
    for kept, discarded in zip(HEARTS, CLUBS, strict=True):
        own.send(do="draw", name="Ann", card=kept, other=discarded, took="first")
    own.send("4 7")
    ann.sees("What does Bob lead?")
    ann.tap_card("3C")
    ann.tap("Correct Ann's 3♣…")
    ann.sees("really?")
    ann.tap_card("3D")
    ann.sees("Recorded: Bob 3♣.")


def test_a_swap_is_said_to_be_due_and_is_entered_at_its_own_pace(serve, phone, cli):
    server = serve("log.jsonl", "--players", ",".join(FOUR))
    cat, script = phone(server), server.script()
    script.send("cat: blind nil")
    device_of(cat, server).send(do="holds", name="Cat", cards=SPADES)
    cat.page.reload()
    cat.page.get_by_text("Cat may swap up to 2 cards").click()
    cat.page.check("[name=cards][value=AS]")
    cat.page.check("[name=got][value='2D']")
    script.send("3 3 3 kd")
    cat.tap("Swap 1 for 1")
    script.send("2d")
    script.send("tally us 7 cat 0")
    assert audit_of(cli, "log.jsonl")["findings"] == []
    assert "swaps A♠ for 2♦" in " ".join(cli("replay", "log.jsonl").out.split())


def test_a_revoke_that_its_player_confirms_is_seen_by_all_with_the_penalty_on_offer(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann, bob = phone(server), phone(server)
    device_of(ann, server).send(do="holds", name="Ann", cards=[*DIAMONDS[:12], "2H"])
    server.script().send("4 7 kh")
    ann.sees("Your turn, Ann")
    ann.tap_card("3D")
    ann.tap("It really happened")
    bob.sees("Ann reneged: they played 3♦ while they still had a heart.")
    assert "Mend it" not in ann.page.inner_text("main") and "2♥" not in bob.page.inner_text(".finding")
    bob.tap("Give the penalty", "Ann")
    ann.sees("Agreed: Ann -3 tricks")
    assert not ann.page.get_by_text("Give the penalty").count()


def test_with_one_bid_a_team_either_partner_goes_nil_before_or_after_and_it_can_be_corrected(serve, phone, cli):
    server = serve("log.jsonl", "--players", ",".join(FOUR))
    ann, bob = phone(server), phone(server)
    ann.tap("One bid a team")
    bob.sees("What do Bob & Dan bid?")
    bob.tap("Dan goes Nil", 4, 6, "Cat goes Nil", 0, 0, 8)
    assert server.script().game["totals"] == {"Ann & Cat": 162, "Bob & Dan": 141}
    bob.go("bid?hand=1&who=0")
    bob.tap("Nil", 1)
    assert server.script().game["totals"] == {"Ann & Cat": -38, "Bob & Dan": 141}
    bob.go("bid?hand=1&who=3")
    bob.tap("Dan did not go Nil")
    game = audit_of(cli, "log.jsonl")
    assert (game["totals"], game["findings"]) == ({"Ann & Cat": -38, "Bob & Dan": 41}, [])


def test_a_correction_asks_for_the_figure_that_was_tapped_and_keeps_a_blind_bid_blind(serve, phone):
    server = serve("--players", "Ann,Bob", "--rule", "blind_bid=6")
    server.script().send("row blind 6 8 / 4 5")
    ann = phone(server)
    ann.tap("Sheet", "Hand 1, bid of Ann: blind 6", 7, "Hand 1, tricks of Bob: 5")
    ann.sees("How many tricks did Bob take? Now 5")
    ann.tap(6)
    assert server.script().game["totals"] == {"Ann": 140, "Bob": 42}


def test_every_row_of_a_form_is_saved_and_a_minus_has_a_button(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann = phone(server)
    ann.go("adjust")
    ann.page.get_by_label("Points for Ann").fill("40")
    ann.page.get_by_label("Plus or minus").first.click()
    ann.page.get_by_label("Points for Bob").fill("lots")
    ann.tap("Save")
    ann.sees("The points must be a whole number")
    ann.page.get_by_role("button", name="OK").click()
    ann.page.get_by_label("Points for Bob").fill("253")
    ann.tap("Save")
    ann.go("text?do=rename")
    for old, new in zip(TWO, ("Anne", "Rob"), strict=True):
        ann.page.get_by_label(f"The right spelling of {old}").fill(new)
    ann.tap("Save")
    assert server.script().game["totals"] == {"Anne": -40, "Rob": 253}


def test_each_choice_for_a_new_game_is_kept(serve, phone):
    server = serve()
    ann = phone(server)
    ann.tap("New game")
    for name in ("Ann", "Bob", "ann"):
        ann.add_player(name)
    ann.sees("ann is playing already")
    ann.tap("Bob", "Change a rule…")
    ann.page.get_by_label("Points to win").fill("300")
    ann.page.get_by_label("Board", exact=True).check()
    ann.page.get_by_label("Lowest bid (board)").fill("40")
    ann.tap("Use these rules")
    ann.sees("“Lowest bid (board)” takes a whole number")
    ann.page.get_by_label("Lowest bid (board)").fill("4")
    ann.tap("Use these rules")
    ann.add_player("Cat")
    ann.page.fill("[name=p]", "Dan")
    ann.tap("Start the game", "Ann & Bob v Cat & Dan", "Start the game")
    game = server.script().game
    assert (game["players"], game["rules"]) == (["Ann", "Cat", "Bob", "Dan"], {"target": 300, "min_bid": 4})
    assert "Bob deals" in game["title"]


def test_a_first_hand_that_bids_itself_is_copied_whoever_deals(serve, phone):
    server = serve()
    server.script().start(*TWO, rules={"first_hand": "itself"}, dealer=1)
    ann = phone(server)
    ann.go("pad")
    fill_row(ann, "- 7/- 6")
    ann.tap("Add hand 1 to the game")
    assert server.script().game["totals"] == {"Ann": 70, "Bob": 60}


def test_cards_that_are_tapped_while_cut_off_are_kept_or_named(serve, phone):
    server = serve("--players", "Ann,Bob")
    server.script().send("4 7 kh")
    ann = phone(server)

    def tap_while_cut_off(*cards):
        server.stop()
        for card in cards:
            ann.page.get_by_role("button", name=card).click()
        ann.sees("are not saved yet")
        server.start()

    tap_while_cut_off("2 of hearts", "5 of diamonds", "6 of diamonds")
    ann.sees("Trick 2 to Ann")
    tap_while_cut_off("king of hearts", "3 of clubs", "4 of clubs")
    ann.sees("Not recorded either: 3♣")


def test_a_game_is_saved_deleted_brought_back_and_added_from_its_file(serve, phone, cli, monkeypatch):
    server = serve("--players", "Ann,Bob")
    server.script().send("row 7 8 / 4 5")
    ann, bob = phone(server), phone(server)
    ann.tap("More")
    ann.open_group_with("Save it as a file")
    with ann.page.expect_download() as download:
        ann.page.get_by_text("Save it as a file").click()
    download.value.save_as("saved.txt")
    ann.tap("Delete this game", "Delete it")
    bob.sees("This game was deleted")
    assert cli("stats", "games", "--format", "json").json == []
    bob.tap("Bring it back")
    ann.sees("Ann +71")
    monkeypatch.setenv("SPADES_LOG_HOME", str(Path("other").absolute()))
    cat = phone(serve())
    cat.tap("Past games")
    cat.page.set_input_files("[data-upload]", "saved.txt")
    cat.sees("Added 1 game.")
    cat.tap("Open")
    cat.sees("Ann +71")


def test_a_second_tap_on_a_screen_that_has_not_moved_is_not_taken_for_the_next_question(serve, phone):
    ann = phone(serve("--players", "Ann,Bob"))
    ann.page.evaluate("for (const _ of [1, 2]) document.querySelectorAll('.numbers button')[4].click()")
    ann.sees("still being saved")
    ann.sees("What does Ann bid?")


def test_a_penalty_that_is_saved_again_after_a_refusal_keeps_its_hand(serve, phone):
    server = serve("--players", "Ann,Bob")
    script = server.script()
    script.send("row 7 8 / 4 5")
    ann = phone(server)
    ann.go("#adjust")
    ann.page.get_by_label("Tricks for Ann").fill("-3")
    script.send("5")
    ann.tap("Save")
    assert ann.page.input_value("[name=hand]") == "1"
