"""Reading drawn photographs, in decks that training never saw."""

import io
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageFilter

from spades_log.game.cards import STANDARD_CARDS, parse_card
from spades_log.vision.network import WEIGHTS
from spades_log.vision.photo import pixels_of
from spades_log.vision.pixels import scaled
from spades_log.vision.reader import read_fans
from spades_log.vision.seen import UnreadablePhoto
from tests.generators.photos.scenes import photo_of
from tests.generators.photos.surroundings import table

HAND = Random(1).sample(STANDARD_CARDS, 13)


@cache
def one_fan():
    return photo_of([HAND], 0)


def cards_in(picture, **more):
    return [[seen.card for seen in fan] for fan in read_fans(np.asarray(picture), **more)]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_fan_reads_the_same_whichever_way_up(degrees):
    assert cards_in(one_fan().rotate(degrees, expand=True)) == [HAND]


def test_one_photo_of_two_fans_gives_both_and_tells_how_far_it_has_got():
    other, progress = [card for card in STANDARD_CARDS if card not in HAND][::3][:12], []
    assert cards_in(photo_of([other, HAND], 3, width=1600), on_progress=progress.append) == [HAND, other]
    assert progress == sorted(progress) and (progress[0], progress[-1]) == (0, 1) and len(progress) > 4


def test_a_joker_keeps_its_place_and_is_left_for_a_tap():
    hand = [*HAND[:5], "BJ", *HAND[5:8]]
    assert cards_in(photo_of([hand], 0)) == [[*HAND[:5], None, *HAND[5:8]]]


def test_no_card_is_given_twice_or_from_outside_the_deck_and_its_stand_in_is_not_sure():
    [twice] = read_fans(np.asarray(photo_of([[*HAND[:6], HAND[0]]], 0)))
    assert [seen.card for seen in twice].count(HAND[0]) == 1 and sum(seen.sure for seen in twice) <= 6
    [fan] = read_fans(np.asarray(one_fan()), cards=set(STANDARD_CARDS) - {HAND[4]})
    assert not fan[4].sure and HAND[4] not in {fan[4].card, *fan[4].guesses} and len(fan) == 13


def test_scan_prints_a_line_to_type_or_json(cli):
    one_fan().save("hand.jpg")
    assert [parse_card(word) for word in cli("scan", "hand.jpg").out.split(" ")[:-1]] == HAND[:-1]
    [fan] = cli("scan", "hand.jpg", "--json").json["fans"]
    assert [seen["card"] for seen in fan] == HAND and sum(seen["sure"] is True for seen in fan) >= 11


def as_file(picture, kind):
    file = io.BytesIO()
    picture.save(file, kind)
    return file.getvalue()


BAD_FILES = {
    "a bare table": (lambda: as_file(table(Random(4), (800, 600), ()), "JPEG"), "No cards can be seen."),
    "a blank": (lambda: as_file(Image.new("LA", (640, 480)), "PNG"), "No cards can be seen."),
    "a sliver": (lambda: as_file(Image.new("RGB", (2000, 3)), "PNG"), "No cards can be seen."),
    "blurred": (lambda: as_file(one_fan().filter(ImageFilter.GaussianBlur(14)), "JPEG"), "too blurred"),
    "text": (lambda: b"Ann 7, Bob 6\n", "not a picture"),
    "empty": (lambda: b"", "not a picture"),
    "cut off": (lambda: as_file(one_fan(), "JPEG")[:20_000], "not a picture"),
    "too large": (lambda: as_file(Image.new("1", (9000, 8000)), "PNG"), "over the limit of 64 million pixels"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_picture_gets_one_message(cli, home, name):
    data, words = BAD_FILES[name]
    Path("photo.jpg").write_bytes(data())
    run = cli("scan", "photo.jpg", "--json", status=2)
    assert run.out == "" and run.err.startswith("photo.jpg: ") and words in run.err and run.err.count("\n") == 1
    assert not home.exists()


def test_scaling_keeps_each_colour_and_the_middle_of_a_ramp():
    ramp = np.broadcast_to(np.arange(200, dtype=np.uint8)[None, :, None], (50, 200, 3))
    for scale in (0.55, 1, 1.7):
        row = scaled(ramp, scale)[10, 2:-2, 0]
        assert row == pytest.approx((np.arange(2, len(row) + 2) + 0.5) / scale - 0.5, abs=0.15)


def test_the_weights_are_under_two_megabytes():
    assert WEIGHTS.stat().st_size < 2_000_000


@pytest.mark.slow
def test_most_drawn_fans_are_all_right_and_in_order():
    hands = [Random(seed).sample(STANDARD_CARDS, 13) for seed in range(20)]
    right = 0
    for seed, hand in enumerate(hands):
        try:
            right += cards_in(pixels_of(as_file(photo_of([hand], 500 + seed), "JPEG"))) == [hand]
        except UnreadablePhoto:
            continue
    assert right >= 17
