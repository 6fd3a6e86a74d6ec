"""Checking cards from a photo, or tapping in a row, by the buttons that each phone is sent."""

import html
import io
import json
import re
from urllib.parse import urlencode, urlsplit

import pytest
from PIL import Image

from spades_log.game.cards import STANDARD_CARDS
from spades_log.log.events import Play
from spades_log.vision.seen import SeenCard
from spades_log.web.photos import MAX_PHOTO
from tests.web.test_own_cards import Screen, text_of

# Bob leads, and takes 6 tricks. Ann takes 7.
ANN = ["2H", "5H", "KH", "3D", "9D", "AD", "4C", "TC", "6C", "2S", "AS", "JS", "9S"]
BOB = ["AH", "9H", "3H", "KD", "QD", "4D", "AC", "5C", "8C", "JH", "3S", "4S", "7S"]


def fan(cards, **misread):
    """What the reader gives. `misread` has, by card, the guesses that it gave instead, or none if it read nothing."""

    def seen(card):
        guesses = misread.get(card, {card: 0.99})
        return {"card": next(iter(guesses), None), "sure": card not in misread, "guesses": guesses}

    return [seen(card) for card in cards]


class Checking(Screen):
    """A phone on these screens. It keeps its draft as the page's script does."""

    def __init__(self, device, address):
        self.device, self.draft, self.trail = device, "{}", [address]
        self.draw()

    def draw(self, *edits):
        query = urlencode({"draft": self.draft, "edits": json.dumps(edits)})
        answer = self.device.get(f"/screen/{urlsplit(self.trail[-1]).fragment}&{query}")
        assert answer.status == 200, answer.text
        self.html, self.text = answer.text, text_of(answer.text)
        self.draft = html.unescape(re.search('data-draft="(.*?)"', self.html)[1])

    def photo(self, *fans):
        self.draw({"do": "photo", "fans": fans})

    def press(self, *names):
        for name in names:
            control = self.control(name)
            address = control.get("data-go") or control.get("href")
            if address == "back":
                self.trail.pop()
            elif address:
                is_the_same_screen = address.partition("?")[0] == self.trail[-1].partition("?")[0]
                self.trail[len(self.trail) - is_the_same_screen :] = [address]
            self.draw(*([json.loads(control["data-edit"])] if "data-edit" in control else []))

    def cards(self, seat):
        """A row, with a ? after each card that is in doubt."""
        row = json.loads(self.draft)["rows"][str(seat)]
        return [each.get("card", "") + ("" if each.get("sure") else "?") for each in row]

    @property
    def main_button(self):
        found = re.search('<button[^>]* class="main".*?</button>', self.html)
        return found and text_of(found[0])

    def save(self):
        [tap] = re.findall("<form [^>]*data-tap='(.*?)'", self.html)
        return self.device.send(**json.loads(tap)).json


@pytest.fixture
def server(serve):
    server = serve("--players", "Ann,Bob")
    server.script().send("6 7")
    return server


@pytest.fixture
def played(server):
    return Checking(server.device(), "#played?hand=1")


def plays_at(server):
    game = server.room.game(server.script().game["id"]).recorded.judged
    return [(event.player, event.card) for event in game.events if isinstance(event, Play)]


def test_two_photos_are_shown_first_and_then_give_the_play(server, played):
    assert Screen(played.device, "#table").control("Or photograph")["href"] == "#played?hand=1"
    played.photo(fan(BOB), fan(["6D"]))
    assert "Whose cards are these?" in played.text and "1 card that lay apart was left out" in played.text
    assert played.main_button is None
    played.press("Bob")
    played.photo(fan(ANN))
    assert "It all fits. Ann took 7, Bob 6." in played.text and not plays_at(server)
    played.save()
    assert plays_at(server)[:3] == [("Bob", "AH"), ("Ann", "2H"), ("Bob", "9H")] and len(plays_at(server)) == 26
    assert "Add the play" not in Screen(played.device, "#table").text


