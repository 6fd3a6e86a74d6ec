"""The camera's reader, on drawn fans and on real photographs.

PHOTOS names a folder of those. Its deals.json gives, for each deal-*.jpg, each corner that shows as a card, x and y.
Its loose.json gives, for each loose-*.jpg, each card's rank and then its box.
"""

import io
import json
import os
import time
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.timing import SPADES_LOG, best_costs, fact, ratio
from spades_log.game.cards import STANDARD_CARDS
from spades_log.vision.photo import pixels_of
from spades_log.vision.reader import read_fans
from spades_log.vision.seen import Fan, UnreadablePhoto
from tests.generators.photos.ranks import UNSEEN_FONTS, font_files
from tests.generators.photos.scenes import photo_of


def camera(folder: Path) -> None:
    if "PHOTOS" in os.environ:
        real_photos(Path(os.environ["PHOTOS"]))
    else:
        fact("real photographs", "not measured: set PHOTOS to their folder")
    drawn_fans(range(1000, 1200))
    file = folder / "fan.jpg"
    photo_of([Random(0).sample(STANDARD_CARDS, 13)], 0).resize((4000, 3000)).save(file)
    [whole] = best_costs([[*SPADES_LOG, "scan", file]], 5)
    ratio("scan, one fan in 12 million pixels", whole.seconds, 1, 1)


def _read(pixels) -> list[Fan]:
    try:
        return read_fans(pixels)
    except UnreadablePhoto:
        return []


def real_photos(folder: Path) -> None:
    shown = sure = sure_and_wrong = 0
    for labels, kind, name_of in (("deals.json", "cards", str), ("loose.json", "ranks", lambda card: card[0])):
        there = right = extra = 0
        for file, entries in json.loads((folder / labels).read_bytes()).items():
            names = [name for name, *_ in entries]
            truth = Counter(set(names) if kind == "cards" else names)
            seen = [card for fan in _read(pixels_of((folder / file).read_bytes())) for card in fan if card.card]
            named, named_surely = (
                Counter(name_of(each.card) for each in seen),
                Counter(name_of(each.card) for each in seen if each.sure),
            )
            there, right, extra = (
                there + truth.total(),
                right + (named & truth).total(),
                extra + (named - truth).total(),
            )
            sure, sure_and_wrong = sure + named_surely.total(), sure_and_wrong + (named_surely - truth).total()
        shown += there
        fact(
            f"real photographs: {kind} named rightly",
            f"{right} of {there} ({right / there:.1%}), and {extra} not there",
        )
    fact("  marked sure", f"{sure} of {shown} ({sure / shown:.1%}), of which {sure_and_wrong} wrong or not there")


def drawn_fans(seeds: range) -> None:
    fonts, right, sure, sure_and_wrong, seconds = font_files(UNSEEN_FONTS), 0, 0, 0, []
    for seed in seeds:
        hand, file = Random(seed).sample(STANDARD_CARDS, 13), io.BytesIO()
        photo = photo_of([hand], seed, fonts)
        photo.save(file, "JPEG", quality=90)
        start = time.process_time()
        fans = _read(pixels_of(file.getvalue()))
        seconds.append(time.process_time() - start)
        right += [[card.card for card in fan] for fan in fans] == [hand]
        marked = [card.card for fan in fans for card in fan if card.sure]
        sure, sure_and_wrong = sure + len(marked), sure_and_wrong + len(set(marked) - set(hand))
    fact("drawn fans of 13, all right and in order", f"{right} of {len(seeds)}, with {len(fonts)} unseen fonts")
    fact("  marked sure", f"{sure / 13 / len(seeds):.1%}, of which {sure_and_wrong} not there")
    fact("  reading one, once loaded", f"median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
