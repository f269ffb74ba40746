"""What a guest's reply does."""

from datetime import timedelta

import pytest

from tests.appliance.standby.standby_story import Standby, january


@pytest.fixture
def batch():
    standby = Standby('policy = "batch"')
    standby.ask("ada", "bo")
    standby.open()
    return standby


@pytest.fixture
def in_turn():
    standby = Standby('policy = "sequential"')
    standby.ask("ada", "bo")
    standby.open()
    return standby


@pytest.mark.parametrize("reply", ["YES", "yes please!", "si", "Sí", "👍", "👍🏽"])
def test_a_plain_yes_accepts(batch, reply):
    batch.text("bo", reply)
    assert batch.winners() == ["bo"]


@pytest.mark.parametrize("reply", ["yes but we're 6 now", "can we do 8 instead?"])
def test_a_yes_with_a_change_goes_to_a_person_who_can_answer_for_them(batch, reply):
    batch.text("bo", reply)
    assert batch.winners() == [] and batch.holding_offers() == ["ada", "bo"]
    assert [thread.unanswered for thread in batch.board().threads if thread.unread] == [True]

    batch.do("standby.answer", request="bo", accept=True)
    assert batch.winners() == ["bo"]


def test_a_guest_on_tonights_list_and_on_standby_is_understood_in_both(batch):
    party = batch.join("Ada", mobile=batch.mobile("ada"), party="tonight", quote_minutes=30)
    batch.text("ada", "how long?")
    assert len(batch.texts("ada", "reply")) == 1 and batch.winners() == []
    batch.text("ada", "yes")
    assert batch.winners() == ["ada"] and batch.stage(party) == "waiting"
    batch.text("ada", "LEAVE")
    assert batch.stage(party) == "walked_away" and batch.stages("ada")[-1] == "converted"


@pytest.mark.parametrize("texts", [("yes", "my son has a nut allergy"), ("nut allergy", "yes")])
@pytest.mark.parametrize("as_a_walk_in", [False, True])
def test_an_allergy_texted_the_day_before_prints_at_the_visit(texts, as_a_walk_in):
    standby = Standby()
    standby.ask("ada")
    standby.open()
    for body in texts:
        standby.text("ada", body)
    booking = {"reservation": "r", "name": "Ada", "size": 2, "starts": january("09T19:00")}
    standby.do("reservations.sync", source="feed", bookings=[{**booking, "allergy": "dairy"}])
    standby.wait_until("09T19:00")

    if as_a_walk_in:
        standby.sit("Ada", 2, "1", mobile=standby.mobile("ada"))
    else:
        standby.do("reservation.arrive", reservation="r", party="p", tables=["1"])

    (ticket,) = standby.happened("ticket.queued")
    assert "nut allergy" in ticket.text and "dairy" in ticket.text
    assert [each.state for each in standby.board().reservations] == ["arrived"]


def test_leave_takes_a_guest_off_standby(in_turn):
    in_turn.text("ada", "LEAVE")
    assert in_turn.stages("ada")[-1] == "expired" and in_turn.holding_offers() == ["bo"]


def test_the_second_yes_hears_that_it_has_gone_and_a_repeated_yes_wins_nothing_more(batch):
    for who in ("ada", "bo", "ada"):
        batch.text(who, "yes")
    assert batch.winners() == ["ada"]
    assert batch.heard("ada") == ["offer", "offer_won", "reply"]
    assert set(batch.heard("bo")) == {"offer", "offer_gone"}


def test_a_late_yes_wins_if_nobody_else_holds_the_offer(in_turn):
    in_turn.wait(minutes=25)
    in_turn.text("ada", "yes")
    assert in_turn.winners() == ["ada"]


def test_a_guest_who_changed_their_request_still_hears_how_their_batch_ended(batch):
    batch.wait(minutes=20)
    batch.ask("bo again", mobile=batch.mobile("bo"), size=3)
    batch.text("ada", "yes")
    assert batch.heard("bo") == ["offer", "offer_gone"]


def test_a_late_yes_gets_a_kind_no_while_someone_else_holds_the_offer(in_turn):
    in_turn.wait(minutes=15)
    in_turn.text("ada", "yes")
    assert in_turn.heard("ada") == ["offer", "offer_gone"] and in_turn.holding_offers() == ["bo"]


def test_after_an_outage_the_first_to_answer_wins_whatever_order_replies_arrive_in(batch):
    offered = batch.now
    batch.link_down()
    batch.wait(minutes=40)
    for who, minutes in (("ada", 9), ("bo", 4)):
        sent_at = offered + timedelta(minutes=minutes)
        batch.arrives_by_webhook(who, "yes", sent_at)
    assert batch.winners() == []
    batch.link_up()
    assert batch.winners() == ["bo"] and batch.heard("ada") == ["offer", "offer_gone"]


def test_an_offer_does_not_lapse_unheard_and_the_host_is_asked(in_turn):
    in_turn.link_down()
    in_turn.wait(minutes=5)
    in_turn.text("ada", "yes")
    in_turn.wait(minutes=30)
    assert in_turn.holding_offers() == ["ada"] and len(in_turn.alerts("offer_unheard")) == 1

    in_turn.link_up()

    assert in_turn.winners() == ["ada"] and in_turn.heard("bo") == []
    assert in_turn.alerts("offer_unheard") == []


def test_a_yes_sent_before_the_offer_went_is_no_answer_to_it():
    standby = Standby()
    standby.ask("ada")
    standby.link_down()
    standby.open()
    standby.text("ada", "yes")
    standby.link_up()
    assert standby.winners() == [] and standby.holding_offers() == ["ada"]


def test_a_yes_that_arrives_after_the_slot_has_passed_wins_nothing(batch):
    batch.link_down()
    batch.text("ada", "yes")
    batch.wait_until("09T19:10")
    batch.link_up()
    assert batch.winners() == [] and "offer_gone" in batch.heard("ada")


def test_a_jump_of_the_clock_does_not_end_an_offer(in_turn):
    in_turn.now += timedelta(hours=1)
    in_turn.do("clock.jump", seconds=3600)
    in_turn.wait(minutes=9)
    assert in_turn.holding_offers() == ["ada"]


def test_the_host_calls_a_winner_whose_confirmation_failed(batch):
    batch.text("ada", "yes")
    batch.do("text.failed", to=batch.mobile("ada"), code=30003)
    assert "(312) 555-0100" in batch.alerts("winner_untold")[0].message


def test_an_offer_that_ran_out_in_an_outage_stands_until_the_host_answers(in_turn):
    in_turn.link_down()
    in_turn.wait(minutes=15)
    in_turn.link_up()
    in_turn.wait(minutes=5)
    assert in_turn.holding_offers() == ["ada"]

    in_turn.do("alert.dismiss", alert=in_turn.alerts("offer_unheard")[0].id)
    in_turn.wait(minutes=1)

    assert in_turn.holding_offers() == ["bo"]
