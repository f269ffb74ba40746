import pytest

from tests.support.book import Book, at
from tests.support.evening import table

ANA = "+13125550171"
ONE = table("11", 4)


def say(book, *messages):
    """Returns our last text."""
    for message in messages:
        book.wait(minutes=2)
        book.text(ANA, message)
    return book.texts(ANA)[-1].body


def call(book, *turns, caller=ANA):
    for turn in ("", *turns):
        said = {"digits": turn[1:]} if turn.startswith("#") else {"speech": turn}
        reply = book.do("call.turn", call="CA1", caller=caller, **said)
    return reply


def hers(book):
    return [
        (each.size, each.starts, each.standing, each.channel)
        for each in book.house.reservations.filed_under(ANA)
    ]


def reminded():
    book = Book()
    booking = book.make(2, "19:00", mobile=ANA)
    book.wait_until(at("19:30", "2027-01-07"))
    return book, booking


@pytest.mark.parametrize(
    "messages",
    [
        ("Table for 4 on Friday at 7:30pm", "Ana Ortega"),
        ("I'd like to make a reservation", "4", "friday", "dinner", "7:30", "Ana"),
        ("do you have a table for 4 friday at 7? name is Ana", "no, 7:30pm", "yes"),
        ("table for 4 friday around 7 or 8", "the middle one", "Ana"),
        ("Quiero reservar una mesa para 4 el viernes a las 7:30", "Ana"),
    ],
)
def test_a_guest_books_by_text(messages):
    book = Book()

    assert "/b/" in say(book, *messages)
    assert hers(book) == [(4, at("19:30"), "booked", "text")]


def test_a_question_about_a_table_books_nothing_until_they_agree():
    book = Book()
    say(book, "do you have a table for 2 friday at 7? name is Ana", "no thanks")

    assert not hers(book)


def test_a_guest_changes_and_cancels_by_text():
    book = Book()
    book.make(4, "19:00", mobile=ANA)

    say(book, "can we make it 3?", "yes", "could we move it to 8pm", "yes")
    assert hers(book) == [(3, at("20:00"), "booked", "staff")]
    say(book, "please cancel our booking")

    assert hers(book)[0][2] == "cancelled"
    assert "own book too" not in book.alerts("left")[0].message


@pytest.mark.parametrize(
    ("messages", "size", "starts"),
    [
        (["can we move it to 8"], 2, at("20:00")),
        (["change my reservation to 8"], 2, at("20:00")),
        (["change it to 4"], 4, at("19:00")),
        (["change it to 6", "no, 3 people"], 3, at("19:00")),
        (["move from 7 to 8:30 please"], 2, at("20:30")),
        (["can we make it 8pm"], 2, at("20:00")),
        (["change friday to saturday"], 2, at("19:00", "2027-01-09")),
        (["can we push it back half an hour"], 2, at("19:30")),
        (["can we come 30 minutes earlier"], 2, at("18:30")),
        (["need to change my reservation", "8"], 2, at("20:00")),
        (["need to change my reservation", "3 people"], 3, at("19:00")),
        (["move it to 8pm", "no, 8:30"], 2, at("20:30")),
        (["move it to 8:10pm", "8:15"], 2, at("20:15")),
        (["move it to 8:10pm", "the last one"], 2, at("20:30")),
    ],
)
def test_a_change_in_their_own_words_is_read_back_and_then_made(messages, size, starts):
    book = Book()
    book.make(2, "19:00", mobile=ANA)

    assert "Shall I change" in say(book, *messages)
    assert hers(book) == [(2, at("19:00"), "booked", "staff")]
    say(book, "yes")
    assert hers(book) == [(size, starts, "booked", "staff")]


@pytest.mark.parametrize(
    "words", ["can we change the name on the reservation", "we'll be there 15 minutes later"]
)
def test_other_news_of_a_booking_goes_to_the_host(words):
    book = Book(start=at("15:00"))
    book.make(2, "19:00", mobile=ANA)
    say(book, words)

    assert book.alerts("unanswered")


def test_a_reminder_can_be_answered_with_a_new_size():
    book, booking = reminded()
    say(book, "yes but we'll be 3", "yes")

    assert booking.size == 3


def test_a_yes_with_a_but_to_the_reminder_is_not_lost():
    book, _ = reminded()
    say(book, "yes but only if we can have the window")

    assert book.alerts("unanswered")


def test_a_guest_who_asks_is_told_their_booking():
    book = Book()
    book.make(2, "19:00", mobile=ANA)

    assert say(book, "What time is my booking?").endswith("January 8 at 7:00 pm.")


