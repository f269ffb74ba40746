import pytest

from broker.messages.vocabulary import Badge, Stage, TableState
from broker.segments import count_segments
from tests.support.evening import Evening, Refusal, site_text


@pytest.fixture
def ortega(evening):
    party = evening.join("Ortega", quote_minutes=0)
    evening.wait(minutes=3)
    return party


def state_of(evening, table):
    return evening.house.tables[table].state


def no_shows(evening, party):
    return evening.house.guests[evening.mobile(party)].no_shows


def test_the_ready_text_names_the_host_and_the_grace_period(evening, ortega):
    evening.do("shift.set", host_name="Sam")

    evening.ready(ortega, "11")

    body = evening.texts(ortega, "ready")[0].body
    assert "Sam" in body
    assert "10 min" in body
    assert [move.stage for move in evening.happened("party.moved")] == ["table_ready", "notified"]
    assert state_of(evening, "11") is TableState.HELD


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_ready_text_fits_one_segment_even_with_long_names(language):
    long_name = "The Old Neighbourhood Chop House and Oyster Room on Fifth"
    evening = Evening(site_text().replace("Juniper", long_name).replace("Robin", "María José"))
    evening.ready(evening.join("Ortega", language=language))

    assert count_segments(evening.texts("ortega", "ready")[0].body) == 1


def test_a_guest_who_does_not_come_is_nudged_once_and_then_released(evening, ortega):
    evening.ready(ortega, "11")
    evening.wait(minutes=5)
    assert Badge.NOTIFIED_TWICE in evening.board().queue[0].badges

    evening.wait(minutes=5)

    assert evening.kinds_sent(ortega)[2:] == ["ready", "nudge", "released"]
    assert evening.stage(ortega) is Stage.NO_SHOW
    assert state_of(evening, "11") is TableState.FREE
    assert no_shows(evening, ortega) == 1
    assert evening.alerts("no_show")


def test_putting_a_no_show_back_takes_the_count_back_and_keeps_their_place(evening, ortega):
    evening.join("Tran")
    evening.ready(ortega, "11")
    evening.wait(minutes=10)

    evening.do(**evening.alerts("no_show")[0].actions[0].command)

    assert [party.name for party in evening.board().queue] == ["Ortega", "Tran"]
    assert no_shows(evening, ortega) == 0


def test_on_our_way_adds_three_minutes_once(evening, ortega):
    evening.ready(ortega, "11")
    for _ in range(2):
        evening.do("visit.on_way", token=evening.party(ortega).token)

    evening.wait(minutes=12, seconds=59)
    assert evening.board().queue[0].on_way

    evening.wait(seconds=1)
    assert evening.stage(ortega) is Stage.NO_SHOW


def test_a_guest_who_was_never_told_is_not_a_no_show(evening, ortega):
    evening.link_down()
    evening.ready(ortega, "11")

    evening.wait(minutes=20)

    assert evening.stage(ortega) is Stage.TABLE_READY
    assert "(312) 555-0100" in evening.alerts("call_them")[0].message
    assert evening.board().queue[0].call_them


def test_the_clock_starts_when_the_host_has_called(evening):
    walker = evening.join("Walker", mobile=None, description="red coat")
    evening.ready(walker, "11")
    assert "red coat" in evening.alerts("call_them")[0].message
    evening.wait(minutes=30)

    evening.do("party.called", party=walker)
    evening.wait(minutes=9)

    assert evening.stage(walker) is Stage.NOTIFIED
    assert not evening.alerts("call_them")


@pytest.mark.parametrize("code", [30003, 30006, 21610, 99999, None])
def test_a_failed_delivery_stops_the_clock_and_asks_the_host_to_call(evening, ortega, code):
    evening.ready(ortega, "11")

    evening.do("text.failed", to=evening.mobile(ortega), code=code)
    evening.wait(minutes=30)

    assert evening.stage(ortega) is Stage.TABLE_READY
    assert evening.alerts("call_them")
    assert Badge.CANNOT_TEXT in evening.board().queue[0].badges


def test_a_landline_is_not_texted_again(evening, ortega):
    evening.do("text.failed", to=evening.mobile(ortega), code=30006)

    evening.ready(ortega, "11")

    assert not evening.texts(ortega, "ready")
    assert "landline" in evening.alerts("call_them")[0].message


def test_after_a_passing_failure_only_a_delivery_starts_the_clock(evening, ortega):
    evening.do("text.failed", to=evening.mobile(ortega), code=30003)
    evening.ready(ortega, "11")
    assert evening.stage(ortega) is Stage.TABLE_READY

    evening.do("text.delivered", job=evening.texts(ortega, "ready")[0].job)

    assert evening.stage(ortega) is Stage.NOTIFIED


