import pytest

from broker.messages.vocabulary import Stage
from tests.support.evening import Refusal

ACTIONS = [
    ("party.join", {"party": "new", "name": "New", "size": 2}),
    ("party.join", {"party": "new", "name": "New", "size": 2, "tables": ["2"]}),
    ("party.note", {"party": "waits", "allergy": "nuts", "seating": "booth"}),
    ("party.edit", {"party": "waits", "name": "Other", "size": 3, "mobile": ""}),
    ("party.quote", {"party": "waits", "quote_minutes": 50}),
    ("party.reorder", {"party": "waits", "position": 1}),
    ("party.next_up", {"party": "waits", "tables": ["11"]}),
    ("party.ready", {"party": "waits", "tables": ["2"]}),
    ("party.ready", {"party": "called", "tables": ["2"]}),
    ("party.seat", {"party": "waits", "tables": ["2"]}),
    ("party.seat", {"party": "called"}),
    ("party.unready", {"party": "called"}),
    ("party.extend", {"party": "called"}),
    ("party.leave", {"party": "waits"}),
    ("party.move", {"party": "sits", "tables": ["11", "12"]}),
    ("table.paid", {"table": "11"}),
    ("table.clear", {"table": "11"}),
    ("table.release", {"table": "11"}),
    ("table.block", {"table": "2"}),
    ("section.set", {"section": "B", "closed": True, "server": "Ana"}),
    ("shift.set", {"pace_minutes": 10, "paused": True, "host_name": "Sam"}),
]


def the_room(evening):
    board = evening.board()
    facts = ("id", "name", "size", "mobile", "stage", "tables", "next_up", "allergy", "seating")
    return (
        [[getattr(party, fact) for fact in facts] for party in (*board.queue, *board.seated)],
        [party.grace_ends for party in board.queue],
        [(table.state, table.party) for table in board.tables],
        [(section.server, section.closed) for section in board.sections],
        (board.pace_minutes, board.paused, board.host_name, board.finished),
        [(guest.visits, guest.no_shows) for guest in evening.house.guests],
    )


@pytest.mark.parametrize(("action", "fields"), ACTIONS)
def test_undo_puts_the_room_back_as_it_was(evening, action, fields):
    evening.sit("Sits", 4, "11", mobile="312 555 0142")
    evening.ready(evening.join("Called"), "1")
    evening.join("Waits", quote_minutes=30)
    before = the_room(evening), evening.party("waits").promised_at

    evening.do(action, by="Robin", **fields)
    assert (the_room(evening), evening.party("waits").promised_at) != before
    evening.undo()

    assert the_room(evening) == before[0]


def test_an_undo_after_the_text_has_gone_offers_a_correction(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")

    evening.undo()
    assert not evening.texts(ortega, "correction")
    evening.do(**evening.alerts("correction")[0].actions[0].command)

    assert "mistake" in evening.texts(ortega, "correction")[0].body
    assert not evening.alerts("correction")


def test_an_undo_before_the_text_has_gone_just_stops_it(evening):
    ortega = evening.join("Ortega")
    evening.link_down()
    evening.ready(ortega, "1")

    evening.undo()
    evening.link_up()

    assert "ready" not in evening.kinds_sent(ortega)
    assert not evening.alerts("correction")


def test_undoing_a_release_makes_the_party_that_it_called_next_up_again(evening):
    adams, ortega = evening.sit("Adams", 4, "11"), evening.join("Ortega")
    evening.do("party.next_up", party=ortega, tables=["11"])
    evening.release("11")

    evening.do("table.unrelease", table="11", turn=1)

    assert (evening.stage(adams), evening.stage(ortega)) == (Stage.SEATED, Stage.WAITING)
    assert evening.party(ortega).next_up == ("11",)
    assert evening.alerts("correction")


def test_a_release_cannot_be_undone_once_others_have_sat_there(evening):
    evening.sit("Adams", 2, "1")
    evening.release("1", id="press")
    evening.sit("Baker", 2, "1")

    with pytest.raises(Refusal, match="changed hands"):
        evening.do("undo", action="press")


def test_a_second_tap_on_undo_does_not_redo_the_mistake(evening):
    ortega = evening.join("Ortega")
    evening.do("party.leave", party=ortega, id="slip")
    evening.do("undo", action="slip")

    with pytest.raises(Refusal):
        evening.do("undo", action="slip")

    assert evening.stage(ortega) is Stage.WAITING
    assert [each.label for each in evening.board().undo] == ["Added Ortega (2)"]