def test_the_count_tells_whose_each_fan_is_in_a_photo_of_both(server, played):
    played.photo(fan(ANN), fan(BOB))
    assert played.main_button is None
    server.script().send("tally ann 7")
    played.draw()
    assert played.main_button == "Ann" and "fits only if" in played.text
    played.press("Bob")
    assert "Ann's row is Bob's, and Bob's is Ann's" in played.text and "Save the play" not in played.text
    played.press("Change Ann's row", "someone else's", "Bob")
    assert (played.cards(0), played.cards(1)) == (ANN, BOB)


def test_cards_that_were_entered_tell_whose_a_fan_is_and_mend_a_doubt_but_only_on_their_own_phone(server, played):
    played.device.send(do="holds", name="Bob", cards=BOB)
    photo = fan(BOB, KD={"KC": 0.6, "KD": 0.4})
    played.photo(photo)
    assert played.main_button == "Bob"
    played.press("Bob")
    assert played.cards(1)[3] == "KD?"

    other = Checking(server.device(), "#played?hand=1")
    other.photo(photo)
    assert other.main_button is None
    other.press("Bob")
    assert other.cards(1)[3] == "KC?"


def test_a_card_that_two_photos_show_goes_to_the_surer_and_both_are_marked(played):
    played.photo(fan(ANN, AS={"AC": 0.7, "AS": 0.3}))
    played.press("Ann")
    played.photo(fan(BOB))
    assert (played.cards(0)[10], played.cards(1)[6]) == ("AS?", "AC?")
    assert "The A♣ came twice" in played.text and "Check the 2 marked cards" in played.text


def test_a_card_is_named_changed_added_moved_and_taken_out_in_two_taps(played):
    read = ["5H", "2H", "KH", "QC", "3D", "AD", *ANN[6:]]
    played.photo(fan(read, JS={}, TC={"TS": 0.5, "TC": 0.4}))
    played.press("Ann")
    assert "One card was not read" in played.text and "Save" not in played.text
    played.press("a card that was not read", "JS", "10 of spades, doubtful")
    assert re.findall('aria-label="(.*?)"', played.html.partition('class="choices"')[2])[:2] == [
        "10 of spades",
        "10 of clubs",
    ]
    played.press("TC", "QC", "Take it out")
    assert "Ann has 12 of 13 cards" in played.text
    played.press("AD", "Add one before", "9D", "5H", "Later")
    assert played.cards(0) == ANN


def test_a_row_is_tapped_in_with_no_photo_and_saved_alone(server, played):
    server.script().send("tally ann 7")
    assert Screen(played.device, "#table").control("Add the play of hand 1")["href"] == "#played?hand=1"
    played.press("Tap in Ann's cards", "QC", "Take out", *ANN[::-1], "Change Ann's row", "Reverse")
    played.save()
    other = Checking(server.device(), "#played?hand=1")
    assert "Ann saved" in other.text
    other.photo(fan(BOB))
    other.save()
    assert len(plays_at(server)) == 26


def test_rows_that_do_not_fit_are_marked_with_their_repair_and_nobody_is_accused(played):
    played.photo(fan(ANN[::-1]), fan(BOB))
    played.press("Ann")
    assert "The rows do not fit at trick 1" in played.text and "marked" in played.html
    assert not re.search("reneg|revoke", played.text) and "Save the play" not in played.text
    played.press("read from the other end")
    assert "It all fits" in played.text


def test_a_fan_in_two_parts_is_joined_and_a_new_photo_replaces_the_old(played):
    played.photo(fan(ANN[:8]), fan(ANN[8:]))
    played.press("Ann", "Ann")
    assert played.cards(0) == ANN
    played.photo(fan(ANN[1:]))
    assert played.main_button.startswith("Ann")
    played.press("Ann")
    assert played.cards(0) == ANN[1:] and "Whose" not in played.text


