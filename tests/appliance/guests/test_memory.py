import json

import pytest

from appliance.reservations.allergies import together
from tests.appliance.ratings.test_ratings import GUEST, dined, token_next_morning
from tests.support.evening import Refusal, site_text
from tests.support.recorded import files_holding, recorded

NEIGHBOUR = "+13125550456"


def known(evening):
    return evening.do("guest.ask", mobile=GUEST)


def come_again(evening, party="again", **fields):
    evening.wait(days=7)
    return evening.join("Ortega", party=party, mobile=GUEST, **fields)


def visit_with_an_allergy(evening, *, remember):
    evening.join("Ortega", mobile=GUEST)
    token = evening.party("ortega").token
    evening.do("visit.note", token=token, allergy="tamarind", remember_allergy=remember)
    evening.seat("ortega", "1")
    evening.release("1")


def test_visits_and_missed_tables_are_listed_and_a_mistake_leaves_no_entry(evening):
    evening.do("section.set", section="A", server="Ana")
    evening.sit("Ortega", 2, "1", mobile=GUEST)
    evening.release("1")
    evening.do("table.unrelease", table="1")
    assert not known(evening)["past"]
    evening.release("1")
    evening.wait(days=1)
    booking = {"name": "Ortega", "size": 4, "mobile": GUEST, "starts": evening.now}
    evening.do("reservation.put", reservation="b", **booking)

    evening.do("reservation.no_show", reservation="b")

    past = [(each["day"], each["came"], each["server"]) for each in known(evening)["past"]]
    assert past == [("2027-01-09", False, ""), ("2027-01-08", True, "Ana")]
    evening.do("reservation.restore", reservation="b")
    assert len(known(evening)["past"]) == 1


def test_tags_reach_the_server_and_are_bounded_and_hold_no_allergy(evening):
    for number in range(8):
        evening.do("guest.note", mobile=GUEST, name="Ortega", tag=f"Tag {number}")
    for tag, cause in (("Ninth", "8 tags"), ("nut allergy", "prints no ticket"), ("x" * 25, "24")):
        with pytest.raises(Refusal, match=cause):
            evening.do("guest.note", mobile=GUEST, tag=tag)
    evening.do("guest.note", mobile=GUEST, untag="tag 0")

    evening.sit("Ortega", 2, "1", mobile=GUEST)

    assert "Visit 1. Tag 1, Tag 2" in evening.alerts("regular")[0].message


def test_an_allergy_is_not_remembered_unless_the_guest_asks(evening):
    visit_with_an_allergy(evening, remember=False)

    assert evening.party(come_again(evening)).allergy == ""


@pytest.mark.parametrize(("answer", "printed"), [(None, 1), ("It does", 1), ("Not tonight", 0)])
def test_a_remembered_allergy_is_asked_about_and_prints_unless_they_say_no(
    evening, answer, printed
):
    visit_with_an_allergy(evening, remember=True)
    come_again(evening)
    (question,) = evening.alerts("confirm_allergy")
    for action in question.actions:
        if action.label == answer:
            evening.do(**action.command)

    evening.seat("again", "2")

    tickets = evening.happened("ticket.queued", party="again")
    assert ["tamarind" in each.text for each in tickets] == [True] * printed
    assert bool(evening.alerts("confirm_allergy")) == (answer is None)
    assert known(evening)["allergy"] == "tamarind"


def test_whoever_types_their_number_into_the_form_can_neither_read_nor_remove_it(evening):
    visit_with_an_allergy(evening, remember=True)
    token = evening.party(come_again(evening, source="web")).token
    assert evening.do("visit.ask", token=token)["allergy"] == ""

    evening.do("visit.note", token=token, allergy="egg", remember_allergy=True)
    assert evening.party("again").allergy == known(evening)["allergy"] == "tamarind / egg"
    evening.do("visit.note", token=token, allergy="", remember_allergy=False)

    assert evening.party("again").allergy == known(evening)["allergy"] == "tamarind"


