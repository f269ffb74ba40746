import pytest

from tests.support.book import CLOSED_ON_FRIDAY, FRIDAY, TWO_AND_FOUR, Book, at
from tests.support.evening import Refusal, table

ONE = table("11", 4)
ANA, BEN, CY = "+13125550171", "+13125550172", "+13125550173"


def on_standby(book, mobile, size=2):
    window = {"date": FRIDAY, "earliest": "18:00", "latest": "20:00"}
    book.do("standby.request", request=mobile, name="Ben", size=size, mobile=mobile, **window)


def test_a_booking_is_confirmed_once_and_reminded_once():
    book = Book()
    book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("18:00"))

    assert book.kinds_sent(ANA) == ["booking_confirmation", "booking_reminder"]
    assert book.texts(ANA)[1].at == at("19:00", "2027-01-07")
    assert "https://book.example.com/b/" in book.texts(ANA)[0].body


def test_a_reminder_waits_for_the_morning():
    book = Book()
    book.make(2, "21:30", mobile=ANA)
    book.wait_until(at("18:00"))

    assert [text.at for text in book.texts(ANA, "booking_reminder")] == [at("09:00")]


def test_the_guest_hears_of_whatever_staff_change_or_undo():
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA, id="made")
    book.do("booking.change", reservation=chen.id, tables=["11"], id="pinned")
    book.do("booking.change", reservation=chen.id, starts=at("20:00"), id="moved")
    for action in ("moved", "pinned", "made"):
        book.do("undo", action=action)

    said = [text.body.split(". ")[0].removeprefix("Juniper: ") for text in book.texts(ANA)]
    assert said == [
        "you're booked for 2 on Fri Jan 8 at 7:00 pm",
        "your booking is now for 2 on Fri Jan 8 at 8:00 pm",
        "your booking is now for 2 on Fri Jan 8 at 7:00 pm",
        "your booking for 2 on Fri Jan 8 at 7:00 pm is cancelled.",
    ]


def test_the_host_is_asked_to_call_when_a_confirmation_fails():
    book = Book()
    book.make(2, "19:00", mobile=ANA)
    book.do("text.failed", to=ANA, code=30006)

    assert "(312) 555-0171" in book.alerts("booking_untold")[0].message


def test_a_web_booking_keeps_its_table_only_until_the_hold_lapses():
    book = Book(room=ONE)
    assert book.hold(2, "19:00", ANA) is None
    assert book.hold(2, "19:00", BEN) == "full"
    assert not book.plan()

    book.wait(minutes=10)
    assert book.hold(2, "19:00", BEN) is None

    assert book.do("own_booking.confirm", token=book.token(ANA))["why_not"] == "full"
    assert book.do("own_booking.confirm", token=book.token(BEN))["why_not"] is None
    assert [each.mobile for each in book.house.reservations] == [BEN]
    book.wait(hours=3)
    assert not len(book.house.unproved)


def test_a_stranger_cannot_fill_the_book():
    book = Book()
    answers = [book.hold(2, "19:00", f"+1312555018{n}") for n in range(4)]
    for _ in range(3):
        book.hold(2, "19:00", "+13125550180")

    assert answers == [None, None, "busy", "busy"]
    assert len(book.house.unproved) == 2


def test_only_the_numbers_owner_learns_that_it_is_booked_already():
    book = Book()
    book.make(2, "19:00", mobile=ANA)

    assert book.hold(2, "19:30", ANA) is None
    assert "already has a booking" in book.texts(ANA)[-1].body
    assert not len(book.house.unproved)


def test_a_change_that_does_not_fit_leaves_the_booking_as_it_was():
    book = Book(room=ONE)
    chen = book.make(2, "19:00", mobile=ANA)
    book.make(2, "21:00")

    late = book.do("own_booking.move", token=chen.token, starts=at("20:00"), size=2)
    assert (late["why_not"], chen.starts) == ("full", at("19:00"))
    book.do("own_booking.move", token=chen.token, starts=at("19:15"), size=4)
    assert (chen.starts, chen.size) == (at("19:15"), 4)


