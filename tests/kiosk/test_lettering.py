import random

import pytest

from kiosk import fonts
from kiosk.screen import lettering

POOLS = ["ab cd", "a王मشאก한Ω", "a\u0301\u0302\u200d", [chr(c) for c in range(0x10000, 0x10400)]]


@pytest.mark.parametrize("pool", POOLS, ids=["latin", "scripts", "marks", "rare"])
def test_the_longest_text_is_wrapped_whole_with_work_in_proportion(pool, monkeypatch):
    text = "".join(random.Random(1).choices(pool, k=1600))
    measured, runs = [], fonts.runs
    monkeypatch.setattr(fonts, "runs", lambda t, **k: measured.append(len(t)) or runs(t, **k))

    lines = lettering.wrap(text, 17, False, 480)

    assert sum(measured) < 20 * len(text) and fonts._installed.cache_info().misses <= 2
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(lettering.width_of(line, 17, False) <= 480 for line in lines)


@pytest.mark.parametrize("after", [" (2) · 45 min", ", (312) 555-0108", ", 020 7946 0958"])
def test_a_number_after_an_arabic_name_is_not_drawn_backwards(after):
    kept_apart = fonts.draw_line(f"Call محمد{lettering.LEFT_TO_RIGHT_MARK}{after}", 17, False)
    assert lettering.draw(f"Call محمد{after}", 17, False) == kept_apart
