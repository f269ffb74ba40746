"""Who is offered a slot, and when."""

from datetime import timedelta

import pytest

from broker.segments import count_segments
from tests.appliance.standby.standby_story import Standby, january
from tests.support.evening import Refusal

SEVEN = list("abcdefg")


@pytest.fixture
def standby():
    return Standby()


def order_of_offers(standby):
    standby.open()
    standby.wait(minutes=110)
    return [event.request for event in standby.happened("standby.moved", stage="space_offered")]


def test_a_cancellation_is_resold_held_and_matched_to_its_booking(standby):
    standby.ask("ada")
    standby.book("gone", tables=["21"])
    standby.do("reservation.cancel", reservation="gone")
    standby.text("ada", "YES")

    assert standby.stages("ada") == ["date_requested", "on_standby", "space_offered", "converted"]
    assert standby.kinds_sent("ada") == ["standby_confirmation", "offer", "offer_won"]
    assert "Sat Jan 9 at 7:00 pm" in standby.texts("ada", "offer")[0].body
    assert "Enter the booking for Ada (2)" in standby.alerts("enter_booking")[0].message
    assert standby.board().standby.slots[0].winner.name == "Ada"

    booking = {"reservation": "x", "name": "Ada Byron", "size": 2, "starts": january("09T19:00")}
    standby.do("reservations.sync", source="feed", bookings=[booking])

    (held,) = (each for each in standby.house.reservations if each.standing == "booked")
    assert (held.id, held.tables) == ("x", ("21",))
    assert standby.board().standby.slots == () and standby.alerts() == []


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("policy", ["batch", "sequential"])
def test_an_offer_is_one_segment(language, policy):
    standby = Standby(f'policy = "{policy}"')
    standby.ask("ada", language=language)
    standby.open()
    assert count_segments(standby.texts("ada", "offer")[0].body) == 1


def test_only_those_whom_it_suits_are_candidates(standby):
    standby.ask("sunday", date="2027-01-10")
    standby.ask("later", earliest="19:15")
    standby.ask("five", size=5)
    standby.ask("stopped", "landline", "booked", "canceller", "fine")
    standby.text("stopped", "STOP")
    standby.do("text.failed", to=standby.mobile("landline"), code=30006)
    standby.book("early", at="09T17:00", mobile=standby.mobile("booked"))
    standby.book("theirs", mobile=standby.mobile("canceller"))

    standby.do("reservation.cancel", reservation="theirs")
    standby.wait(minutes=90)

    assert [e.request for e in standby.happened("standby.moved", stage="space_offered")] == ["fine"]


def test_a_party_must_have_the_table_for_a_whole_turn(standby):
    standby.ask("four", size=4)
    standby.ask("two", size=2)
    standby.book("next", at="09T20:30", tables=["21"])
    standby.open(tables=["21"])
    assert standby.holding_offers() == ["two"]


@pytest.mark.parametrize(
    ("settings", "order"),
    [
        ("", ["pinned", "first", "vip", "plain", "flexible"]),
        ('ranking = ["regular", "waited"]', ["vip", "first", "plain", "pinned", "flexible"]),
    ],
)
def test_the_ranking_is_the_managers_and_exact_dates_come_first(settings, order):
    standby = Standby(settings)
    standby.ask("flexible", date="2027-01-10", flexible_days=1)
    standby.ask("first")
    standby.wait(minutes=1)
    standby.ask("plain", "vip", "pinned")
    standby.do("guest.edit", mobile=standby.mobile("vip"), vip=True)
    standby.do("standby.pin", request="pinned")
    assert order_of_offers(standby) == order


def test_having_accepted_before_breaks_a_tie(standby):
    standby.ask("before", date="2027-01-10")
    standby.open("sunday", at="10T19:00")
    standby.text("before", "yes")
    standby.events.clear()
    standby.ask("new")
    standby.ask("again", mobile=standby.mobile("before"))
    assert order_of_offers(standby) == ["again", "new"]


def test_a_batch_is_five_for_twenty_minutes_and_then_the_next_five():
    standby = Standby('policy = "batch"')
    standby.ask(*SEVEN)
    standby.open()
    standby.text("a", "no")
    standby.wait(minutes=19)
    assert standby.holding_offers() == list("bcde")
    standby.wait(minutes=1)
    assert standby.holding_offers() == list("fg")

    standby.text("g", "yes")

    assert [name for name in SEVEN if "offer_gone" in standby.heard(name)] == list("bcdef")
    assert {standby.stages(name)[-1] for name in "abcdef"} == {"on_standby"}