def test_staff_forget_an_allergy_on_request(evening):
    evening.sit("Ortega", 2, "1", mobile=GUEST, allergy="tamarind")
    evening.do("allergy.remember", party="ortega")
    assert known(evening)["allergy"] == "tamarind"

    evening.do("guest.note", mobile=GUEST, forget_allergy=True)
    evening.do("party.note", party="ortega", allergy="tamarind and egg")

    assert known(evening)["allergy"] == ""


def test_a_poor_rating_waits_two_weeks_to_be_rung_back():
    evening = dined()
    evening.do("rating.give", token=token_next_morning(evening), stars=2, comment="Cold soup")
    evening.wait(days=10)
    (guest,) = evening.do("rating.to_ring")["guests"]
    assert (guest["mobile"], guest["comment"], guest["waited_minutes"]) == (GUEST, "Cold soup", 25)

    evening.do("rating.rung", party=guest["party"], by="Morgan")
    assert not evening.do("rating.to_ring")["guests"]
    assert [(each["stars"], each["rung_by"]) for each in known(evening)["past"]] == [(2, "Morgan")]
    evening.undo()
    assert evening.do("rating.to_ring")["guests"]

    evening.wait(days=5)
    assert not evening.house.ratings


@pytest.mark.parametrize("how", ["on request", "by staying away"])
def test_all_that_is_remembered_is_exported_and_erased(tmp_path, how):
    details = ("tamarind", "Oboist", "Ortega")
    with recorded(tmp_path, site_text("\n[privacy]\nguest_months = 1\n")) as evening:
        visit_with_an_allergy(evening, remember=True)
        evening.do("guest.note", mobile=GUEST, tag="Oboist")
        evening.wait(days=2)
        evening.do("sheet.note", words="Ortega left a scarf")
        (kept,) = evening.do("guest.export", mobile=GUEST)["records"]["guests"]
        assert all(word in json.dumps(kept) for word in (*details, "Remember this", "2027-01-08"))

        if how == "on request":
            evening.do("guest.erase", mobile=GUEST)
        else:
            evening.wait(days=32)

        assert files_holding(tmp_path, *details) == []


def test_a_mistaken_not_tonight_is_undone_and_the_kitchen_told_again(evening):
    visit_with_an_allergy(evening, remember=True)
    come_again(evening, tables=["2"])
    evening.do("allergy.confirm", party="again", applies=False)

    evening.undo()

    tickets = [
        each.text.splitlines()[0] for each in evening.happened("ticket.queued", party="again")
    ]
    assert tickets == ["ALLERGY", "ALLERGY WITHDRAWN", "ALLERGY"]
    assert evening.alerts("confirm_allergy") and evening.alerts("allergy")


@pytest.mark.parametrize(
    ("remembered", "tonight"),
    [("fish", "shellfish"), ("nuts", "pine nuts"), ("fish", "fish sauce"), ("nuts", "not nuts")]
    + [("nuts", note) for note in ("fine with egg, nuts", "nuts, egg are fine", "nuts. outgrown")]
    + [("nuts", "ok: egg; nuts"), ("nuts", "handles egg, nuts"), ("soja", "puede comer pan, soja")],
)
def test_an_allergy_is_not_lost_inside_another(evening, remembered, tonight):
    evening.sit("Ortega", 2, "1", mobile=GUEST, allergy=remembered)
    evening.do("allergy.remember", party="ortega")
    evening.release("1")

    come_again(evening, tables=["2"], allergy=tonight)

    assert evening.party("again").allergy == f"{tonight} / {remembered}"
    assert evening.alerts("confirm_allergy")
    ticket = evening.happened("ticket.queued", party="again")[-1].text
    assert f"/ {remembered}" in " ".join(ticket.lower().split())
    assert together(tonight, remembered) == f"{tonight} / {remembered}"
    assert together(remembered, tonight) == f"{remembered} / {tonight}"


@pytest.mark.parametrize(
    "note", ["egg, nuts / fish", "Nuts. Carries an EpiPen", "fine with egg / nuts / not fish"]
)
def test_an_allergy_that_a_note_already_lists_is_not_repeated(note):
    assert together(note, "nuts") == note


def have_remembered(evening, allergy):
    evening.sit("Ortega", 2, "1", mobile=GUEST, allergy=allergy)
    evening.do("allergy.remember", party="ortega")
    evening.release("1")


