import pytest

from broker.messages.parsing import parse_command
from tests.support.evening import Refusal


def sent(evening, party):
    return [text.body for text in evening.happened("text.sent", to=evening.mobile(party))]


def test_a_place_is_given_as_it_is_when_the_text_goes(evening):
    first, second = evening.join("Adams"), evening.join("Baker")
    evening.link_down()
    ortega = evening.join("Ortega")
    evening.wait(seconds=30)
    evening.seat(first, "1")
    evening.do("party.leave", party=second)

    evening.link_up()

    assert "number 1 in line" in sent(evening, ortega)[0]


def test_a_promise_that_has_slipped_is_not_confirmed(evening):
    evening.sit("Adams", 2, "1"), evening.sit("Baker", 2, "2")
    evening.link_down()
    ortega = evening.join("Ortega", quote_minutes=5)
    evening.wait(minutes=8)

    evening.link_up()

    assert "About 45 min, around 7:53 pm" in sent(evening, ortega)[0]


def hold_the_reply(evening, party, body):
    """It is written while the link is up, which then drops before it can go."""
    command = {"from": evening.mobile(party), "body": body}
    evening.house.shift.link_up = False
    evening.replay.writer.apply(parse_command({"type": "text.receive", **command}), evening.now)
    evening.wait(seconds=30)


def test_a_reply_gives_the_place_that_they_have_now(evening):
    first, ortega = evening.join("Adams"), evening.join("Ortega")
    hold_the_reply(evening, ortega, "how much longer?")
    evening.seat(first, "1")

    evening.link_up()

    assert "number 1" in sent(evening, ortega)[-1]
    assert evening.house.threads[evening.mobile(ortega)].lines[-1].body == sent(evening, ortega)[-1]


def test_nobody_seated_is_told_to_come_to_the_front(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    hold_the_reply(evening, ortega, "how much longer?")
    summons = evening.do("thread.ask", thread=evening.mobile(ortega))["quick_replies"][1]
    evening.do("thread.write", thread=evening.mobile(ortega), body=summons)
    evening.seat(ortega)

    evening.link_up()

    assert evening.kinds_sent(ortega) == ["confirmation", "ready"]


def test_start_catches_a_guest_up_with_the_ready_text_that_they_missed(evening):
    ortega = evening.join("Ortega")
    evening.text(ortega, "STOP")
    evening.ready(ortega, "1")

    evening.text(ortega, "START")

    [row] = evening.board().queue
    assert "ready" in evening.kinds_sent(ortega)
    assert (row.state, row.call_them, evening.alerts("call_them")) == ("to arrive", "", [])


def test_text_again_with_no_internet_says_to_call(evening):
    ortega = evening.join("Ortega")
    evening.ready(ortega, "1")
    evening.link_down()

    assert "resend" not in evening.board().queue[0].more_steps
    with pytest.raises(Refusal, match=r"Call Ortega \(2\) on \(312\) 555-0100"):
        evening.do("party.resend", party=ortega)
