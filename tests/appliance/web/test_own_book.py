import pytest

from broker import topics
from broker.messages.booking import BookingAsk, BookingMake
from tests.support.book import FRIDAY, TUESDAY_MORNING, TWO_AND_FOUR, at, book_site
from tests.support.staff_web import STAFF, Restaurant

NEW, DAY = f"/book/new?date={FRIDAY}&size=2", f"/book?day={FRIDAY}"


@pytest.fixture
def restaurant(tmp_path):
    with Restaurant(tmp_path, book_site(more=STAFF, room=TWO_AND_FOUR), TUESDAY_MORNING) as house:
        yield house


def make(restaurant, name, size=2, **more):
    fields = {"reservation": name, "name": name, "size": size, "starts": at("19:00").isoformat()}
    restaurant.do("booking.make", **fields, **more)
    return restaurant.hub.house.reservations[name]


def test_a_phone_booking_is_taken_from_the_free_times_and_drawn(restaurant, host):
    host.submit(NEW, "Book", starts=at("19:00").isoformat(), name="<Chen>", allergy="Sesame")

    page = host.read(DAY)
    assert "&lt;Chen&gt; (2)" in page
    assert "Allergy" in page
    assert "2 covers" in page


def test_a_booking_is_moved_pinned_and_unpinned(restaurant, host):
    chen, page = make(restaurant, "Chen"), f"/book/booking?day={FRIDAY}&id=Chen"

    host.submit(page, "Save tables", tables="11")
    host.submit(page, "Move", starts=at("20:00").isoformat())
    assert (chen.starts, chen.tables) == (at("20:00"), ("11",))

    host.submit(page, "Save tables", tables=[])
    assert chen.tables == ()


def test_overbooking_takes_a_yes_and_is_shown(restaurant, host):
    make(restaurant, "Chen"), make(restaurant, "Lee")
    form = host.form(NEW, "Book")

    asked = host.send(form, name="Kim", time="19:00").json
    assert asked["question"]
    assert len(restaurant.hub.house.reservations) == 2
    host.send(form, name="Kim", time="19:00", sure="true", sure_of=asked["reason"])

    assert "Bookings that do not fit" in host.read(DAY)


def test_a_private_event_over_a_booking_tells_the_manager(restaurant, manager):
    make(restaurant, "Chen", 4)
    event = {"date": FRIDAY, "starts": "18:00", "ends": "23:00", "tables": "11"}

    manager.submit("/settings/hours", "Add", {"name": "Private event"}, **event)
    restaurant.wait(seconds=2)

    [alert] = restaurant.board.alerts
    assert alert.message.startswith("1 booking does not fit: Chen (4)")
    assert "Private event" in manager.read(DAY)


def test_the_book_is_turned_off_in_the_settings(restaurant, manager):
    chen = make(restaurant, "Chen")
    manager.submit("/settings/booking", "Save", enabled="false")

    assert (chen.standing, chen.placed) == ("booked", ())
    assert 'href="/book"' not in manager.read("/reservations")


def test_a_question_gives_way_to_a_waiting_press_and_is_answered_afterwards(restaurant):
    hub, answers = restaurant.hub, topics.answer("cloudlink")
    question = BookingAsk(id="q", size=2, date=FRIDAY).encode()

    hub.receive(topics.command("cloudlink"), question, commands_wait=lambda: True)
    hub.tick(commands_wait=lambda: True)
    assert restaurant.published(answers).id != "q"
    hub.tick()

    assert len(restaurant.published(answers).data["times"]) == 21


def test_leaving_room_gives_way_to_a_waiting_press_and_is_tried_again(restaurant):
    hub = restaurant.hub
    booking = BookingMake(id="b", reservation="b", name="Chen", size=2, starts=at("19:00"))

    def to_do():
        return [each for each in hub.house.deadlines if each.kind == "book_leaves_room"]

    hub.receive(topics.command("kiosk"), booking.encode())
    hub.tick(commands_wait=lambda: True)
    assert [each.due > hub.house.now for each in to_do()] == [True]

    restaurant.wait(seconds=2)
    assert not to_do() and not hub.writer.faults


