import pytest

from cloudlink.health import check_delivery
from tests.cloudlink.rig import ANA


def test_a_delivered_text_is_reported_and_then_left_alone(line):
    line.offer(line.job())
    line.run(3)

    assert line.hub.types("text") == ["text.sent", "text.delivered"]
    assert line.journal.in_transit() == []


@pytest.mark.parametrize("code", [30003, 30005, 30006, 30007, 39999])
def test_any_failure_to_deliver_is_reported_with_its_code_even_after_a_restart(line, code):
    line.twilio.account.undeliverable[ANA] = code
    line.offer(line.job())
    line.restart()
    line.run(2)

    assert [(failed.job, failed.code) for failed in line.hub.heard("text.failed")] == [
        ("job-1", code)
    ]


def test_a_text_stuck_in_twilios_queue_fails_when_it_stops_being_true(line):
    line.twilio.account.queue_stalled = True
    line.offer(line.job(true_for=60))
    line.run(8, seconds=10)
    line.twilio.account.queue_stalled = False

    assert line.hub.heard("text.failed")[0].code == 30036
    assert line.twilio.received(ANA) == []


def test_a_carrier_that_never_confirms_is_no_failure_and_is_not_asked_for_ever(line):
    line.twilio.account.no_receipts.add(ANA)
    line.offer(line.job())
    line.run(22, seconds=600)

    assert line.hub.types("text") == ["text.sent"]
    assert line.journal.in_transit() == []


def test_callbacks_out_of_order_or_repeated_give_one_outcome(line):
    line.twilio.account.no_receipts.add(ANA)
    line.offer(line.job())
    sid = line.twilio.sent()[0].sid
    for status, code in [("undelivered", 30006), ("sent", None), ("undelivered", 30006)]:
        line.receipts.hear(sid, status, code)
    line.receipts.hear("SM-not-ours", "delivered", None)
    line.receipts.step()

    assert line.hub.types() == ["text.sent", "text.failed"]


def test_a_failure_the_hub_never_heard_is_reported_again_after_a_restart(line):
    line.twilio.account.undeliverable[ANA] = 30006
    line.offer(line.job())
    line.hub.away = True
    line.run(3)
    line.hub = type(line.hub)()
    line.restart()
    line.run(2)

    assert line.hub.types("text") == ["text.sent", "text.failed"]


def test_an_unregistered_number_shows_as_the_restaurants_problem_until_a_text_arrives(line):
    line.twilio.account.registered = False
    line.offer(line.job("first"))
    line.run(2)
    assert "10DLC" in check_delivery(line.receipts.recent_codes).fix

    line.twilio.account.registered = True
    line.offer(line.job("second"))
    line.run(2)
    assert check_delivery(line.receipts.recent_codes).ok


@pytest.mark.parametrize(
    ("switch", "value", "texts", "cause"),
    [
        ("trial", True, 1, "is a trial"),
        ("suspended", True, 1, "is suspended"),
        ("refuses_with", 21408, 3, "that country"),
        ("refuses_with", 99123, 3, "(error 99123). The last 3 texts were refused"),
    ],
)
def test_refused_texts_are_counted_and_their_cause_named(line, switch, value, texts, cause):
    def delivery():
        return check_delivery(line.receipts.recent_codes, line.outbound.refusals)

    setattr(line.twilio.account, switch, value)
    for number in range(texts):
        assert delivery().ok
        line.offer(line.job(f"refused-{number}"))
    assert not delivery().ok and cause in delivery().detail

    setattr(line.twilio.account, switch, None)
    line.offer(line.job("taken"))
    assert delivery().ok


def test_guests_own_bad_numbers_are_not_the_restaurants_problem(line):
    for number in range(4):
        line.offer(line.job(f"job-{number}", to="+1312"))

    assert line.hub.types("text") == ["text.failed"] * 4
    assert check_delivery((), line.outbound.refusals).ok


def test_the_link_s_trouble_is_in_plain_words_and_blames_the_internet_only_when_it_is(line):
    line.twilio.online = False
    line.run(2)
    line.twilio.online, line.twilio.account.suspended = True, True
    line.run(2)

    assert [(down.problem, down.internet_works) for down in line.hub.heard("link.down")] == [
        ("Twilio did not answer: the connection is slow or broke off", False),
        ("The Twilio account is suspended (error 20403)", True),
    ]
