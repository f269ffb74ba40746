import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kiosk import fonts
from kiosk.printer.paper import UNPRINTABLE_WARNING, Line, encode
from provisioning.demo.printer.impact import ImpactPrinter
from provisioning.demo.printer.machine import ReceiptPrinter
from tests.support.system import require


def printed(text, paper_mm=80, size=2):
    printer = ReceiptPrinter()
    printer.write(encode([Line(text, size)], paper_mm))
    assert printer.not_understood == []
    [slip] = printer.slips
    return slip


@pytest.mark.parametrize(("paper_mm", "across"), [(58, 16), (80, 21)])
def test_large_type_wraps_between_words_to_fit_the_paper(paper_mm, across):
    note = "Severe peanut and shellfish allergy, carries an EpiPen"

    rows = [row.text for row in printed(note, paper_mm).rows]

    assert " ".join(rows) == note
    assert across - 4 < max(map(len, rows)) <= across


def test_common_accents_and_a_phone_s_quotes_are_printed_as_type():
    assert printed("Jose\u0301 Muñoz can’t", size=1).text == "José Muñoz can't"


@pytest.mark.parametrize("note", ["对花生过敏" * 8, "حساسية من الفول السوداني", "Nguyễn", "แพ้ถั่ว"])
def test_other_scripts_are_drawn_to_fit_the_paper(note):
    require(fonts.font_for(note[-2]), "Noto fonts (apt install fonts-noto-core fonts-noto-cjk)")

    rows = printed(note, paper_mm=58).rows

    assert rows and all(0 < row.dots_across <= 384 and not row.text for row in rows)
    assert any(any(row.bitmap) for row in rows)


def test_an_impact_printer_draws_other_scripts_by_columns_in_red():
    require(fonts.font_for("花"), "Noto fonts (apt install fonts-noto-cjk)")
    printer = ImpactPrinter()

    printer.write(encode([Line("对花生过敏" * 3, 2, red=True)], 76, "TM-U220B"))

    assert printer.not_understood == []
    [slip] = printer.slips
    assert all(row.red and not row.text for row in slip.rows)
    assert 160 < max(row.dots_across for row in slip.rows) <= 200
    assert any(any(row.bitmap) for row in slip.rows)


def test_with_no_font_an_emoji_is_named_and_lost_letters_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(fonts, "font_for", lambda character, bold: None)

    assert printed("no 🥜 Nguyễn", size=1).text == "no [peanuts] Nguyen"
    assert printed("花生", size=1).text.replace("\n", " ") == f"?? {UNPRINTABLE_WARNING}"


@settings(max_examples=25)
@given(st.text(st.characters(max_codepoint=0x52F), max_size=60))
@example("nuts\x1dV\x00\x1bp\x00\x19\xfa\x10\x14\x02")
@example("\u0301\u200d\ufe0f")
def test_nothing_that_a_guest_writes_is_a_command_to_the_printer(note):
    assert printed(f"A {note} Z").rows
    assert not re.search(rb"\x10[\x04\x05\x14]", encode([Line(note, 1)], 80))


@pytest.mark.parametrize("profile", ["default", "TM-U220B"])
def test_an_image_never_spells_a_real_time_command(profile):
    require(fonts.font_for("漢"), "Noto fonts (apt install fonts-noto-cjk)")
    page = "".join(map(chr, range(0x4E00, 0x4F00))) + "∴∵∶∷⁖⁘⁙⁚⁛⁜" * 8

    assert not re.search(rb"\x10[\x04\x05\x14]", encode([Line(page)], 80, profile))
