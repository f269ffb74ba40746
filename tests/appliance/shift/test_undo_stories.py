import pytest

from broker.messages.vocabulary import Stage
from tests.support.evening import Evening, Refusal, site_text
from tests.support.staff_web import STAFF


def send_correction(evening):
    evening.do(**evening.alerts("correction")[0].actions[0].command)


def test_seating_b_at_as_table_and_undoing_it_gives_a_the_table_back(evening):
    adams, baker = evening.join("Adams"), evening.join("Baker")
    evening.ready(adams, "1")
    ends = evening.party(adams).grace_ends
    evening.wait(minutes=2)
    evening.seat(baker, "1")

    evening.undo()

    assert (evening.stage(adams), evening.party(adams).tables) == (Stage.NOTIFIED, ("1",))
    assert evening.party(adams).grace_ends == ends
    assert not evening.alerts("correction")
    evening.wait(minutes=8)
    assert evening.stage(adams) is Stage.NO_SHOW


def test_seating_at_the_wrong_table_is_undone_with_everyones_claims(evening):
    evening.sit("Eats", 4, "11")
    adams, baker = evening.join("Adams"), evening.join("Baker", 8)
    evening.ready(adams, "1")
    evening.do("party.next_up", party=baker, tables=["11", "12"])
    evening.seat(adams, "12")

    evening.undo()

    assert evening.party(adams).tables == ("1",)
    assert (evening.party(baker).next_up, evening.party(baker).tables) == (("11", "12"), ("12",))