@pytest.mark.parametrize(
    ("first", "later"),
    [("Nuts", "nuts"), ("nuts.", "NUTS!"), ("nuts\nsesame", None), ("nuts,  sesame", None)],
)
def test_an_allergy_does_not_pile_up_from_visit_to_visit(evening, first, later):
    have_remembered(evening, first)
    for visit in ("second", "third"):
        come_again(evening, visit, tables=["2"], allergy=later)
        if evening.alerts("confirm_allergy"):
            evening.do("allergy.confirm", party=visit)
        evening.do("allergy.remember", party=visit)
        assert evening.party(visit).allergy.lower().count("nuts") == 1
        evening.release("2")


def test_not_tonight_removes_an_allergy_that_was_written_on_two_lines(evening):
    have_remembered(evening, "nuts\nsesame")
    come_again(evening)
    evening.do("allergy.confirm", party="again", applies=False)
    assert evening.party("again").allergy == ""


@pytest.mark.parametrize("before", ["nut allergy", "egg, nut allergy"])
@pytest.mark.parametrize("by_text", [True, False])
def test_not_tonight_keeps_what_was_said_again_tonight(evening, before, by_text):
    have_remembered(evening, before)
    again = come_again(evening)
    if by_text:
        evening.text(again, "nut allergy")
    else:
        evening.do("party.note", party=again, allergy="nut allergy", seen_allergy="")
    evening.do("allergy.confirm", party=again, applies=False)
    assert evening.party(again).allergy == "nut allergy"


def test_an_allergy_that_still_applies_is_put_back_on_a_rewritten_note(evening):
    have_remembered(evening, "nuts")
    token = evening.party(come_again(evening)).token
    evening.do("visit.note", token=token, allergy="nuts, fish")
    evening.do("visit.note", token=token, allergy="fish")
    evening.do("allergy.confirm", party="again")
    assert evening.party("again").allergy == "fish / nuts"


def test_remembering_another_allergy_keeps_one_that_did_not_apply_tonight(evening):
    visit_with_an_allergy(evening, remember=True)
    evening.do("allergy.confirm", party=come_again(evening), applies=False)
    evening.do("party.edit", party="again", name="Ana Ortega", mobile=GUEST)
    evening.do("party.note", party="again", allergy="egg")

    evening.do("allergy.remember", party="again")

    assert (evening.party("again").allergy, known(evening)["allergy"]) == ("egg", "tamarind / egg")
    assert not evening.alerts("confirm_allergy")


def test_correcting_a_mistyped_number_leaves_each_guest_only_their_own_allergy(evening):
    visit_with_an_allergy(evening, remember=True)
    evening.do("allergy.remember", party=come_again(evening, allergy="egg"))

    evening.do("party.edit", party="again", mobile=NEIGHBOUR)

    assert known(evening)["allergy"] == "tamarind"
    assert evening.do("guest.ask", mobile=NEIGHBOUR)["allergy"] == "egg"
    evening.undo()
    assert known(evening)["allergy"] == "tamarind / egg"


def test_a_number_given_late_brings_its_remembered_allergy(evening):
    visit_with_an_allergy(evening, remember=True)
    evening.wait(days=7)
    evening.join("Ortega", party="again", mobile=None)

    evening.do("party.edit", party="again", mobile=GUEST)

    assert evening.party("again").allergy == "tamarind" and evening.alerts("confirm_allergy")


def test_a_forgotten_allergy_does_not_come_back_with_the_tick_box(evening):
    visit_with_an_allergy(evening, remember=True)
    token = evening.party(come_again(evening)).token
    evening.do("guest.note", mobile=GUEST, forget_allergy=True)
    with pytest.raises(Refusal, match="First confirm"):
        evening.do("allergy.remember", party="again")

    evening.do("visit.note", token=token, allergy="egg", remember_allergy=True)

    assert known(evening)["allergy"] == "egg"


def test_the_server_is_told_a_note_about_a_guest_who_has_no_tag(evening):
    evening.do("guest.note", mobile=GUEST, name="Ortega", notes="Last time the soup was cold")

    evening.sit("Ortega", 2, "1", mobile=GUEST)

    assert "the soup was cold" in evening.alerts("regular")[0].message