def test_the_report_tells_how_bookings_came_and_ended(restaurant):
    for name in ("Came", "Cancelled"):
        make(restaurant, name)
    restaurant.do("reservation.cancel", reservation="Cancelled")
    make(restaurant, "Missed")
    restaurant.wait(days=3, hours=9)
    restaurant.do("reservation.arrive", reservation="Came", party="p", tables=["1"])
    restaurant.wait(hours=12)

    page = restaurant.signed_in().read("/reports/book")

    assert "3 bookings were made here: 33% were cancelled, and 50% of the rest never came" in page
    assert "3–7 days" in page


def test_a_guest_who_came_and_was_erased_that_night_still_counts(restaurant):
    make(restaurant, "Came", mobile="+13125550171"), make(restaurant, "Missed")
    restaurant.wait(days=3, hours=9)
    restaurant.do("reservation.arrive", reservation="Came", party="p", tables=["1"])
    restaurant.wait(hours=1)
    restaurant.do("table.release", table="1", turn=1)
    restaurant.do("guest.erase", "web", mobile="+13125550171", by="Morgan")
    restaurant.wait(hours=12)

    page = restaurant.signed_in().read("/reports/book")

    assert "2 bookings were made here: 0% were cancelled, and 50% of the rest never came" in page


def test_the_report_claims_no_no_show_rate_when_the_stand_was_not_used(restaurant):
    make(restaurant, "Chen")
    restaurant.wait(days=4)

    page = restaurant.signed_in().read("/reports/book")

    assert "1 booking was made here: 0% were cancelled." in page


def test_a_bookings_access_need_can_be_read(restaurant, host):
    make(restaurant, "Chen", accessibility="Walker, no steps")

    assert "Walker, no steps" in host.read(f"/reservations?day={FRIDAY}")


def test_an_access_need_is_added_to_a_saved_booking_and_cleared(restaurant, host):
    chen, page = make(restaurant, "Chen"), f"/reservations?day={FRIDAY}"

    host.submit(page, "Save changes", accessibility="Walker")
    assert chen.accessibility == "Walker"
    host.submit(page, "Save changes", accessibility="")
    assert chen.accessibility == ""


@pytest.mark.parametrize("days_later", [0, 3])
def test_a_form_left_open_takes_back_nobodys_change(restaurant, days_later):
    chen = make(restaurant, "Chen")
    restaurant.wait(days=days_later)
    host = restaurant.signed_in()
    form = host.form(f"/reservations?day={FRIDAY}", "Save changes")

    theirs = {"name": "Li Chen", "size": 3, "mobile": "+13125550171", "accessibility": "Walker"}
    where = {"reservation": "Chen", "starts": at("20:00").isoformat(), "tables": ["11"]}
    restaurant.do("reservation.put", notes="Window", **where, **theirs)
    host.send(form, occasion="Birthday")

    assert {name: getattr(chen, name) for name in theirs} == theirs
    assert (chen.starts, chen.tables) == (at("20:00"), ("11",))
    assert (chen.notes, chen.occasion) == ("Window", "Birthday")


def test_a_bookings_tables_are_cleared_by_emptying_their_box(restaurant, host):
    chen, page = make(restaurant, "Chen"), f"/reservations?day={FRIDAY}"

    host.submit(page, "Save changes", table_names="11")
    assert chen.tables == ("11",)
    host.submit(page, "Save changes", table_names="")
    assert chen.tables == ()


def test_saving_a_booking_stays_on_its_day_and_a_blank_name_is_refused(restaurant, host):
    make(restaurant, "Chen")
    page = f"/reservations?day={FRIDAY}"

    assert host.submit(page, "Save changes", notes="Dog").json["location"] == page
    assert "Name" in host.submit(page, "Save changes", name="  ").json["reason"]


def test_a_move_keeps_a_size_that_someone_else_has_just_changed(restaurant, host):
    chen = make(restaurant, "Chen")
    form = host.form(f"/book/booking?day={FRIDAY}&id=Chen", "Move")

    restaurant.do("booking.change", reservation="Chen", size=3)
    host.send(form, starts=at("20:00").isoformat())

    assert (chen.size, chen.starts) == (3, at("20:00"))