def test_in_sequence_each_has_ten_minutes_a_no_moves_on_and_nobody_else_hears(standby):
    standby.ask(*"abcd")
    standby.open()
    standby.wait(minutes=10)
    standby.text("b", "no thanks")
    standby.text("c", "yes")
    assert [standby.heard(name) for name in "abcd"] == [
        ["offer"],
        ["offer", "reply"],
        ["offer", "offer_won"],
        [],
    ]


def test_auto_turns_to_batches_four_hours_before_the_slot(standby):
    standby.ask(*SEVEN)
    standby.wait_until("09T14:50")
    standby.open()
    assert standby.holding_offers() == ["a"]
    standby.wait(minutes=10)
    assert standby.holding_offers() == list("bcdef")


def test_a_guest_holds_one_offer_at_a_time(standby):
    standby.ask("ada")
    standby.open("one"), standby.open("two", at="09T20:00")
    assert standby.heard("ada") == ["offer"]
    standby.text("ada", "no")
    assert "8:00 pm" in standby.texts("ada", "offer")[1].body


def test_a_slot_that_nobody_fits_goes_to_the_next_guest_who_asks(standby):
    standby.open()
    standby.wait(minutes=3)
    standby.ask("ada")
    assert standby.kinds_sent("ada") == ["standby_confirmation", "offer"]


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ("cutoff_minutes = 1441", "Too near to offer"),
        ('never_fill_tables = ["21"]', "A never-fill table"),
        ('never_fill = [{days=["sat"], earliest="19:00", latest="20:00"}]', "A never-fill time"),
        ("[[special_date]]\ndate = 2027-01-09\nclosed = true", "The restaurant is closed then"),
    ],
)
def test_some_slots_are_never_offered(settings, status):
    standby = Standby(settings)
    standby.ask("ada", flexible_days=1)
    standby.book("gone", tables=["21"])
    standby.do("reservation.cancel", reservation="gone")
    standby.open(tables=["21"])
    assert [slot.status for slot in standby.board().standby.slots] == [status]
    assert standby.heard("ada") == []


@pytest.mark.parametrize("opened", ["08T21:00", "09T02:00", "09T08:59"])
def test_in_quiet_hours_an_offer_waits_for_nine(standby, opened):
    standby.ask("ada")
    standby.wait_until(opened)
    standby.open()
    standby.wait_until("09T09:05")
    assert [text.at for text in standby.texts("ada", "offer")] == [january("09T09:00")]


@pytest.mark.parametrize(("at", "offered"), [("08T19:29", []), ("08T19:30", ["ada"])])
def test_the_cut_off_begins_inside_thirty_minutes(standby, at, offered):
    standby.ask("ada", date="2027-01-08")
    standby.open(at=at)
    assert standby.holding_offers() == offered


def test_a_slot_for_the_same_evening_is_offered_in_quiet_hours(standby):
    standby.ask("ada", date="2027-01-08", latest="22:00")
    standby.wait_until("08T21:10")
    standby.open(at="08T21:50")
    assert standby.holding_offers() == ["ada"]


def test_an_offers_clock_starts_when_its_text_has_gone(standby):
    standby.ask("ada", "bo")
    standby.link_down()
    standby.open()
    standby.wait(minutes=45)
    standby.link_up()
    (offer,) = standby.board().standby.slots[0].offers
    assert (offer.request, offer.expires_at) == ("ada", standby.now + timedelta(minutes=10))


@pytest.mark.parametrize("back_at", ["08T20:01", "08T20:45"])
def test_an_outage_lets_no_offer_out_inside_the_cut_off_or_after_the_slot(standby, back_at):
    standby.ask("ada", date="2027-01-08")
    standby.link_down()
    standby.open(at="08T20:30")
    standby.wait_until(back_at)
    standby.link_up()
    assert standby.heard("ada") == [] and standby.stages("ada")[-1] == "on_standby"


def test_an_offer_held_up_into_the_night_goes_in_the_morning_to_the_same_guest(standby):
    standby.ask("ada", "bo")
    standby.link_down()
    standby.open()
    standby.wait_until("09T01:00")
    standby.link_up()
    assert standby.heard("ada") == []
    standby.wait_until("09T09:00")
    assert standby.holding_offers() == ["ada"]


def test_an_offer_that_fails_or_is_opted_out_of_moves_on_at_once(standby):
    standby.ask(*"abc")
    standby.open()
    standby.do("text.failed", to=standby.mobile("a"), code=30003)
    standby.text("b", "STOP")
    assert standby.holding_offers() == ["c"]
    assert [request.note for request in standby.board().standby.requests] == [
        "The last text failed",
        "Opted out of texts",
        "",
    ]