def test_sat_is_saturday():
    book = Book()
    say(book, "can i get a res for 2 sat at 8", "Ana")

    assert hers(book) == [(2, at("20:00", "2027-01-09"), "booked", "text")]


def test_a_day_that_was_not_understood_is_not_booked_as_today():
    book = Book()
    assert "today at 7:00 pm?" in say(book, "table for 2 next week at 7pm", "Ana")
    assert not hers(book)

    say(book, "no, friday", "yes")
    assert hers(book) == [(2, at("19:00"), "booked", "text")]


def test_a_caller_may_just_ask_for_reservations():
    book = Book()
    call(book, "reservations please", "two", "friday", "eight o'clock", "Ana", "yes")

    assert hers(book) == [(2, at("20:00"), "booked", "phone")]


def test_a_time_that_has_gone_gets_the_nearest_and_then_standby():
    book = Book(room=ONE)
    book.make(2, "19:00")

    assert "5:15 pm, 5:30 pm or 8:30 pm" in say(book, "table for 2 friday at 7, name is Ana")
    assert "on standby for 2 on Fri Jan 8, 6:30 pm to 7:30 pm" in say(book, "STANDBY")


def test_a_party_too_large_for_the_book_goes_to_a_person():
    book = Book()
    say(book, "book for 20 on saturday")

    assert book.alerts("unanswered")


def test_tonights_list_is_still_tonights_list():
    book = Book(start=at("19:00"))
    say(book, "table for 2 please, name is Ana")

    assert [party.name for party in book.board().queue] == ["Ana"]


@pytest.mark.parametrize(("reply", "booked"), [("YES", 1), ("no", 0), ("yes but 5 of us", 0)])
def test_only_a_plain_yes_proves_a_web_booking(reply, booked):
    book = Book()
    book.hold(2, "19:00", ANA)
    say(book, reply)

    assert len(hers(book)) == booked


def test_a_yes_that_comes_too_late_is_offered_other_times_and_keeps_its_allergy():
    book = Book(room=ONE)
    book.hold(2, "19:00", ANA, allergy="nuts")
    book.wait(minutes=11)
    book.make(2, "19:00")

    say(book, "YES", "5pm")

    [booking] = book.house.reservations.filed_under(ANA)
    assert (booking.starts, booking.allergy) == (at("17:00"), "nuts")


def test_the_reminder_can_be_answered_either_way():
    book, booking = reminded()
    say(book, "Yes")
    assert booking.confirmed_at

    book, booking = reminded()
    say(book, "No")
    assert booking.standing == "booked"
    say(book, "yes")
    assert booking.standing == "cancelled"


@pytest.mark.parametrize(
    "messages",
    [
        ("No changes, thanks",),
        ("All good",),
        ("Yes we'll be there",),
        ("See you tomorrow!",),
        ("allí estaremos, gracias",),
        ("yes", "yes"),
        ("what time do you close?", "yes"),
    ],
)
def test_the_reminder_is_confirmed_in_a_guests_own_words(messages):
    book, booking = reminded()

    assert say(book, *messages).endswith(("see you then.", "le esperamos."))
    assert booking.confirmed_at and not book.alerts("unanswered")


@pytest.mark.parametrize(
    "messages",
    [
        ("C",),
        ("not sure we'll be there",),
        ("we'll be there next week instead",),
        ("see you tonight",),
        ("still on?",),
        ("no", "ok", "yes"),
    ],
)
def test_a_doubtful_answer_to_the_reminder_goes_to_the_host(messages):
    book, booking = reminded()
    say(book, *messages)

    assert (booking.standing, booking.confirmed_at) == ("booked", None)
    assert book.alerts("unanswered")


def test_a_guest_who_only_says_ok_to_cancelling_hears_that_the_booking_stands():
    book, booking = reminded()

    assert say(book, "no", "ok").startswith("Your booking stands.")
    say(book, "LEAVE")
    assert booking.standing == "cancelled"


def test_a_caller_books_by_keypad_and_gives_an_allergy():
    book = Book()
    reply = call(book, "#1", "#4", "#0108", "#700", "Ana", "#1", "sesame")

    assert hers(book) == [(4, at("19:00"), "booked", "phone")]
    assert (book.house.reservations.filed_under(ANA)[0].allergy, reply["then"]) == (
        "sesame",
        "listen",
    )


def test_a_number_given_in_the_chat_must_be_proved():
    book = Book()
    for words in ("book a table for 2 friday 7pm", "Ana", "312 555 0171", "one is coeliac"):
        book.do("chat.say", body=words, session="visitor-1")
    assert not hers(book)

    say(book, "yes")

    assert book.house.reservations.filed_under(ANA)[0].allergy == "one is coeliac"


