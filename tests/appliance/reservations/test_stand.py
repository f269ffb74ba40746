import json
from datetime import timedelta

import pytest

from broker.messages.reservations import ReservationPut
from broker.messages.vocabulary import Stage, TableState
from tests.support.evening import Refusal


def book(evening, minutes=20, **fields):
    starts = evening.now + timedelta(minutes=minutes)
    fields = {"reservation": "r", "name": "Chen", "size": 4, "tables": ["21"], **fields}
    evening.do("reservation.put", starts=starts, **fields)


def states(evening):
    return [view.state for view in evening.board().reservations]


def test_a_reservation_is_booked_then_held_then_late_then_released(evening):
    book(evening, minutes=31)
    seen = []
    for minutes in (0, 1, 31, 14):
        evening.wait(minutes=minutes)
        table = next(each for each in evening.board().tables if each.name == "21")
        seen.append((*states(evening), table.state))

    assert seen == [
        ("booked", TableState.FREE),
        ("held", TableState.HELD),
        ("late", TableState.HELD),
        ("released", TableState.FREE),
    ]


def test_the_host_can_keep_holding_a_released_table(evening):
    book(evening, minutes=0)
    evening.wait(minutes=15)
    (alert,) = evening.alerts("reservation_released")

    evening.do(**alert.actions[0].command)
    evening.wait(minutes=14)

    assert states(evening) == ["late"] and evening.alerts("reservation_released") == []


def test_guests_who_are_due_go_ahead_of_walk_ins_and_early_ones_do_not(evening):
    evening.join("Walkin")
    book(evening, minutes=10)
    book(evening, minutes=90, reservation="later")

    evening.do("reservation.arrive", reservation="later", party="early")
    evening.do("reservation.arrive", reservation="r", party="chen")

    assert [party.id for party in evening.board().queue] == ["chen", "walkin", "early"]
    assert evening.happened("party.joined", party="chen")[0].position == 1


def test_a_bookings_allergy_survives_an_edit_and_reaches_the_kitchen(evening):
    book(evening, allergy="sesame")
    edit = ReservationPut(reservation="r", name="Chen", size=3, starts=evening.now)
    evening.do(**json.loads(edit.encode()))
    evening.do("reservation.arrive", reservation="r", party="chen", tables=["21"])
    assert "sesame" in evening.happened("ticket.queued", party="chen")[0].text


@pytest.mark.parametrize("box", ["name", "notes", "occasion"])
def test_an_allergy_that_staff_cleared_does_not_come_back_on_arrival(evening, box):
    written = {box: "Sam (nut allergy)"}
    book(evening, **written)
    assert evening.house.reservations["r"].allergy

    book(evening, **written, allergy="sesame")
    book(evening, **written, allergy="")
    evening.do("reservation.arrive", reservation="r", party="chen", tables=["21"])

    assert evening.party("chen").allergy == ""


def test_clearing_one_allergy_does_not_hide_another_that_staff_were_never_shown(evening):
    book(evening, notes="nut allergy")
    evening.house.reservations["r"].accessibility = "allergic to shellfish"
    book(evening, notes="nut allergy", allergy="")

    evening.do("reservation.arrive", reservation="r", party="chen")

    assert evening.party("chen").allergy == "allergic to shellfish"


def test_a_guest_who_also_joined_the_list_is_one_party(evening):
    walk_in = evening.join("Chen", 4)
    book(evening, mobile=evening.mobile(walk_in), allergy="sesame")
    evening.do("reservation.arrive", reservation="r", party="twice", tables=["21"])
    assert evening.stage(walk_in) is Stage.SEATED and "twice" not in evening.house.parties
    assert evening.party(walk_in).allergy == "sesame"


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("reservation.cancel", {}),
        ("reservation.release", {}),
        ("reservation.remove", {}),
        ("reservation.arrive", {"party": "chen"}),
        ("reservation.arrive", {"party": "chen", "tables": ["21"]}),
        ("reservation.put", {"name": "X", "size": 2, "starts": "2027-01-09T19:00:00-06:00"}),
    ],
)
def test_every_action_can_be_undone(evening, command, fields):
    book(evening, notes="Window")
    before = evening.board()
    evening.do(command, reservation="r", **fields)

    evening.undo()

    after = evening.board()
    assert after.reservations == before.reservations
    assert (after.queue, after.seated) == ((), ())


def test_what_cannot_be_right_is_refused(evening):
    with pytest.raises(Refusal, match="no table 99"):
        book(evening, tables=["99"])
    book(evening, minutes=24 * 60)
    assert states(evening) == ["upcoming"]
    with pytest.raises(Refusal, match="is for Sat 9 Jan"):
        evening.do("reservation.arrive", reservation="r", party="chen")
    evening.do("reservation.cancel", reservation="r")
    with pytest.raises(Refusal, match="marked cancelled"):
        evening.do("reservation.arrive", reservation="r", party="chen")


def test_last_nights_reservations_are_forgotten(evening):
    book(evening)
    evening.wait(hours=12)
    assert len(evening.house.reservations) == 0
