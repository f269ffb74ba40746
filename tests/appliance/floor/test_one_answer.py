from datetime import timedelta

import pytest

from appliance.quoting.quotes import outlook
from broker.messages.vocabulary import Stage
from tests.support.evening import Evening, Refusal, site_text, table


def test_the_advice_and_the_forecast_agree_that_one_accessible_table_makes_a_pair_accessible():
    pair = table("1", 4, more='accessible = true\njoins = ["2"]') + table("2", 4)
    evening = Evening(site_text(room=pair + table("3", 8, more="accessible = true"), quote=""))
    evening.sit("Eats", 8, "3")

    chen = evening.join("Chen", 8, accessibility="Wheelchair")

    assert evening.board().advice[0].tables == ("1", "2")
    assert outlook(evening.house).parties[chen].minutes == 0


def test_standby_does_not_offer_a_table_at_which_walk_ins_have_just_sat(evening):
    evening.sit("Adams", 4, "21")
    asked = {"name": "Lee", "size": 4, "mobile": "312 555 0190", "date": "2027-01-08"}
    evening.do("standby.request", request="lee", **asked, earliest="19:00", latest="22:00")

    evening.do(
        "standby.open",
        slot="soon",
        starts=evening.now + timedelta(minutes=45),
        seats=4,
        tables=["21"],
    )
    assert not evening.texts("+13125550190", "offer")
    evening.do(
        "standby.open",
        slot="later",
        starts=evening.now + timedelta(hours=2),
        seats=4,
        tables=["21"],
    )
    assert evening.texts("+13125550190", "offer")


@pytest.mark.parametrize("step", ["party.ready", "party.seat"])
def test_twelve_at_a_two_top_is_asked_about_first(evening, step):
    chen = evening.join("Chen", 12)

    with pytest.raises(Refusal, match=r"Table 1 has 2 seats, and Chen is a party of 12\. Go"):
        evening.do(step, party=chen, tables=["1"], sure=False)
    assert evening.stage(chen) is Stage.WAITING
    evening.do(step, party=chen, tables=["1"], sure=True)

    assert evening.party(chen).tables == ("1",)


def test_a_walk_in_in_a_closed_section_is_asked_about_first(evening):
    evening.do("section.set", section="B", closed=True)

    with pytest.raises(Refusal, match=r"Section B is closed\. Go ahead"):
        evening.sit("Adams", 2, "21", sure=False)
    with pytest.raises(Refusal, match=r"Section B is closed$"):
        evening.sit("Adams", 2, "21")

    assert evening.stage(evening.sit("Adams", 2, "21", sure=True)) is Stage.SEATED


def test_a_party_that_moves_keeps_its_minutes_and_stays_paid(evening):
    adams = evening.sit("Adams", 2, "1")
    sat = evening.now
    evening.wait(minutes=70)
    evening.do("table.paid", table="1")

    evening.do("party.move", party=adams, tables=["2"])

    old, new = evening.board().tables[:2]
    assert (old.word, new.word, new.sat_at) == ("Free", "Paid", sat)
    assert evening.alerts("paid")[0].actions[0].command["table"] == "2"


@pytest.mark.parametrize("quote", ["", '\n[quote]\nmethod = "formula"\n'])
def test_a_booking_that_arrives_to_a_full_room_gets_an_honest_quote(quote):
    evening = Evening(site_text(room=table("1", 4), quote=quote))
    evening.sit("Adams", 4, "1")
    booking = {"name": "Chen", "size": 4, "starts": evening.now, "mobile": "312 555 0142"}
    evening.do("reservation.put", reservation="r", **booking)

    evening.do("reservation.arrive", reservation="r", party="chen")

    minutes = evening.party("chen").quote_minutes
    assert 90 <= minutes <= 150
    assert f"About {minutes} min" in evening.texts("chen")[0].body
    assert "no table is free" in evening.alerts("no_table")[0].message


def test_a_suggested_quote_follows_the_room():
    evening = Evening(site_text(room=table("1", 6), quote=""))
    evening.sit("Adams", 6, "1")
    evening.join("Chen", 6)
    assert evening.alerts("quote_needed")[0].actions[0].command["quote_minutes"] > 100

    evening.release("1")

    assert evening.alerts("quote_needed")[0].actions[0].label == "Quote 0 min"


def test_a_removed_party_takes_its_heads_up_with_it_and_the_kitchen_is_told(evening):
    chen = evening.join("Chen", 6)
    assert evening.alerts("heads_up")

    evening.do("party.remove", party=chen)

    assert not evening.alerts("heads_up")
    assert evening.happened("slip.queued")[-1].text.startswith("HEADS-UP WITHDRAWN")


@pytest.mark.parametrize("by_text", [True, False])
def test_a_party_that_is_all_here_is_no_longer_running_late(evening, by_text):
    ortega = evening.join("Ortega")
    evening.text(ortega, "running 20 minutes late")

    if by_text:
        evening.text(ortega, "we're all here")
    else:
        evening.do("party.note", party=ortega, arrival="all_here")

    assert not evening.board().queue[0].running_late
    assert not evening.alerts("late")


@pytest.mark.parametrize(
    ("written", "kept"),
    [("", "peanuts"), ("eggs", "peanuts / eggs"), ("peanuts, eggs", "peanuts, eggs")],
)
def test_no_save_removes_allergy_words_that_its_author_was_not_shown(evening, written, kept):
    ortega = evening.join("Ortega", allergy="egg / peanuts")
    revision = evening.party(ortega).revision

    evening.do("party.note", party=ortega, revision=revision, allergy=written, seen_allergy="egg")

    assert evening.party(ortega).allergy == kept


def test_a_table_freed_by_a_move_is_held_for_whoever_is_next_up(evening):
    adams, ortega = evening.sit("Adams", 2, "1"), evening.join("Ortega")
    evening.do("party.next_up", party=ortega, tables=["1"])

    evening.do("party.move", party=adams, tables=["2"])

    [row] = evening.board().queue
    assert (row.stage, row.offered_tables) == (Stage.WAITING, ("1",))
    assert not evening.texts(ortega, "ready")


def test_a_yes_answers_only_the_question_that_was_asked(evening):
    seat = {"party": evening.join("Chen", 12), "tables": ["21"]}
    with pytest.raises(Refusal) as first:
        evening.do("party.seat", **seat, sure=False)
    evening.do("section.set", section="B", closed=True)

    with pytest.raises(Refusal, match="Section B is closed") as second:
        evening.do("party.seat", **seat, sure=True, sure_of=str(first.value))
    evening.do("party.seat", **seat, sure=True, sure_of=str(second.value))

    assert evening.stage("chen") is Stage.SEATED


def test_the_host_hears_when_next_up_is_for_a_section_that_has_closed(evening):
    evening.sit("Adams", 4, "21")
    evening.do("party.next_up", party=evening.join("Ortega"), tables=["21"])
    evening.do("section.set", section="B", closed=True)

    evening.release("21")

    assert "was not called" in evening.alerts("no_table")[0].message
    assert not evening.party("ortega").next_up
