from datetime import timedelta

import pytest

from tests.support.evening import Evening, Refusal, site_text

MANAGER, VEGA, CHEN = "+13125550999", "+13125550777", "+13125550778"


@pytest.fixture
def evening():
    return Evening(site_text(restaurant=f'manager_mobile = "{MANAGER}"'))


def book(evening, name, size, minutes, **fields):
    starts = evening.now + timedelta(minutes=minutes)
    evening.do("reservation.put", reservation=name, name=name, size=size, starts=starts, **fields)


def test_the_sheet_gathers_tonight_and_prints_the_same(evening):
    evening.do("guest.edit", mobile=VEGA, name="Vega", vip=True)
    book(evening, "Vega", 2, 30, mobile=VEGA)
    book(evening, "Chen", 8, 40, allergy="sesame")
    book(evening, "Park", 4, 60)
    book(evening, "Gone", 4, 60)
    book(evening, "Tomorrow", 4, 24 * 60)
    evening.do("reservation.cancel", reservation="Gone")
    evening.do("sheet.note", words="No halibut")

    evening.do("sheet.print")

    assert [each["covers"] for each in evening.do("sheet.ask")["quarters"]] == [10, 4]
    paper = evening.happened("slip.queued")[-1].text
    for words in (
        "3 bookings, 14 covers",
        "* No halibut",
        "7:30 pm  10 ####",
        "ALLERGIES\n7:40 pm Chen (8)\n   ALLERGY: sesame",
        "LARGE PARTIES\n7:40 pm Chen (8)",
        "VIPS\n7:30 pm Vega (2)",
    ):
        assert words in paper
    assert "Gone" not in paper and "Tomorrow" not in paper


def test_a_note_lasts_the_night_or_if_asked_the_next_one_too(evening):
    evening.do("sheet.note", words="No halibut")
    evening.do("sheet.note", words="Plumber at four", tomorrow=True)

    for left in (["Plumber at four"], []):
        evening.wait(days=1)
        assert [each.words for each in evening.house.shift_notes] == left


def test_the_sheet_holds_twenty_notes(evening):
    with pytest.raises(Refusal, match="20 notes"):
        for number in range(21):
            evening.do("sheet.note", words=f"Note {number}")


def leave_loose_ends(evening):
    evening.do("section.set", section="A", server="Ana")
    book(evening, "Chen", 4, 10, mobile=CHEN)
    book(evening, "Vega", 2, 10, mobile=VEGA)
    evening.join("Vega", mobile=VEGA, source="web", quote_minutes=0)
    evening.wait(minutes=12)
    evening.seat("vega", "1")
    evening.wait(hours=3)
    evening.join("Late", quote_minutes=0)


def test_closing_asks_first_then_settles_everything_and_texts_a_summary(evening):
    leave_loose_ends(evening)
    with pytest.raises(Refusal, match=r"1 party still seated.*1 party off the list.*1 booking as"):
        evening.do("night.close", sure=False)

    evening.do("night.close", sure=True)

    board = evening.board()
    assert not board.queue and {each.state for each in board.tables} == {"free"}
    assert [evening.do("guest.ask", mobile=each)["no_shows"] for each in (CHEN, VEGA)] == [1, 0]
    assert not evening.house.learned["only"].turns.latest
    assert evening.texts(MANAGER)[-1].body == (
        "Juniper, Fri 8 Jan: 2 covers in 1 party, 0 of them booked. 0 walked away, 1 no-show. "
        "1 party taken off the list at closing. Median wait 12 min, longest 12. Covers: Ana 2."
    )
    with pytest.raises(Refusal, match="closed already"):
        evening.do("night.close")


def test_closing_by_mistake_is_undone_and_an_unsent_summary_never_goes(evening):
    leave_loose_ends(evening)
    evening.link_down()
    evening.do("night.close")

    evening.undo()
    evening.link_up()

    assert (evening.stage("vega"), evening.stage("late")) == ("seated", "waiting")
    assert not evening.do("night.ask")["closed"]
    assert "alert" not in evening.kinds_sent(MANAGER)


def test_closing_early_keeps_later_bookings_and_shuts_the_remote_door_until_morning(evening):
    book(evening, "Chen", 4, 60)

    evening.do("night.close")

    assert evening.house.reservations["Chen"].standing == "booked"
    assert evening.board().paused
    evening.wait(hours=12)
    assert not evening.board().paused


@pytest.mark.parametrize("by_undo", [True, False])
def test_guests_still_waiting_hear_of_the_closing_and_of_a_change_of_mind(evening, by_undo):
    evening.join("Forgotten", mobile=CHEN, quote_minutes=0)
    evening.wait(hours=3)
    evening.join("Vega", mobile=VEGA, quote_minutes=0)
    evening.join("Lee", mobile=None, quote_minutes=0)
    said = " ".join(evening.do("night.ask")["to_settle"])
    assert "Texts 1 party to say that you have closed. 1 party cannot be texted" in said

    evening.do("night.close")
    assert "closed for tonight" in evening.texts(VEGA)[-1].body
    assert "released" not in evening.kinds_sent(CHEN)

    evening.undo() if by_undo else evening.do("party.restore", party="vega")
    (correction,) = evening.alerts("correction")
    assert correction.message == "Vega (2) was already texted that you have closed."


@pytest.mark.parametrize("by_undo", [True, False])
@pytest.mark.parametrize("cause", ["stop", "outage", "complaint", "budget"])
def test_closing_gives_the_number_of_a_guest_whom_no_text_will_reach(cause, by_undo):
    settings = "\n[assistant]\nanswers_flagged_threads = false\n[house]\ntexts_per_day = 10\n"
    evening = Evening(site_text(settings))
    vega = evening.join("Vega", mobile=VEGA, quote_minutes=20)
    if cause == "outage":
        evening.link_down()
    elif cause == "budget":
        evening.house.shift.texts_today = 10
    else:
        evening.text(vega, "STOP" if cause == "stop" else "terrible service, get me a manager")
    assert "1 party cannot be texted: tell them yourself." in evening.do("night.ask")["to_settle"]

    evening.do("night.close")
    (alert,) = evening.alerts("left")
    assert alert.message.startswith("Call Vega (2) on (312) 555-0777: say that you have closed.")

    evening.undo() if by_undo else evening.do("party.restore", party=vega)
    assert not evening.alerts("left")


def test_a_closing_text_that_fails_asks_the_host_to_call(evening):
    evening.join("Vega", mobile=VEGA, quote_minutes=20)
    evening.do("night.close")
    evening.do("text.failed", job=evening.texts(VEGA)[-1].job, code=30003)
    assert "555-0777: say that you have closed" in evening.alerts("left")[0].message
