import pytest

from kiosk import fonts
from kiosk.fonts import draw_line, font_for, line_width, runs
from tests.support.system import require


@pytest.fixture(autouse=True)
def noto():
    require(font_for("王") and font_for("म"), "fonts-noto-core and fonts-noto-cjk")


def test_each_script_in_a_name_gets_a_font_that_has_its_letters():
    pieces = runs("Ann 王小明 मूंगफली")

    assert [piece.text.strip() for piece in pieces] == ["Ann", "王小明", "मूंगफली"]
    assert all(piece.font.has(letter) for piece in pieces for letter in piece.text)


def test_different_letters_are_not_drawn_as_the_same_empty_box():
    assert draw_line("王", 24).tobytes() != draw_line("李", 24).tobytes()


def test_lines_of_one_size_share_a_height_and_are_as_wide_as_measured():
    latin, chinese = draw_line("Ann", 24), draw_line("王小明", 24)

    assert latin.height == chinese.height
    assert chinese.width == pytest.approx(line_width("王小明", 24), abs=1)


def test_an_emoji_that_no_font_has_leaves_the_rest_of_the_name_readable():
    assert draw_line("Ann 👍🏽", 24).width > line_width("Ann ", 24)


def test_a_failed_lookup_is_tried_again_later_and_not_for_every_letter(monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "_lookup_failed_at", fonts._lookup_failed_at)
    fonts._installed.cache_clear()
    fonts._best_font.cache_clear()
    with monkeypatch.context() as without_fontconfig:
        without_fontconfig.setenv("PATH", str(tmp_path))
        assert font_for("王") is None
    assert font_for("李") is None

    fonts._lookup_failed_at -= fonts.LOOK_AGAIN_SECONDS

    assert font_for("王").has("王")
