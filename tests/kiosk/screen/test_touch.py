"""The real Kivy screen under a finger, on boards built by hand."""

import pytest

from broker.messages.vocabulary import Step
from tests.kiosk.boards import advice, alarm, board, party, saturday
from tests.kiosk.tour import show
from tests.support.system import until

ABARA, CHEN, ORTEGA = (party(name) for name in ("Abara", "Chen", "Ortega"))


@pytest.fixture(autouse=True)
def at_the_list(kiosk, hub):
    show(kiosk, hub, board(ABARA, CHEN, ORTEGA))
    kiosk.do("go_home")
    hub.commands.clear()


def everything_sent(kiosk, hub):
    """Commands go in order, so once a later one has arrived, no earlier one is on its way."""
    kiosk.tap("Print the list")
    until(lambda: hub.commands and hub.commands[-1].type == "print.list")
    return [(command.type, command.party) for command in hub.commands[:-1]]


def test_a_row_never_moves_under_a_finger(kiosk, hub):
    ready = kiosk.find("Ready", beside="Chen")
    kiosk.do("press", *ready["centre"])
    hub.publish(board(CHEN, ORTEGA))
    until(lambda: kiosk.do("news_is_waiting"))

    assert kiosk.find("Ready", beside="Chen")["centre"] == ready["centre"]

    kiosk.do("lift", *ready["centre"])
    kiosk.wait_until_gone("Abara")
    assert everything_sent(kiosk, hub) == [("party.ready", "Chen")]


def test_a_finger_that_lands_just_after_the_rows_moved_calls_nobody(kiosk, hub):
    aimed_at = kiosk.find("Ready", beside="Chen")["centre"]
    kiosk.do("stop_time")
    show(kiosk, hub, board(CHEN, ORTEGA))
    kiosk.do("tap_at", *aimed_at)
    kiosk.do("start_time")
    assert everything_sent(kiosk, hub) == []


def test_a_second_tap_on_requote_does_not_open_the_table_picker(kiosk, hub):
    slipping = board(CHEN)
    row = slipping.queue[0].model_copy(update={"steps": (Step.READY, Step.TELL)})
    show(kiosk, hub, slipping.model_copy(update={"queue": (row,)}))
    aimed_at = kiosk.find("Requote")["centre"]
    kiosk.do("stop_time")
    show(kiosk, hub, board(CHEN))
    kiosk.do("tap_at", *aimed_at)
    kiosk.do("start_time")
    assert kiosk.do("pages") == ["QueuePage"]


def test_a_second_tap_does_not_dismiss_what_the_first_one_brought_up(kiosk, hub):
    show(kiosk, hub, board(CHEN))
    aimed_at = kiosk.find("Ready")["centre"]
    kiosk.do("stop_time")
    kiosk.do("tap_at", *aimed_at)
    (close,) = until(lambda: [each for each in kiosk.targets() if each["label"] == "OK"])
    kiosk.do("tap_at", *close["centre"])
    kiosk.do("start_time")
    assert "OK" in [target["label"] for target in kiosk.targets()]


def test_a_half_typed_form_survives_a_board_update(kiosk, hub):
    kiosk.tap("Add")
    kiosk.tap("3")
    kiosk.type("Oka312555")
    show(kiosk, hub, saturday())
    kiosk.type("for0142")
    kiosk.tap("Add to list")
    join = until(lambda: [each for each in hub.commands if each.type == "party.join"])[0]
    assert (join.name, join.size, join.mobile) == ("Okafor", 3, "+13125550142")


def test_dragging_from_a_button_scrolls_and_presses_nothing(kiosk, hub):
    show(kiosk, hub, board(*(party(f"Guest {n}.") for n in range(40))))
    x, y = kiosk.find("Ready", beside="Guest 4.")["centre"]
    kiosk.drag((x, y), (x, y - 300))
    assert kiosk.shows("Guest 9.")
    assert not kiosk.shows("Guest 0.")
    assert everything_sent(kiosk, hub) == []


def test_a_scrolled_list_keeps_its_place_when_a_party_above_is_seated(kiosk, hub):
    parties = [party(f"Guest {n}.") for n in range(40)]
    show(kiosk, hub, board(*parties))
    kiosk.drag((300, 400), (300, 100))
    before = kiosk.find("Guest 8.")["centre"]
    show(kiosk, hub, board(*parties[2:]))
    assert kiosk.find("Guest 8.")["centre"] == before


def test_advice_is_taken_from_the_strip_with_one_tap(kiosk, hub):
    show(kiosk, hub, board(ABARA, ORTEGA, advice=(advice("Ortega", "12"),)))
    kiosk.tap("Seat", beside="Table 12 for Ortega")
    (seat,) = until(lambda: hub.commands)
    assert (seat.party, seat.tables, seat.revision) == ("Ortega", ("12",), ORTEGA.revision)


def test_the_alarm_sounds_and_nothing_can_be_tapped_through_it(kiosk, hub, speaker):
    ready = kiosk.find("Ready", beside="Abara")["centre"]
    show(kiosk, hub, board(ABARA, alerts=(alarm(),)))
    until(lambda: speaker.exists() and any(speaker.read_bytes()), "a sound")
    kiosk.find("Robin")
    kiosk.do("tap_at", *ready)
    kiosk.tap("Ana")
    (told,) = until(lambda: hub.commands)
    assert (told.type, told.ticket, told.person) == ("ticket.told", "t1", "Ana")


def test_a_host_who_is_still_typing_cannot_settle_the_alarm_by_accident(kiosk, hub):
    kiosk.tap("Add")
    kiosk.do("stop_time")
    show(kiosk, hub, board(alerts=(alarm(),)))
    kiosk.do("let_time_pass", 1)
    name = next(target for target in kiosk.targets() if target["label"] == "Robin")
    kiosk.do("tap_at", *name["centre"])
    kiosk.do("start_time")
    show(kiosk, hub, board())
    kiosk.tap("Cancel")
    assert everything_sent(kiosk, hub) == []


def test_something_left_lying_on_the_screen_cannot_hold_back_the_alarm(kiosk, hub):
    ready = kiosk.find("Ready", beside="Abara")["centre"]
    kiosk.do("press", *ready)
    kiosk.do("let_time_pass", 11)
    show(kiosk, hub, board(ABARA, alerts=(alarm(),)))
    assert kiosk.shows("PEANUTS")
    kiosk.do("lift", *ready)
    show(kiosk, hub, board(ABARA))
    assert everything_sent(kiosk, hub) == []


@pytest.mark.parametrize(
    "name",
    ["[b]Bobby[/b] &bl;", "[color=#f00", "王小明", "محمد", "\u200b", "👍🏽", "W" * 80, "\u202eabc"],
)
def test_any_name_is_drawn_as_it_was_written(kiosk, hub, name):
    show(kiosk, hub, board(party(name, accessibility=name * 6, mobile="+442079460000")))
    assert name in kiosk.labels()
    kiosk.tap(name)
    assert kiosk.shows("+44 20 7946 0000")
    assert not kiosk.shows("Something went wrong")


def test_the_screen_is_laid_out_afresh_when_the_window_changes_size(kiosk):
    before = kiosk.find("Ready")["size"]
    kiosk.do("resize", 1200, 720)
    after = kiosk.find("Ready")["size"]
    kiosk.do("resize", 800, 480)
    assert after == pytest.approx([1.5 * length for length in before], abs=1)


def test_a_real_keyboard_types_into_a_form_too(kiosk):
    kiosk.tap("Add")
    kiosk.do("keyboard", "Zoë312")
    assert {"Zoë", "312"} <= set(kiosk.labels())
