"""All of a drawn photograph but its cards: the table, fingers, the light and the lens."""

import io
import math
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.generators.photos.ranks import text_mask

_WORDS = ("A4 Score", "US THEM", "10 28 75", "Bid 6", "NIL 100", "Q3 K9", "J.A.", "Total 942", "$ 5.99", "menu")


def colour(rng, low=0, high=255):
    grey, tint = rng.uniform(low, high), rng.choice((8, 30, 90))
    return tuple(min(255, max(0, round(grey + rng.uniform(-tint, tint)))) for _ in range(3))


def _noise(rng, size, across, down):
    """Smooth noise from -1 to 1, with so many waves each way."""
    cells = np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (max(2, round(down)), max(2, round(across))))
    return np.asarray(Image.fromarray(cells.astype(np.float32)).resize(size, Image.Resampling.BILINEAR))


def table(rng: Random, size, fonts):
    """Felt, wood, cork or cloth, and things that lie on it."""
    grain = rng.choice((1, 1, 12, 1 / 12))
    texture = sum(
        _noise(rng, size, min(size[0], size[0] / wave * grain**0.5), min(size[1], size[1] / wave / grain**0.5))
        * rng.uniform(0, strength)
        for wave, strength in ((rng.uniform(1.5, 4), 55), (rng.uniform(5, 16), 40), (60, 25))
    )
    pixels = np.float32(colour(rng, 15, 235)) + texture[..., None] * rng.uniform(0.1, 1.2)
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    pen, longest = ImageDraw.Draw(picture), max(size)
    if rng.random() < 0.15:
        step, ink, slant = rng.randint(12, 70), colour(rng), rng.uniform(-1, 1) * longest
        for place in range(-longest, 2 * longest, step):
            pen.line((place, 0, place + slant, longest), ink, step // 4)
            pen.line((0, place, longest, place - slant), ink, step // 8)
    for _ in range(rng.choice((0, 0, 2, 5, 12))):
        x, y, reach, kind = rng.uniform(0, size[0]), rng.uniform(0, size[1]), rng.uniform(4, longest / 3), rng.random()
        points = [(x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)) for _ in range(4)]
        if kind < 0.3:
            pen.polygon(points, colour(rng))
        elif kind < 0.45:
            pen.circle((x, y), reach / 3, colour(rng), colour(rng), 3)
        elif kind < 0.6:
            pen.line(points, colour(rng), rng.randint(1, 8))
        else:
            _write(rng, picture, round(x), round(y), fonts)
    return picture


def _write(rng, picture, x, y, fonts):
    font, height = rng.choice(fonts or [None]), rng.randint(7, 34)
    note = Image.new("RGBA", (6 * height, 4 * height), (*colour(rng, 170), rng.choice((0, 255, 255))))
    ink = rng.choice(((15, 15, 15), (190, 25, 30), colour(rng, 0, 120)))
    for line in range(rng.randint(1, 3)):
        words = text_mask(font, rng.choice(_WORDS))
        mask = words.resize((words.width * height // words.height, height))
        note.paste((*ink, 255), (height // 3, round(height * (0.3 + 1.2 * line))), mask)
    note = note.rotate(rng.uniform(0, 360), Image.Resampling.BILINEAR, expand=True)
    picture.paste(note, (x - note.width // 2, y - note.height // 2), note)


def draw_finger(rng, picture, covered, tip, direction, width):
    """It reaches in to `tip`. `covered` is a pen on the map of what lies on top."""
    tone = rng.uniform(0.35, 1)
    skin = tuple(round(tone * each) for each in (240, rng.uniform(165, 200), rng.uniform(135, 175)))
    end = (tip[0] + 20 * width * math.cos(direction), tip[1] + 20 * width * math.sin(direction))
    pen = ImageDraw.Draw(picture)
    for on, ink, part in ((covered, 0, 1), (pen, tuple(round(0.8 * each) for each in skin), 1), (pen, skin, 0.8)):
        on.line((tip, end), ink, round(width * part))
        on.circle(tip, width * part / 2, ink)
    pen.circle(tip, width / 3.5, tuple(min(255, each + 25) for each in skin))


def photographed(rng: Random, picture, corner_size, harshness=1.0):
    """Add shadows, glare, a cast of colour, blur, noise and JPEG."""
    size = picture.size
    light = rng.uniform(1 - 0.55 * harshness, 1.08) + _noise(rng, size, 3, 3) * rng.uniform(0, 0.2 * harshness)
    if rng.random() < 0.35:
        shadow = (_noise(rng, size, 3, 3) * rng.uniform(3, 30)).clip(0, 1)
        light = light * (1 - shadow * rng.uniform(0.1, 0.55) * harshness)
    warmth = rng.gauss(0.02, 0.08) * harshness
    pixels = (
        np.asarray(picture, np.float32)
        * light[..., None]
        * np.float32([1 + warmth, 1 + rng.gauss(0, 0.02), 1 - 1.3 * warmth])
    )
    if rng.random() < 0.35:
        glare = (_noise(rng, size, 5, 5) - rng.uniform(0, 0.4)).clip(0, 1) * rng.uniform(0.3, 1) * harshness
        sparkle = 1 + 0.4 * _noise(rng, size, size[0] / 1.5, size[1] / 1.5)
        pixels += (255 - pixels) * (glare * sparkle).clip(0, 0.85)[..., None]
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    blur = corner_size * harshness * (rng.uniform(0.025, 0.06) if rng.random() < 0.1 else rng.uniform(0, 0.022))
    # A shaken camera blurs more one way than the other.
    picture = picture.filter(ImageFilter.GaussianBlur((blur * rng.uniform(0.5, 1.3), blur * rng.uniform(0.5, 1.3))))
    if rng.random() < 0.3:
        picture = picture.filter(ImageFilter.UnsharpMask(1.5, rng.randint(40, 160), 0))
    grain = _noise(rng, size, *size)[..., None] * rng.uniform(0, 11) * harshness
    file = io.BytesIO()
    noisy = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))
    noisy.save(file, "JPEG", quality=rng.randint(round(90 - 50 * harshness), 95))
    return Image.open(file).convert("RGB")
