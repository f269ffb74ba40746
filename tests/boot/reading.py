"""Finding a label in a picture of the screen, by drawing it in the kiosk's font and comparing."""

from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONTS = Path(find_spec("kivy").origin).parent / "data/fonts"
LIKENESS = 0.96
USUAL_SIZES_DP = (11, 32)


def places_of(label, picture, sizes_dp=USUAL_SIZES_DP):
    """The centre of each place where the label stands alone, in any colour, from the top down."""
    screen = np.asarray(picture.convert("L"), float)
    spectrum = np.fft.rfft2(screen)
    totals = [np.pad(each, (1, 0)).cumsum(0).cumsum(1) for each in (screen, screen**2)]
    sizes = range(*(size * picture.width // 800 for size in sizes_dp))
    found = []
    for size, weight in product(sizes, ("Regular", "Bold")):
        ink = _drawn(label, ImageFont.truetype(FONTS / f"Roboto-{weight}.ttf", size))
        high, wide = ink.shape
        if wide > picture.width:
            continue
        ink -= ink.mean()
        sums, squares = (
            each[high:, wide:] - each[:-high, wide:] - each[high:, :-wide] + each[:-high, :-wide]
            for each in totals
        )
        overlap = np.fft.irfft2(spectrum * np.fft.rfft2(ink, screen.shape).conj(), screen.shape)
        contrast = np.sqrt(np.maximum(squares - sums**2 / ink.size, ink.size) * (ink**2).sum())
        likeness = abs(overlap[: len(sums), : sums.shape[1]]) / contrast
        for y, x in np.argwhere(likeness > LIKENESS):
            found.append((likeness[y, x], int(y + high // 2), int(x + wide // 2)))
    # Part of an "h" is rather like an "n", but less so than the "n" on the next key.
    best = max(found, default=[0])[0]
    return [(x, y) for y, x in sorted(each[1:] for each in found if each[0] > best - 0.015)]


def without_caret(picture):
    """The caret is blue, and stands where a label has room."""
    pixels = np.array(picture, int)
    pixels[pixels[..., 2] - pixels[..., 0] > 20] = 12
    return Image.fromarray(pixels.astype(np.uint8))


def _drawn(label, font):
    """With room at each side, so that "Seat" is not found in "Seated"."""
    left, top, right, bottom = font.getbbox(label)
    room = round(font.size * 0.3)
    ink = Image.new("L", (right - left + 2 * room, bottom - top + 2))
    ImageDraw.Draw(ink).text((room - left, 1 - top), label, 255, font)
    return np.array(ink, float)