def test_a_failure_reported_after_the_no_show_puts_the_guest_back(evening, ortega):
    evening.ready(ortega, "11")
    evening.wait(minutes=12)

    evening.do("text.failed", job=evening.texts(ortega, "ready")[0].job, code=30003)

    assert evening.stage(ortega) is Stage.WAITING
    assert no_shows(evening, ortega) == 0


def test_a_deadline_that_passes_in_an_outage_stays_the_hosts_question(evening, ortega):
    evening.ready(ortega, "11")
    evening.link_down()
    evening.wait(minutes=15)
    assert evening.stage(ortega) is Stage.NOTIFIED
    assert len(evening.happened("alert.raised", kind="grace_over")) == 1

    evening.link_up()
    evening.wait(minutes=20)

    assert evening.stage(ortega) is Stage.NOTIFIED
    assert "Are they coming?" in evening.alerts("grace_over")[0].message
    assert not {"nudge", "released"} & set(evening.kinds_sent(ortega))


def test_a_reply_sent_during_an_outage_counts(evening, ortega):
    evening.ready(ortega, "11")
    evening.link_down()
    evening.wait(minutes=8)
    evening.text(ortega, "on our way")
    evening.wait(minutes=7)

    evening.link_up()

    assert evening.stage(ortega) is Stage.NOTIFIED


def test_texts_that_stopped_being_true_in_an_outage_never_go(evening):
    evening.link_down()
    seated, waiting = (
        evening.join("Adams", quote_minutes=40),
        evening.join("Tran", quote_minutes=40),
    )
    called = evening.join("Ortega", quote_minutes=40)
    evening.ready(seated, "1")
    evening.seat(seated)
    evening.ready(called, "2")

    evening.link_up()

    assert [(text.to, text.kind) for text in evening.happened("text.sent")] == [
        (evening.mobile(called), "ready"),
        (evening.mobile(waiting), "confirmation"),
    ]


@pytest.mark.parametrize("on_purpose", [{"revision": 0, "take": True}, {}])
def test_a_held_table_goes_to_another_party_only_on_purpose(evening, on_purpose):
    evening.join("Adams")
    ortega, tran = evening.join("Ortega"), evening.join("Tran")
    evening.ready(ortega, "11")
    with pytest.raises(Refusal, match=r"held for Ortega \(2\)"):
        evening.seat(tran, "11", revision=0)

    evening.seat(tran, "11", **on_purpose)

    assert [party.name for party in evening.board().queue] == ["Ortega", "Adams"]
    assert evening.stage(ortega) is Stage.WAITING
    assert evening.alerts("correction")


def test_of_two_hosts_acting_on_one_party_the_second_is_told_who_won(evening, ortega):
    seen = evening.board().queue[0].revision
    evening.ready(ortega, "11", revision=seen, by="Sam")

    with pytest.raises(Refusal, match=r"Sam got there first.*table 11"):
        evening.ready(ortega, "12", revision=seen, by="Robin")


def test_an_access_need_is_shown_before_the_walk_to_the_table(evening):
    evening.ready(evening.join("Ortega", accessibility="wheelchair"), "21")

    assert "wheelchair" in evening.alerts("accessibility")[0].message


def test_the_servers_press_sends_the_text_to_whoever_is_next_up(evening, ortega):
    evening.sit("Adams", 4, "11")
    evening.do("party.next_up", party=ortega, tables=["11"])
    evening.do("table.paid", table="11")
    assert evening.stage(ortega) is Stage.WAITING

    evening.release("11")

    assert evening.stage(ortega) is Stage.NOTIFIED
    assert evening.party(ortega).tables == ("11",)


def test_next_up_for_two_tables_holds_the_first_until_the_second_is_released(evening):
    evening.sit("Adams", 4, "11")
    evening.sit("Baker", 4, "12")
    chen = evening.join("Chen", 8)
    evening.do("party.next_up", party=chen, tables=["11", "12"])

    evening.release("11")
    assert (evening.stage(chen), state_of(evening, "11")) == (Stage.WAITING, TableState.HELD)

    evening.release("12")
    assert evening.stage(chen) is Stage.NOTIFIED


def test_no_timer_makes_the_next_party_ready(evening, ortega):
    evening.sit("Adams", 4, "11")
    evening.do("party.next_up", party=ortega, tables=["11"])

    evening.wait(hours=12)

    assert not evening.texts(ortega, "ready")
