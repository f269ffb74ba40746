import pytest

from appliance.rulebook import Rulebook
from appliance.shift.model import DeadlineKind
from broker.accounts import objection
from broker.messages.parsing import COMMANDS
from broker.messages.reservations import ReservationsSync
from broker.messages.shift import ClockTick
from broker.messages.traits import Export
from tests.support.evening import Refusal


def test_only_the_clocks_commands_have_no_sender():
    unsent = {name for name, command in COMMANDS.items() if not command.traits.senders}

    assert unsent == {"clock.tick", "clock.jump", "hub.restart"}


def test_whatever_staff_do_to_the_room_is_in_a_nights_export():
    about_the_room = ("party.", "table.", "section.", "shift.", "reservation", "standby.")
    left_out = [
        name
        for name, command in COMMANDS.items()
        if name.startswith(about_the_room) and command.traits.export is Export.NEVER
    ]

    assert not left_out


def test_no_feed_can_touch_a_booking_that_was_typed_here(evening):
    evening.do("reservation.put", reservation="ours", name="Chen", size=2, starts=evening.now)
    theirs = {"reservation": "ours", "name": "Other", "size": 9, "starts": evening.now}

    assert objection("cloudlink", ReservationsSync(source="upload", bookings=()))
    with pytest.raises(Refusal, match="made here"):
        evening.do("reservations.sync", source="stand", bookings=[])
    evening.do("reservations.sync", source="feed", bookings=[], cancelled=["ours"])
    evening.do("reservations.sync", source="feed", bookings=[theirs])

    booking = evening.house.reservations["ours"]
    assert (booking.name, booking.standing) == ("Chen", "booked")


@pytest.mark.parametrize(
    ("way", "subject"),
    [("on", ClockTick), ("when_due", DeadlineKind.NUDGE), ("when_unheard", DeadlineKind.NUDGE)],
)
def test_a_second_rule_for_one_thing_is_an_error(way, subject):
    register = getattr(Rulebook(), way)
    register(subject)(print)

    with pytest.raises(ValueError, match="Two rules"):
        register(subject)(repr)