def test_a_cancellation_goes_to_standby_and_the_win_is_a_booking():
    book = Book(room=TWO_AND_FOUR)
    chen, _ = book.make(2, "19:00", mobile=ANA), book.make(2, "19:00")
    on_standby(book, BEN, size=4)

    book.do("own_booking.cancel", token=chen.token)
    assert "19:00" not in book.times(2)
    book.text(BEN, "YES")

    won = book.house.reservations.filed_under(BEN)[0]
    assert (won.channel, book.tables(won)) == ("standby", ("11",))
    assert book.kinds_sent(BEN) == ["standby_confirmation", "offer", "offer_won"]
    assert book.token(BEN) == won.token
    assert not book.alerts("enter_booking")
    assert not book.board().standby.slots


def test_a_table_is_kept_for_standby_overnight_and_sold_once_they_say_no():
    book = Book(room=ONE)
    chen = book.make(2, "19:00")
    on_standby(book, BEN)
    book.wait(hours=13)

    book.do("booking.change", reservation=chen.id, starts=at("21:00"))
    assert "19:00" not in book.times(2)
    book.wait(hours=10, minutes=1)
    book.text(BEN, "NO")

    assert "19:00" in book.times(2)


def test_erasure_keeps_the_table_and_ends_the_link():
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA, accessibility="wheelchair")
    token = chen.token
    book.hold(2, "19:00", ANA, "2027-01-09", allergy="nuts")
    assert {"reservations", "unproved"} <= book.do("guest.export", mobile=ANA)["records"].keys()

    book.do("guest.erase", mobile=ANA)
    book.wait_until(at("18:00"))

    assert (chen.mobile, chen.accessibility, len(book.house.unproved)) == (None, "", 0)
    assert book.tables(chen)
    with pytest.raises(Refusal, match="expired"):
        book.do("own_booking.ask", token=token)


def cancelled_while_another_slot_waits():
    """The slot for 7:00 has no room until the cancellation, and then takes it."""
    book = Book(room=ONE)
    chen = book.make(2, "19:00")
    book.do("booking.change", reservation=chen.id, starts=at("19:30"))
    on_standby(book, BEN)
    book.do("reservation.cancel", reservation=chen.id, id="off")
    assert book.kinds_sent(BEN)[-1] == "offer"
    return book, chen


def test_undoing_a_cancellation_withdraws_whichever_slot_took_the_room():
    book, chen = cancelled_while_another_slot_waits()

    book.do("undo", action="off", sure=False)

    assert (chen.standing, chen.placed, chen.trouble) == ("booked", ("11",), "")
    assert [slot.stage for slot in book.house.slots] == ["withdrawn", "withdrawn"]
    assert book.kinds_sent(BEN)[-1] == "offer_gone"


def test_putting_a_booking_back_asks_before_it_withdraws_another_slot():
    book, chen = cancelled_while_another_slot_waits()

    asked = book.question("reservation.restore", reservation=chen.id)

    assert asked == "This takes back a table that is on offer to standby. Go ahead?"


def test_an_undo_that_comes_too_late_says_who_won_the_table():
    book, chen = cancelled_while_another_slot_waits()
    book.text(BEN, "YES")

    with pytest.raises(Refusal, match=r"Ben \(2\) has won the table on standby since"):
        book.do("undo", action="off")
    assert chen.standing == "cancelled"


def test_a_smaller_room_costs_standby_only_the_offer_that_a_booking_needs():
    book = Book(room=TWO_AND_FOUR + table("12", 4))
    lee = book.make(2, "19:00")
    for mobile in (BEN, CY):
        on_standby(book, mobile)
        book.do("standby.open", slot=mobile, seats=2, starts=at("19:00"))

    book.change_the_site(room=ONE + table("12", 4))

    assert (len(lee.placed), lee.trouble) == (1, "")
    assert [slot.stage for slot in book.house.slots] == ["open", "withdrawn"]


def test_an_offer_cannot_be_won_once_its_day_is_closed():
    book = Book(room=ONE)
    on_standby(book, BEN)
    book.do("reservation.cancel", reservation=book.make(2, "19:00").id)
    book.change_the_site(room=ONE, more=CLOSED_ON_FRIDAY)

    book.text(BEN, "YES")

    assert book.kinds_sent(BEN)[-2:] == ["offer", "offer_gone"]
    assert not book.plan()


