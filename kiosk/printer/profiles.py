"""What a model of printer can do, from python-escpos's profiles.

They are read as the JSON that they are. Importing the library's own reader brings in YAML,
barcodes and Pillow, and writes a temporary folder, which a full disk refuses.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources

from broker.settings.printer import Profile

DOTS_ACROSS = {58: 384, 80: 512}  # 80 mm printers have 512 or 576: the smaller fits both.
NARROW_IMPACT_DOTS = 300
# An impact head prints four or five rows a second, and crosses twice for tall type.
IMPACT_ROW_SECONDS = 0.6


@dataclass(frozen=True)
class Abilities:
    impact: bool
    """Pins and a ribbon: no type above double size, no white on black, and images by columns."""
    has_red: bool
    cuts: bool
    dots_across: int
    """An impact printer counts half dots, so a character is as many wide on both kinds."""

    @property
    def row_seconds(self) -> float:
        return IMPACT_ROW_SECONDS if self.impact else 0.0


@cache
def abilities(profile: Profile, paper_mm: int) -> Abilities:
    capabilities = json.loads((resources.files("escpos") / "capabilities.json").read_bytes())
    model = capabilities["profiles"][profile]
    impact = not model["features"]["bitImageRaster"]
    # The profiles' column counts are a thermal printer's: 42 for the TM-U220, which fits 33.
    if impact:
        dots = NARROW_IMPACT_DOTS if paper_mm == 58 else model["media"]["width"]["pixels"]
    else:
        dots = DOTS_ACROSS[paper_mm]
    return Abilities(impact, len(model["colors"]) > 1, model["features"]["paperPartCut"], dots)