@pytest.mark.parametrize(
    ("words", "time"),
    [
        ("table for 2 on friday at quarter to nine", "20:45"),
        ("table for 2 on friday at a quarter past 7", "19:15"),
        ("table for 2 on friday at half 7", "19:30"),
        ("mesa para 2 el viernes a las 8 menos cuarto", "19:45"),
        ("mesa para 2 el viernes a las ocho y cuarto", "20:15"),
        ("mesa para 2 el viernes a las siete y treinta", "19:30"),
        ("mesa para 2 el viernes al cuarto para las 8", "19:45"),
    ],
)
def test_a_part_of_an_hour_is_booked_as_it_was_said(words, time):
    book = Book()
    say(book, words, "Ana")

    assert hers(book) == [(2, at(time), "booked", "text")]


@pytest.mark.parametrize("words", ["the later one pls", "the last one sounds good", "la más tarde"])
def test_an_offered_time_is_chosen_in_passing(words):
    book = Book()
    say(book, "table for 4 friday around 7 or 8", words, "Ana")

    assert hers(book) == [(4, at("20:00"), "booked", "text")]


@pytest.mark.parametrize("words", ["actually we'll be 5", "perdón, somos 5"])
def test_a_new_size_is_not_taken_for_the_time_that_was_asked_for(words):
    book = Book()
    say(book, "table for 2 friday around 7 or 8", words, "7:30", "Ana")

    assert hers(book) == [(5, at("19:30"), "booked", "text")]


def test_a_booking_is_moved_in_everyday_spanish():
    book = Book()
    booking = book.make(2, "19:00", mobile=ANA)
    say(book, "¿la podemos pasar al sábado a la misma hora?", "sí")

    assert booking.starts == at("19:00", "2027-01-09")


WHEELCHAIR = "my father uses a wheelchair"


def test_an_access_need_texted_later_moves_the_booking_to_an_accessible_table():
    book = Book()
    ana = book.make(2, "19:00", mobile=ANA)
    others = [book.make(4, "19:00", name="Lee") for _ in range(3)]
    assert book.tables(ana) != ("21",)

    say(book, WHEELCHAIR, WHEELCHAIR)

    assert (ana.accessibility, book.tables(ana)) == (WHEELCHAIR, ("21",))
    assert all(book.tables(each) for each in others)
    book.wait_until(at("19:00"))
    book.do("reservation.arrive", reservation=ana.id, party="p")
    assert book.party("p").accessibility == WHEELCHAIR


def test_an_access_need_that_cannot_be_met_costs_nobody_their_table():
    book = Book()
    lee = book.make(2, "19:00", name="Lee", accessibility="walker")
    ana = book.make(2, "19:00", mobile=ANA)

    assert say(book, WHEELCHAIR).endswith("passed your message to the host.")

    assert (book.tables(lee), ana.notes, ana.trouble) == (("21",), WHEELCHAIR, "")
    assert book.tables(ana)
    assert book.alerts("accessibility")[0].message.startswith("No accessible table can be freed")


def test_a_guest_who_texts_many_access_needs_can_still_arrive():
    book = Book()
    ana = book.make(2, "19:00", mobile=ANA)
    say(book, *(f"guest {letter * 150} uses a wheelchair" for letter in "abcd"))

    book.wait_until(at("19:00"))
    book.do("reservation.arrive", reservation=ana.id, party="p")
    assert book.party("p").accessibility.startswith("guest aaa")


def test_a_caller_cannot_put_an_access_need_on_a_booking_made_before():
    book = Book()
    ana = book.make(2, "19:00", mobile=ANA)
    call(book, WHEELCHAIR)

    assert (ana.accessibility, ana.notes) == ("", "")


def test_the_host_is_told_of_an_access_need_at_a_pinned_table_that_does_not_suit():
    book = Book()
    ana = book.make(2, "19:00", mobile=ANA, tables=["11"])

    say(book, WHEELCHAIR)

    assert (ana.accessibility, ana.tables) == (WHEELCHAIR, ("11",))
    assert [each.message for each in book.alerts("accessibility")] == [
        f"Table 11 is not accessible, and is pinned for Chen (2) on Fri 8 Jan 7:00 pm: {WHEELCHAIR}"
    ]


def test_an_access_need_at_a_pinned_accessible_table_needs_no_warning():
    book = Book()
    book.make(2, "19:00", mobile=ANA, tables=["21"])
    say(book, WHEELCHAIR)

    assert not book.alerts("accessibility")