THURSDAY = "2027-01-07"
WHOLE_ROOM = f'[[private_event]]\ndate = {FRIDAY}\nstarts = "18:00"\nends = "23:00"'


@pytest.mark.parametrize("closed", [CLOSED_ON_FRIDAY, WHOLE_ROOM])
def test_nobody_is_reminded_to_come_while_the_restaurant_is_closed_then(closed):
    book = Book()
    book.make(2, "19:00", mobile=ANA)
    book.change_the_site(more=closed)
    book.wait_until(at("12:00"))
    assert book.kinds_sent(ANA) == ["booking_confirmation"]

    book.change_the_site()

    assert book.kinds_sent(ANA) == ["booking_confirmation", "booking_reminder"]


def test_a_reminder_that_an_outage_kept_until_the_night_goes_in_the_morning():
    book = Book()
    book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("18:00", THURSDAY))
    book.link_down()
    book.wait(hours=5)
    book.link_up()
    book.wait_until(at("18:00"))

    sent = book.happened("text.sent", kind="booking_reminder")
    assert [each.at for each in sent] == [at("09:00")]


@pytest.mark.parametrize(
    ("command", "fields", "said"),
    [
        ("reservation.cancel", {}, "7:00 pm is cancelled"),
        ("booking.change", {"starts": at("20:00")}, "is now for 2 on Fri Jan 8 at 8:00 pm"),
    ],
)
def test_what_staff_change_in_the_night_is_texted_in_the_morning(command, fields, said):
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("01:00", THURSDAY))

    book.do(command, reservation=chen.id, sure=False, **fields)
    book.wait(hours=9)

    [_, news] = book.texts(ANA)
    assert (news.at, said in news.body) == (at("09:00", THURSDAY), True)


def test_a_slip_that_is_undone_in_the_night_is_never_texted():
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("01:00", THURSDAY))

    book.do("reservation.cancel", reservation=chen.id, sure=False, id="off")
    book.do("undo", action="off", sure=False)
    book.wait(hours=9)

    assert book.kinds_sent(ANA) == ["booking_confirmation"]


def test_a_guest_who_changes_their_own_booking_in_the_night_hears_at_once():
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("01:00", THURSDAY))

    book.do("own_booking.move", token=chen.token, starts=at("20:00"), size=2)
    book.do("own_booking.cancel", token=chen.token)

    assert book.kinds_sent(ANA)[1:] == ["booking_confirmation", "booking_cancelled"]


@pytest.mark.parametrize("command", ["reservation.cancel", "reservation.remove"])
def test_the_host_is_asked_to_call_a_guest_who_cannot_be_texted_of_a_cancellation(command):
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA)
    book.text(ANA, "STOP")

    book.do(command, reservation=chen.id)

    assert [each.message for each in book.alerts("booking_untold")] == [
        "Call Chen (2), (312) 555-0171, to say that Fri 8 Jan 7:00 pm is cancelled: "
        "they have opted out of texts."
    ]


def test_the_host_is_asked_to_call_when_news_of_a_cancellation_fails():
    book = Book()
    book.do("reservation.cancel", reservation=book.make(2, "19:00", mobile=ANA).id)
    book.do("text.failed", to=ANA, code=30003)

    assert "is cancelled: the text did not arrive" in book.alerts("booking_untold")[0].message


def test_nobody_need_call_a_guest_who_cancelled_at_their_link():
    book = Book()
    chen = book.make(2, "19:00", mobile=ANA)
    book.text(ANA, "STOP")
    book.do("booking.change", reservation=chen.id, starts=at("20:00"))
    assert book.alerts("booking_untold")

    book.do("own_booking.cancel", token=chen.token)

    assert not book.alerts("booking_untold")


def test_a_time_changed_among_the_details_goes_to_standby_and_is_no_longer_confirmed():
    book = Book(room=ONE)
    chen = book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("10:00"))
    book.text(ANA, "YES")
    assert chen.confirmed_at
    on_standby(book, BEN)

    book.do("reservation.put", reservation=chen.id, name="Chen", size=2, starts=at("21:30"))

    assert chen.confirmed_at is None
    assert "at 7:00 pm" in book.texts(BEN, "offer")[0].body
