"""Whole games by taps, in a real Chromium, with a browser context for each phone."""

from pathlib import Path

import pytest

from spades_log.log.events import BidEvent, Deal, Draw, Play, Score
from tests.generators.pads import IN_DOUBT
from tests.generators.typos import EIGHT_OF_SPADES_FOR_CLUBS
from tests.helpers import FOUR, TWO, replayed, simulated

OTHER_MENDS = "Something else is wrong…"


def typed_line(event):
    match event:
        case Draw(player, kept, discarded, "first"):
            return f"{player}: keep {kept} drop {discarded}"
        case Draw(player, kept, discarded):
            return f"{player}: drop {discarded} keep {kept}"
        case Deal(player, cards):
            return f"{player}: holds {' '.join(cards)}"
        case BidEvent():
            return str(event.bid)
        case Play(_, card):
            return card
    return ""


def audit_of(cli, path):
    [game] = cli("audit", path, "--json").json["games"]
    return {key: value for key, value in game.items() if key not in ("id", "file", "line")}


def hand_by_taps(phones, events):
    """Each player enters their own cards and moves, on their own phone. It gives the taps for bids and cards."""
    for name, phone in phones.items():
        phone.tap("My cards")
        if phone.page.get_by_text("Who are you?").count():
            phone.tap(name)
    for event in events:
        if isinstance(event, Draw):
            kept_it = event.took == "first"
            phones[event.player].tap_card(event.kept if kept_it else event.discarded)
            phones[event.player].tap("Kept it" if kept_it else "Threw it away")
            phones[event.player].tap_card(event.discarded if kept_it else event.kept)
        elif isinstance(event, Deal):
            phones[event.player].tick(event.cards)
            phones[event.player].tap("Save 13 of 13")
    for phone in phones.values():
        if phone.page.get_by_text("To the table").count():
            phone.tap("To the table")
        phone.taps, last = 0, phone
    for event in events:
        if isinstance(event, BidEvent | Play):
            phone = phones[event.player]
            phone.catch_up_with(last)
            if isinstance(event, Play):
                assert phone.page.locator(".mine .card").count()
                phone.tap_card(event.card)
            else:
                phone.tap(event.bid or "Nil")
            last = phone
    for phone in phones.values():
        phone.catch_up_with(last)
    return sum(phone.taps for phone in phones.values())


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.slow
def test_a_game_with_every_card_by_taps_gets_the_audit_of_the_same_game_typed(serve, phone, cli, seats):
    events = [event for event in simulated(1, seats, ["hands=2"]) if not isinstance(event, Score)]
    game = replayed(events)
    players = game.seating.players
    flags = ["--players", ",".join(players), "--rule", "hands=2"]
    server = serve("tapped.jsonl", *flags)
    phones = {name: phone(server) for name in players}
    for hand in game.hands:
        assert hand_by_taps(phones, game.events[hand.span.start : hand.span.stop]) == 14 * seats
    phones[players[0]].sees(f"{game.winner_name} won")
    cli("record", "typed.jsonl", *flags, stdin="\n".join(map(typed_line, events)))
    assert audit_of(cli, "tapped.jsonl") == audit_of(cli, "typed.jsonl")


def test_a_newcomer_starts_a_game_and_a_hand_takes_three_taps(serve, phone):
    server = serve()
    ann = phone(server)
    ann.tap("New game")
    for name in TWO:
        ann.add_player(name)
    ann.tap("Change a rule…")
    ann.page.get_by_label("Points to win").fill("70")
    ann.tap("Use these rules", "Start the game")
    bob, ann.taps = phone(server), 0
    ann.tap(4, 7, 8)
    bob.sees("Ann won, 71 to 41")
    assert ann.taps == 3 and "key" not in ann.page.url
    bob.tap("More", "Recap for the group chat")
    bob.page.click("[data-share]")
    bob.sees("Copied.")
    assert "Ann beat Bob, 71 to 41" in bob.page.inner_text("#recap")
    ann.tap("Rematch")
    ann.sees("What does Ann bid?")


@pytest.mark.slow
def test_four_bids_take_five_taps_a_nil_one_more_and_team_bids_three(serve, phone, cli):
    ann = phone(serve("tapped.jsonl", "--players", ",".join(FOUR)))
    ann.tap(3, 4, 2, 3, 7)
    ann.tap("Nil", 3, 5, 4, 0, 6)
    ann.tap("One bid a team", 6, 6, 7)
    ann.tap(5, 7, 5)
    lines = ["3 4 2 3", "tally us 7", "nil 3 5 4", "tally us 6 cat 0", "them: 6", "us: 6", "tally us 7"]
    cli(
        "record",
        "typed.jsonl",
        "--players",
        ",".join(FOUR),
        stdin="\n".join([*lines, "us: 5", "them: 7", "tally us 5"]),
    )
    assert audit_of(cli, "tapped.jsonl") == audit_of(cli, "typed.jsonl")


