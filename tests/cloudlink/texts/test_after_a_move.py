"""The spare's journal lacks the old Pi's last minute. Twilio's list has it."""

import pytest

from cloudlink.texts import journal
from tests.cloudlink.rig import ANA

READY = "Juniper: your table is ready. See Robin. We will hold it for 10 minutes."
JOINED = "Juniper: you are number {} on the list, about {} min. Follow it at https://j.example/v/{}"


@pytest.fixture
def spare(line):
    line.journal.note_the_move(line.clock.now())
    line.restart()
    return line


def old_pi_sent(line, *bodies):
    for body in bodies:
        line.gateway.send(ANA, body, 600, None)
        line.clock.seconds += 2


def offer(line, job_id, kind, body):
    line.offer(line.job(job_id).model_copy(update={"kind": kind, "body": body}), times=2)


def test_what_the_old_pi_said_is_not_said_again_in_other_numbers(spare):
    old_pi_sent(spare, JOINED.format(3, 20, "abc"))

    offer(spare, "joined", "confirmation", JOINED.format(2, 15, "xyz"))
    offer(spare, "ready", "ready", READY)

    assert spare.twilio.received(ANA) == [JOINED.format(3, 20, "abc"), READY]


def test_a_host_who_sends_the_ready_text_once_more_is_obeyed(spare):
    old_pi_sent(spare, READY)

    offer(spare, "ready", "ready", READY)
    assert (len(spare.twilio.sent()), spare.hub.types()) == (1, ["text.sent"])
    offer(spare, "again", "ready", READY)
    assert len(spare.twilio.sent()) == 2


def test_a_ready_text_that_was_taken_back_does_not_count_as_telling_them(spare):
    old_pi_sent(spare, READY, "Sorry, that was a mistake.")

    offer(spare, "ready", "ready", READY)

    assert (len(spare.twilio.sent()), spare.hub.types()) == (2, ["text.dropped"])


def test_a_persons_words_must_match_exactly_and_yesterdays_never_do(spare):
    old_pi_sent(spare, READY)
    spare.clock.seconds += 86400
    old_pi_sent(spare, "We can seat you at table 4 by the window")

    offer(spare, "staff", "staff", "We can seat you at table 9 by the window")
    offer(spare, "ready", "ready", READY)

    assert len(spare.twilio.sent()) == 4


def test_the_doubt_passes(spare, monkeypatch):
    monkeypatch.setattr(journal, "JOBS_IN_DOUBT_AFTER_A_MOVE", 2)
    offer(spare, "one", "reply", "Hello")
    assert spare.journal.has_just_moved
    offer(spare, "two", "reply", "Goodbye")
    assert not spare.journal.has_just_moved