@pytest.mark.parametrize("is_over", [False, True])
def test_my_cards_go_in_from_a_photo(server, is_over):
    device = server.device()
    if is_over:
        device.send("tally ann 7")
    form = Screen(device, "#judge?hand=1&who=0" if is_over else "#mine?who=0")
    mine = Checking(device, form.control("take a photo")["data-photo"])
    mine.photo(fan(ANN[:7]), fan(ANN[7:12]), fan(["2C", "3C"]))
    assert "You have 12 of 13 cards" in mine.text and "2 cards that lay apart" in mine.text
    mine.press("Add a card for Ann", "9S")
    mine.save()
    if is_over:
        assert "Ann" not in Screen(device, "#judge?hand=1").text
    else:
        assert sorted(device.game["my_cards"]["Ann"]) == sorted(ANN) and not server.device().game["my_cards"]


def test_a_joker_is_left_for_a_tap_and_offered_first(serve):
    server = serve("--players", "Ann,Bob", "--table", "jokers")
    mine = Checking(server.device(), "#photo?hand=1&own=1")
    mine.photo(fan([*BOB[:12], "BJ"], BJ={}))
    mine.press("a card that was not read")
    assert "joker" in re.search('aria-label="(.*?)"', mine.html.partition('class="choices"')[2])[1]


def test_the_table_stops_asking_for_a_swap_once_a_row_is_in(serve):
    server = serve("--players", "Ann,Bob")
    device = server.device()
    device.send("bob: blind nil")
    device.send("7")
    assert "may swap" in Screen(device, "#table").text
    server.device().send(do="played", hand=1, rows={"Bob": BOB})
    assert "may swap" not in Screen(device, "#table").text


def test_a_fan_that_shares_a_few_cards_with_a_hand_is_not_taken_for_it(server):
    device = server.device()
    device.send("tally ann 7")
    device.send(f"fix holds bob {' '.join(BOB)}")
    played = Checking(device, "#played?hand=1")
    played.photo(fan([*BOB[:3], *ANN[3:]]))
    assert "Whose cards are these?" in played.text and "They look like" not in played.text
    mine = Checking(device, "#photo?hand=1&own=0")
    mine.photo(fan(BOB), fan(ANN))
    assert "as someone else's" in mine.text and "more than one hand" in mine.text


def test_a_damaged_draft_and_an_edit_that_no_longer_fits_do_no_harm(played):
    played.draft = '{"rows": 7}'
    played.draw()
    assert "could not be opened again" in played.text
    played.draw({"do": "remove", "at": 3}, {"do": "claim"}, {"do": "add", "who": 9, "card": "AS"})
    played.draw({"do": "add", "card": "BJ"})
    assert played.draft == "{}"


def picture():
    file = io.BytesIO()
    Image.new("RGB", (64, 48), "green").save(file, "JPEG")
    return file.getvalue()


def test_the_route_reads_by_the_games_deck_and_keeps_nothing(serve, home, monkeypatch):
    def read_fans(pixels, cards):
        assert pixels.shape == (48, 64, 3) and set(STANDARD_CARDS) - set(cards) == {"2C"}
        return [[SeenCard("AS", True, {"AS": 0.98765}), SeenCard(None, False, {})]]

    monkeypatch.setattr("spades_log.vision.reader.read_fans", read_fans)
    script = serve("--players", "Ann,Bob,Cat").script()
    before = {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}
    assert script.get("/api/photo", picture()).json == {
        "fans": [[{"card": "AS", "sure": True, "guesses": {"AS": 0.988}}, {"card": None, "sure": False, "guesses": {}}]]
    }
    assert {file: file.read_bytes() for file in home.rglob("*") if file.is_file()} == before


def test_a_bad_picture_gets_one_message(server):
    script = server.script()
    for body, status, words in (
        (b"a shopping list", 422, "not a picture"),
        (picture(), 422, "No cards can be seen"),
        (bytes(MAX_PHOTO + 1), 413, "over the limit"),
    ):
        answer = script.get("/api/photo", body)
        assert answer.status == status and words in answer.json["message"]
