"""A refused card and one's own cards, by the buttons that each phone is sent."""

import html
import json
import re
from urllib.parse import urlsplit

import pytest

from spades_log.log.events import Draw
from spades_log.views.html.faces import faces_of_every_card
from tests.web.test_secrets import CLUBS, DIAMONDS, HEARTS, SPADES, draw
from tests.web.test_slips import device_of

ANNS = ["KD", "4D", "7H", "2H", *SPADES[:9]]


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


class Screen:
    def __init__(self, device, address):
        self.device = device
        self.html = device.get("/screen/" + urlsplit(address).fragment).text
        self.text = text_of(self.html)

    def control(self, name):
        """The attributes of the button or link that has these words, or this card."""
        label = faces_of_every_card()[name].spoken if name in faces_of_every_card() else name
        for _, attributes, inside in re.findall(r"<(a|button) ([^>]*)>(.*?)</\1>", self.html, re.DOTALL):
            if f'aria-label="{label}"' in attributes or label in text_of(inside):
                return {
                    key: html.unescape(value) for key, _, value in re.findall(r"""([\w-]+)=(["'])(.*?)\2""", attributes)
                }
        raise AssertionError(f"No {name} in: {self.text}")

    def follow(self, name):
        control = self.control(name)
        return Screen(self.device, control.get("href") or control["data-go"])

    def tap(self, name, status=200):
        return self.device.send(status=status, **json.loads(self.control(name)["data-tap"])).json


@pytest.fixture
def two(serve):
    server = serve("--players", "Ann,Bob")
    return server.device(), server.device()


@pytest.fixture
def bid(two):
    """Ann's cards are in, and Bob is to lead."""
    ann, bob = two
    ann.send(do="holds", name="Ann", cards=ANNS)
    bob.send("4 7")
    bob.send(do="record-by", way="cards")
    return two


def refused(device, card):
    return device.send(do="play", card=card, status=422).json


def held(device):
    [cards] = device.game["my_cards"].values()
    return set(cards)


def played(device):
    return [card for trick in device.game["tricks"] for _, card in trick["cards"]]


def test_a_refusal_keeps_its_released_keys_and_says_what_is_wrong_without_accusing(bid):
    ann, bob = bid
    bob.send("ah")
    answer = refused(ann, "4D")
    assert {"message", "words", "fact", "refused", "offers", "earlier_cards"} <= answer.keys()
    dialog = answer["dialog"]
    assert dialog["title"] == "Ann still has a heart, and must follow suit."
    assert (dialog["drop"], dialog["insist"]) == ("I tapped the wrong card", "It really happened")
    assert [mend["words"] for mend in dialog["mends"]][-2:] == ["The lead was not the A♥", "Correct Ann's cards"]


def test_a_card_that_was_not_entered_replaces_one_that_was(bid):
    ann, bob = bid
    version = bob.send("ah").json["version"]
    screen = Screen(ann, refused(ann, "8H")["dialog"]["mends"][0]["screen"])
    assert "Which card should the 8♥ replace?" in screen.text
    screen.tap("7H")
    assert held(ann) == {*ANNS, "8H"} - {"7H"} and "Corrected" not in Screen(bob, "#table").text
    bob.send(do="play", card="8H", version=version)


def test_ones_own_card_from_another_phone_is_asked_about_in_the_same_way(bid):
    ann, bob = bid
    bob.send("ah 8h")
    table = Screen(ann, "#table")
    assert "Your 8♥ in trick 1 is not among your cards. Which is wrong?" in table.text
    table.follow("I did have the 8♥").tap("7H")
    assert held(ann) == set(ANNS) - {"7H"} and "Which is wrong?" not in Screen(ann, "#table").text


def test_anothers_wrong_card_stays_in_the_hand_cannot_be_played_twice_and_is_corrected(bid):
    ann, bob = bid
    bob.send("kd")
    table = Screen(ann, "#table")
    assert "KD" in held(ann) and "Bob's K♦ in trick 1 is among your cards too. Which is wrong?" in table.text
    dialog = table.tap("KD", status=422)["dialog"]
    assert dialog["title"] == "Bob already played the K♦, in trick 1."
    assert dialog["mends"][0]["screen"] == table.control("Bob played another card")["href"]
    table.follow("Bob played another card").tap("AD")
    Screen(ann, "#table").tap("KD")
    assert played(bob) == ["AD", "KD"] and "KD" not in held(ann)


def test_the_other_phone_is_told_of_a_mended_card_for_a_round_of_cards(two):
    ann, bob = two
    ann.send("4 7 9h 5h")
    ann.send(do="fix-card", card="5H", other="QH")
    for card in ("2c", "3c"):
        ann.send(card)
        assert re.search("Corrected.*5♥ becomes Q♥. Ann now wins trick 1.", Screen(bob, "#table").text)
    assert bob.game["correction"] is None
    ann.send("4c")
    assert "Corrected" not in Screen(bob, "#table").text


def test_a_mistapped_play_is_mended_in_my_cards(bid):
    ann, bob = bid
    bob.send("ah")
    ann.send("7h")
    Screen(ann, "#mine").follow("7H").tap("2H")
    assert played(bob) == ["AH", "2H"] and held(ann) == set(ANNS) - {"2H"}


def test_a_card_that_was_entered_wrongly_and_then_played_is_mended_in_both_places_and_undone_in_both(bid):
    ann, bob = bid
    bob.send("ah")
    ann.send("7h")
    Screen(ann, "#mine").follow("7H").follow("I never had the 7♥").tap("8H")
    assert played(bob) == ["AH", "8H"] and held(ann) == set(ANNS) - {"7H"}
    assert "7♥ becomes 8♥" in Screen(bob, "#table").text and "Which is wrong?" not in Screen(ann, "#table").text
    bob.send(do="undo")
    assert played(bob) == ["AH", "7H"] and held(ann) == set(ANNS) - {"7H"}