@pytest.mark.slow
def test_a_correction_is_tapped_in_the_sheet_and_every_phone_sees_it(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann, bob = phone(server), phone(server)
    ann.tap(4, 7, 8, "Sheet", "Hand 1, bid of Ann: 7", 8)
    bob.sees("Corrected")
    assert bob.page.locator(".total b").all_inner_texts() == ["80", "41"]
    ann.page.reload()
    ann.sees("Score sheet")
    ann.page.go_back()
    ann.sees("What does Ann bid?")


@pytest.mark.slow
def test_a_refused_card_offers_its_repair_and_that_it_really_happened(serve, phone, cli):
    server = serve("--players", "Ann,Bob")
    server.script().send("4 7 kh 2h 5d 6d")
    ann = phone(server)
    assert "dim" in ann.page.get_by_role("button", name="king of hearts").get_attribute("class")
    ann.tap_card("KH")
    ann.sees("Bob already played the K♥, in trick 1.")
    ann.sees("Trick 1's K♥ was")
    ann.tap("It really happened")
    assert cli("audit", "--json", status=1).json["games"][0]["findings"][0]["trick"] == 3


def refused_for_an_earlier_slip(serve, phone):
    server = serve("--players", "Ann,Bob")
    server.script().send(f"4 7 {EIGHT_OF_SPADES_FOR_CLUBS}")
    ann = phone(server)
    ann.tap_card("QC")
    return ann, server.script()


@pytest.mark.slow
def test_a_repair_says_what_to_check_and_then_the_refused_card_is_recorded(serve, phone):
    ann, script = refused_for_an_earlier_slip(serve, phone)
    version, offer = script.game["version"], "Trick 3's 8♠ was a club…"
    ann.page.get_by_role("button", name=offer).dblclick()
    ann.sees("Trick 3 should be: Bob 5♣, Ann 8♣.")
    ann.tap("No", offer)
    assert script.game["version"] == version
    ann.tap("Yes, mend it")
    ann.sees("8♠ becomes 8♣. The score does not change. Recorded: Ann Q♣.")
    assert script.game["undo"] == "Ann Q♣"


@pytest.mark.slow
def test_the_card_that_a_refusal_names_opens_and_the_refused_card_is_recorded_or_said_not_to_be(serve, phone):
    ann, script = refused_for_an_earlier_slip(serve, phone)
    ann.tap(OTHER_MENDS, "Correct trick 3's 8♠…", "‹ Back")
    ann.sees("Q♣ was not recorded")
    ann.tap_card("QC")
    ann.tap(OTHER_MENDS, "Correct trick 3's 8♠…")
    ann.page.reload()
    ann.sees("What did Ann play, instead of the 8♠?")
    ann.tap_card("9S")
    ann.sees("Ann can't have the Q♣, after playing the 9♠ on a club in trick 3.")
    ann.tap(OTHER_MENDS, "Correct trick 3's 9♠…")
    ann.sees("instead of the 9♠?")
    ann.tap_card("8C")
    ann.sees("Recorded: Ann Q♣.")
    assert script.game["undo"] == "Ann Q♣"


@pytest.mark.slow
def test_a_refused_card_is_not_sent_again_if_the_table_moved_on_before_the_mend(serve, phone):
    ann, script = refused_for_an_earlier_slip(serve, phone)
    script.send("2s")
    ann.tap(OTHER_MENDS, "Correct trick 3's 8♠…")
    ann.sees("instead of the 8♠?")
    ann.tap_card("8C")
    ann.sees("8♠ becomes 8♣")
    ann.sees("Q♣ was not recorded")
    assert "card=QC" not in script.get("/screen/hand?hand=1").text


@pytest.mark.slow
def test_a_paper_pad_is_typed_in_and_the_quarrel_settled(serve, phone):
    ann = phone(serve())
    ann.tap("Settle a quarrel over a paper pad")
    for name in TWO:
        ann.add_player(name)
    ann.tap("Copy the pad")
    for hand, row in enumerate(("7 8 71/4 5 41", "6 5 71/7 8 112"), 1):
        for name, (bid, tricks, total) in zip(TWO, map(str.split, row.split("/")), strict=True):
            ann.page.get_by_label(f"Bid of {name}").select_option(bid)
            ann.page.get_by_label(f"Tricks of {name}").select_option(tricks)
            ann.page.get_by_label(f"Total of {name}").fill(total)
        ann.tap(f"Add hand {hand}")
    ann.tap("Done")
    ann.sees("The pad gives Ann 71, but the hands add up to 11.")
    ann.page.get_by_text("Check it that way").click()
    ann.tap("Make the change")
    ann.sees("The pad is right")


@pytest.mark.slow
def test_a_winner_in_doubt_is_settled_by_entering_the_tricks_that_are_asked_for(serve, phone):
    server = serve("log.jsonl", "--players", "Ann,Bob", "--rule", "target=300")
    for row in IN_DOUBT:
        server.script().send(row)
    assert server.script().game["in_doubt"]
    ann = phone(server)
    ann.sees("The winner is in doubt.")
    ann.tap("Enter the tricks of hand 3", 5, "Make the change")
    ann.sees("Ann won, 348 to 333")
    assert "in doubt" not in ann.page.inner_text(".over") and not server.script().game["in_doubt"]


@pytest.mark.slow
def test_the_phones_carry_on_by_themselves_when_the_server_is_killed(serve_process, phone):
    server = serve_process("log.jsonl", "--players", "Ann,Bob")
    ann, bob = phone(server), phone(server)
    ann.tap(4)
    server.stop()
    ann.page.get_by_role("button", name="7", exact=True).click()
    ann.sees("not saved yet")
    bob.sees("Cut off")
    ann.sees("What does Ann bid?")
    server.start()
    bob.sees("How many tricks did Ann take?")
    bob.tap(8)
    ann.sees("Ann +71")
    assert ann.page.is_hidden("#cut-off") and Path("log.jsonl").read_text().count('"type":"bid"') == 2


@pytest.mark.slow
def test_every_screen_fits_320_px_and_names_stay_text(serve, phone):
    server = serve("--table", "jokers")
    script, names = server.script(), ["<img src=x>", "Wolfeschlegelsteinhausen", "שרה", "{{7*7}}"]
    script.send(do="new", players=names, rules={"high_trumps": ["BJ", "LJ"], "removed": ["2C", "2H"]})
    for line in ("4 nil 3 4", *["won w"] * 13, "3 3 3 3 kh"):
        script.send(line)
    ann = phone(server, width=320, height=568, color_scheme="dark")
    places = "start sheet hand?hand=2 more mine mine?who=2 bid?hand=1 count?hand=1 adjust totals pad rules recap table"
    for place in [
        *places.split(),
        "past",
        "renege",
        "delete",
        "held?hand=1",
        "text?do=rename",
        "who?do=concede",
        "card?hand=2&trick=1&who=2&card=KH",
    ]:
        ann.go(place)
        assert ann.page.get_attribute("#screen", "data-place") == place
        assert (ann.page.evaluate("document.documentElement.scrollWidth"), ann.page.locator("img").count()) == (320, 0)


@pytest.mark.slow
def test_a_double_tap_and_a_penalty_from_two_phones_are_each_written_once(serve, phone):
    server = serve("log.jsonl", "--players", "Ann,Bob")
    ann, bob = phone(server), phone(server)
    bob.page.get_by_role("button", name="5", exact=True).dblclick()
    ann.sees("What does Ann bid?")
    ann.tap(6)
    bob.catch_up_with(ann)
    for each in (ann, bob):
        each.go("renege")
    for each in (ann, bob):
        each.page.get_by_role("button", name="Bob").click()
        ann.sees("Agreed: Bob -3 tricks")
    bob.sees("Someone else got there first")
    log = Path("log.jsonl").read_text()
    assert (log.count('"type":"bid"'), log.count('"type":"adjust"')) == (2, 1)


@pytest.mark.slow
def test_no_partners_outlasts_picking_rules_and_a_new_game_moves_nobody_else(serve, phone):
    server = serve("--players", "Ann,Bob")
    server.script().send("4 7")
    ann, cat = phone(server), phone(server)
    cat.go("new?p=A&p=B&p=C&p=D")
    cat.tap("No partners", "Jokers", "Start the game")
    assert server.script().game["variant"] == "solo"
    ann.page.reload()
    ann.tap(8)
    ann.sees("Ann +71")
    cat.sees("What does B bid?")


@pytest.mark.slow
def test_a_finger_that_bounces_answers_only_one_question(serve, phone):
    server = serve("log.jsonl", "--players", "Ann,Bob")
    ann = phone(server, has_touch=True)
    ann.page.evaluate("""() => {
        const button = [...document.querySelectorAll(".numbers button")][5];
        for (const _ of [1, 2]) {
            button.dispatchEvent(new PointerEvent("pointerup", { bubbles: true, pointerType: "touch" }));
            button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
        }
    }""")
    ann.page.wait_for_function("() => !document.querySelector('.saving')")
    assert server.script().game["undo"] == "Bob bids 5"


@pytest.mark.parametrize(("players", "loser", "winner"), [(TWO, "Ann", "Bob"), (FOUR, "Bob & Dan", "Ann & Cat")])
@pytest.mark.slow
def test_the_stop_screen_concedes_for_the_name_that_is_tapped(serve, phone, cli, players, loser, winner):
    ann = phone(serve("log.jsonl", "--players", ",".join(players)))
    ann.go("more")
    ann.tap("Someone concedes")
    with ann.page.expect_request("**/api/moves") as sent:
        ann.tap(loser)
    assert (sent.value.post_data_json["do"], sent.value.post_data_json["name"]) == ("concede", loser)
    ann.sees(f"{winner} won")
    assert audit_of(cli, "log.jsonl")["winner"] == winner