def test_undoing_put_back_makes_them_a_counted_no_show_again(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    evening.wait(minutes=10)
    evening.do("party.restore", party=ortega)

    evening.undo()

    assert evening.stage(ortega) is Stage.NO_SHOW
    assert evening.house.guests[evening.mobile(ortega)].no_shows == 1


@pytest.mark.parametrize(("choice", "place"), [({}, 3), ({"first_in_line": True}, 1)])
def test_back_to_waiting_keeps_their_old_place_unless_the_host_says(evening, choice, place):
    *_, last = (evening.join(name) for name in ("Adams", "Baker", "Chen"))
    evening.ready(last, "1")

    evening.do("party.unready", party=last, **choice)
    assert evening.board().queue[place - 1].id == last
    evening.undo()

    assert evening.board().queue[2].id == last


def test_a_grace_period_that_ran_out_meanwhile_goes_to_the_host(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    evening.seat(ortega)
    evening.wait(minutes=11)

    evening.undo()

    assert evening.stage(ortega) is Stage.NOTIFIED
    assert evening.alerts("grace_over")


def test_added_by_mistake_can_be_undone_and_the_kitchen_hears_both_times(evening):
    ortega = evening.sit("Ortega", 2, "1", allergy="sesame")
    evening.do("party.remove", party=ortega)

    evening.undo()

    headings = [ticket.text.split("\n")[0] for ticket in evening.happened("ticket.queued")]
    assert headings == ["ALLERGY", "ALLERGY WITHDRAWN", "ALLERGY"]
    assert evening.board().tables[0].party == ortega


def test_an_undo_lasts_half_an_hour_however_busy_the_night(evening):
    evening.do("table.block", table="1", id="block")
    for number in range(150):
        evening.do("shift.set", pace_minutes=number % 2 + 1)
    evening.wait(minutes=30)

    assert evening.board().undo[-1].action == "block"
    evening.do("undo", action="block")
    assert evening.board().tables[0].state == "free"


def test_an_undo_never_removes_what_the_guest_has_said_since(evening):
    ortega = evening.join("Ortega")
    evening.do("party.note", party=ortega, allergy="egg", id="note")
    evening.ready(ortega, "1", id="ready")
    evening.text(ortega, "my son has a peanut allergy")

    evening.do("undo", action="ready")
    with pytest.raises(Refusal, match="has changed Ortega's allergy since"):
        evening.do("undo", action="note")

    assert "peanut" in evening.party(ortega).allergy


def test_a_quote_that_was_texted_and_undone_gets_a_correction(evening):
    ortega = evening.join("Ortega", quote_minutes=20)
    evening.do("party.quote", party=ortega, quote_minutes=90)

    evening.undo()
    send_correction(evening)

    assert "7:20 pm" in evening.texts(ortega, "correction")[0].body


def test_a_no_show_that_is_undone_is_told_that_the_table_is_still_theirs(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    evening.do("party.no_show", party=ortega)

    evening.undo()
    send_correction(evening)

    assert "still have your table" in evening.texts(ortega, "correction")[0].body


def test_a_text_that_the_action_stopped_goes_after_all(evening):
    evening.link_down()
    ortega = evening.join("Ortega")
    evening.do("party.leave", party=ortega)

    evening.undo()
    evening.link_up()

    assert evening.kinds_sent(ortega) == ["confirmation"]


def test_an_undo_needs_the_role_that_the_action_needed():
    evening = Evening(site_text(STAFF))
    evening.do("guest.edit", mobile="312 555 0142", name="Nadia", id="edit", by="Morgan")
    evening.do("table.block", table="1", id="block", by="Ana")

    with pytest.raises(Refusal, match="takes a manager"):
        evening.do("undo", action="edit", by="Robin")
    with pytest.raises(Refusal, match="takes a host"):
        evening.do("undo", action="block", by="Ana")
    evening.do("undo", action="edit", by="Morgan")


def test_nothing_is_put_back_across_a_jump_of_the_clock(evening):
    evening.ready(evening.join("Ortega"), "1", id="ready")
    evening.do("clock.jump", seconds=-3600)

    with pytest.raises(Refusal, match=r"clock has been corrected|30 minutes"):
        evening.do("undo", action="ready")


def test_undoing_a_note_keeps_an_allergy_that_the_guest_has_texted_too(evening):
    adams = evening.join("Adams")
    evening.do("party.note", party=adams, allergy="peanut allergy", notes="Window")
    evening.text(adams, "peanut allergy")

    evening.undo()

    assert (evening.party(adams).allergy, evening.party(adams).notes) == ("peanut allergy", "")


def test_an_allergy_texted_while_removed_by_mistake_comes_back_with_the_party(evening):
    mobile = evening.mobile(evening.join("Adams"))
    evening.do("party.remove", party="adams")
    evening.text(mobile, "my son has a peanut allergy")

    evening.undo()

    assert evening.party("adams").allergy == "my son has a peanut allergy"


def test_the_failure_of_a_mistyped_number_goes_with_its_undo(evening):
    ortega = evening.join("Ortega")
    mobile, token = evening.mobile(ortega), evening.party(ortega).token
    evening.do("party.edit", party=ortega, mobile="3125550171")
    assert evening.party(ortega).token != token
    evening.do("text.failed", to="+13125550171", code=30006)
    assert evening.alerts("text_failed")

    evening.undo()

    assert not evening.alerts("text_failed") and evening.party(ortega).token == token
    evening.ready(ortega, "1")
    assert evening.kinds_sent(mobile)[-1] == "ready"


@pytest.mark.parametrize("is_a_landline", [True, False])
def test_removing_a_number_ends_their_link_unless_no_text_had_reached_it(evening, is_a_landline):
    ortega = evening.join("Ortega")
    token = evening.party(ortega).token
    if is_a_landline:
        evening.do("text.failed", to=evening.mobile(ortega), code=30006)

    evening.do("party.edit", party=ortega, mobile="")

    assert (evening.party(ortega).token == token) is is_a_landline


def test_a_mistyped_number_that_was_sent_nothing_needs_no_correction(evening):
    ortega = evening.join("Ortega")
    evening.link_down()
    evening.do("party.edit", party=ortega, mobile="3125550171")

    evening.undo()

    assert not evening.alerts("correction")