@pytest.mark.parametrize("tapped", ["5H", "5C"])
def test_a_draw_the_wrong_way_round_is_turned_from_either_card(serve, tapped):
    server = serve("--players", "Ann,Bob")
    ann = server.device()
    draw(ann, "Ann", HEARTS, CLUBS)
    Screen(ann, "#mine").follow(tapped).tap("I kept the 5♣, and threw away the 5♥")
    assert held(ann) == {*HEARTS, "5C"} - {"5H"}
    draws = [event for event in server.room.game(ann.game["id"]).recorded.judged.events if isinstance(event, Draw)]
    assert (draws[3].kept, draws[3].discarded, draws[3].took) == ("5C", "5H", "second")


def test_once_the_hand_is_over_a_draw_is_still_turned_round(two):
    ann, bob = two
    draw(ann, "Ann", HEARTS, CLUBS)
    bob.send("4 7 ad 5c")
    bob.send("tally ann 8")
    assert "5♣" in Screen(bob, "#hand?hand=1").text
    Screen(bob, "#held?hand=1").follow("5H").tap("5C")
    assert "5♣" not in Screen(bob, "#hand?hand=1").text


@pytest.mark.parametrize(
    ("seat", "taps", "gained", "lost"),
    [
        ("Cat", ["AS", "KS"], "AS", "KS"),
        ("Cat", ["KS", "AS"], "AS", "KS"),
        ("Cat", ["2H", "3H"], "3H", "2H"),
        ("Cat", ["AS", "I never had the A♠", "AD"], None, None),
        ("Ann", ["2H", "3H"], "2H", "3H"),
        ("Ann", ["AS", "KS"], "KS", "AS"),
    ],
)
def test_a_card_of_a_swap_is_mended_where_it_is_shown(serve, seat, taps, gained, lost):
    phone = serve("--players", "Ann,Bob,Cat,Dan").device()
    phone.send("cat: blind nil")
    phone.send(do="holds", name=seat, cards=SPADES if seat == "Cat" else HEARTS)
    phone.send(do="swap", name="Cat", cards=["AS"], got=["2H"])
    before, screen = held(phone), Screen(phone, "#mine")
    for name in taps[:-1]:
        screen = screen.follow(name)
    screen.tap(taps[-1])
    assert held(phone) == {*before, gained} - {lost, None}


def test_each_step_of_the_draw_has_its_undo_and_a_repeated_card_is_refused_at_once(two):
    ann, _ = two
    draw(ann, "Ann", ["KH"], ["3C"])
    first = Screen(ann, "#mine?who=0")
    second = first.follow("9D")
    third = second.follow("Kept it")
    assert third.follow("keeping the 9♦").html == second.html
    assert second.follow("turning up the 9♦").html == first.html
    assert "The 3♣ is entered already." in first.follow("3C").text
    assert third.follow("9D").follow("I tapped the wrong card").html == third.html
    first.follow("KH").follow("Correct the earlier K♥").tap("QH")
    Screen(ann, "#mine?who=0").tap("your last correction")
    Screen(ann, "#mine?who=0").tap("kept K♥, threw away 3♣")
    assert ann.game["my_cards"] == {}


def test_a_correction_that_does_not_fit_says_why_and_can_be_insisted_on(bid):
    ann, _ = bid
    dialog = Screen(ann, "#mine").follow("7H").tap("4D", status=422)["dialog"]
    assert (dialog["text"], dialog["insist"]) == ("The 4♦ is entered already.", "Change it anyway")


@pytest.mark.parametrize("card", ["KD", DIAMONDS[0]], ids=["held", "not held"])
def test_another_phone_cannot_mend_a_hidden_card_or_learn_whether_it_is_there(bid, card):
    ann, bob = bid
    answer = bob.send(do="fix-mine", name="Ann", card=card, other="9C", status=422).json
    assert answer["words"].endswith("is not among the cards that you entered for Ann.") and held(ann) == set(ANNS)


@pytest.mark.slow
def test_the_grid_stays_still_through_the_draw(serve, phone):
    ann = phone(serve("--players", "Margaret-Anne,Christopher"), width=320, height=568)
    ann.tap("My cards", "Margaret-Anne")
    places = []
    for first, answer, second in [("KD", "Kept it", "2S"), ("AS", "Threw it away", "9H")]:
        places.append(ann.page.locator(".suits").bounding_box())
        ann.tap_card(first)
        ann.tap(answer)
        places.append(ann.page.locator(".suits").bounding_box())
        ann.tap_card(second)
    assert places == places[:1] * 4


@pytest.mark.slow
def test_while_cut_off_ones_card_is_sent_once_and_ones_next_is_not_sent_as_the_opponents(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann = phone(server)
    device_of(ann, server).send(do="holds", name="Ann", cards=ANNS)
    server.script().send("4 7 ah")
    ann.sees("Your turn, Ann")
    server.stop()
    ann.page.get_by_role("button", name="7 of hearts").click()
    ann.sees("is not saved yet")
    ann.page.get_by_role("button", name="7 of hearts").press("Enter")
    ann.sees("is still being saved. There is no need to tap it again.")
    ann.page.get_by_role("button", name="2 of hearts").press("Enter")
    ann.sees(re.compile("so 2♥.? was not recorded"))
    server.start()
    ann.sees("What does Bob lead?")
    assert played(server.script()) == ["AH", "7H"]