def test_a_withdrawal_is_told_and_can_be_undone(standby):
    standby.ask("ada")
    standby.open()
    standby.do("standby.withdraw", slot="slot")
    assert standby.board().standby.slots == ()
    standby.undo()
    assert standby.heard("ada") == ["offer", "offer_gone", "offer"]


def test_a_guest_taken_off_by_mistake_is_offered_the_table_again(standby):
    standby.ask("ada")
    standby.open()
    standby.do("standby.remove", request="ada")
    standby.undo()
    assert standby.heard("ada") == ["offer", "offer_gone", "offer"]
    standby.text("ada", "yes")
    assert standby.winners() == ["ada"]


def test_undoing_a_change_that_drew_an_offer_leaves_only_the_request_as_it_was(standby):
    standby.ask("ada", latest="18:30")
    standby.open()
    standby.ask("ada again", mobile=standby.mobile("ada"))
    assert standby.holding_offers() == ["ada again"]
    standby.undo()
    assert [request.id for request in standby.board().standby.requests] == ["ada"]
    assert standby.heard("ada") == ["offer", "offer_gone"]


def test_a_change_that_has_won_a_table_cannot_be_undone(standby):
    standby.ask("ada", latest="18:30")
    standby.open()
    standby.ask("ada again", mobile=standby.mobile("ada"))
    standby.text("ada", "yes")
    with pytest.raises(Refusal, match="has won a table since"):
        standby.undo()


def test_a_confirmation_that_a_removal_stopped_goes_after_its_undo(standby):
    standby.link_down()
    standby.ask("ada")
    standby.do("standby.remove", request="ada")
    standby.undo()
    standby.link_up()
    assert standby.kinds_sent("ada") == ["standby_confirmation"]


def test_the_host_is_asked_before_a_change_ends_an_offer_and_a_stranger_cannot_end_it(standby):
    standby.ask("ada")
    standby.open()
    theirs = {"mobile": standby.mobile("ada"), "size": 3}
    with pytest.raises(Refusal, match="holds an offer"):
        standby.ask("typed", sure=False, **theirs)
    standby.ask("stranger", source="web", **theirs)
    assert standby.holding_offers() == ["ada"]


def test_a_table_that_the_restaurant_sells_itself_is_withdrawn(standby):
    standby.ask("ada")
    standby.open(tables=["21"])
    standby.book("theirs", at="09T19:15", tables=["21"])
    assert standby.heard("ada") == ["offer", "offer_gone"]


def test_a_cancellation_undone_after_the_table_was_resold_warns_the_host(standby):
    standby.ask("ada")
    standby.book("gone")
    standby.do("reservation.cancel", reservation="gone")
    standby.text("ada", "yes")
    standby.undo()
    assert "Ada (2)" in standby.alerts("double_booked")[0].message


@pytest.mark.parametrize(("flexible_days", "expires"), [(0, "11T09:00"), (3, "13T09:00")])
def test_a_request_expires_with_one_message_and_leaves_nothing(standby, flexible_days, expires):
    standby.ask("ada", flexible_days=flexible_days)
    standby.wait(days=9)
    assert [text.at for text in standby.texts("ada", "standby_expired")] == [january(expires)]
    assert standby.stages("ada")[-1] == "expired" and len(standby.house.requests) == 0


def test_asking_again_changes_the_request_and_keeps_its_place(standby):
    standby.ask("ada")
    standby.wait(minutes=1)
    standby.ask("bo")
    standby.ask("ada again", mobile=standby.mobile("ada"), size=3)
    assert [(r.id, r.size) for r in standby.board().standby.requests] == [
        ("ada again", 3),
        ("bo", 2),
    ]


@pytest.mark.parametrize("command", ["standby.remove", "standby.pin"])
def test_a_change_to_a_request_can_be_undone(standby, command):
    standby.ask("ada", "bo")
    before = standby.board().standby
    standby.do(command, request="bo")
    assert standby.board().standby != before
    standby.undo()
    assert standby.board().standby == before


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"date": "2027-01-07"}, "has passed"),
        ({"date": "2027-01-11"}, "closed that day"),
        ({"latest": "17:00"}, "before the earliest"),
        ({"mobile": "555"}, "too few digits"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_with_the_cause(standby, fields, cause):
    with pytest.raises(Refusal, match=cause):
        standby.ask("ada", **fields)
