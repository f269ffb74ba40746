from datetime import timedelta

from cloudlink.texts.gateway import Incoming
from tests.cloudlink.rig import ANA, BEN, NotingHub


def bodies(line):
    return [text.body for text in line.hub.heard("text.receive")]


def push(line, message):
    line.inbound.hear(Incoming(message.sid, message.sender, message.body, line.clock.now()))


def test_a_reply_is_passed_on_with_its_sid_and_the_carriers_time(line):
    message = line.twilio.text(ANA, "omw 👍")
    line.run()

    [text] = line.hub.heard("text.receive")
    assert (text.id, text.sender, text.body) == (message.sid, ANA, "omw 👍")
    assert text.sent_at == message.sent_at


def test_a_reply_is_passed_on_once_across_webhook_polls_and_a_restart(line):
    message = line.twilio.text(ANA, "omw")
    push(line, message)
    line.run(2)
    assert bodies(line) == ["omw"]

    line.hub = NotingHub()
    line.restart()
    push(line, message)
    line.run(2)
    assert bodies(line) == []


def test_a_webhook_is_passed_on_before_twilios_list_shows_it(line):
    line.run()
    line.inbound.hear(Incoming("SM1", ANA, "here", line.clock.now()))
    line.inbound.step()

    assert bodies(line) == ["here"]


def test_after_an_outage_replies_come_in_order_and_only_then_is_the_link_up(line):
    line.run()
    line.twilio.online = False
    line.run(3)
    for count in range(260):
        line.clock.seconds += 600
        line.twilio.text(ANA, str(count))
    line.twilio.online = True
    push(line, line.twilio.text(BEN, "yes"))
    line.run(2)

    assert bodies(line) == [*map(str, range(260)), "yes"]
    assert line.hub.types()[2:] == ["link.down", *["text.receive"] * 261, "link.polled", "link.up"]


def test_replies_sent_while_cloudlink_was_off_are_fetched(line):
    line.run()
    line.clock.seconds += 3600
    line.twilio.text(ANA, "still there?")
    line.clock.seconds += 3600
    line.restart()
    line.run()

    assert bodies(line) == ["still there?"]


def test_a_new_appliance_does_not_answer_the_numbers_old_texts(line):
    line.twilio.text(ANA, "last week")
    line.clock.seconds += 3600
    line.path = line.path.with_name("new.sqlite3")
    line.restart()
    line.run()

    assert bodies(line) == []


def test_a_reply_that_twilio_lists_late_is_still_found(line):
    line.clock.seconds += 60
    line.twilio.text(ANA, "second")
    line.run()
    late = line.twilio.text(BEN, "first")
    late.sent_at -= timedelta(seconds=40)
    line.run()

    assert bodies(line) == ["second", "first"]


def test_replies_are_not_declared_fetched_until_the_hub_has_them(line):
    line.run()
    line.hub.away = True
    line.twilio.text(ANA, "omw")
    line.run()
    polled_at = line.clock.now()
    line.run(20)
    line.hub.come_back()
    assert line.hub.types()[2:] == ["text.receive"]

    line.inbound.step()
    assert line.hub.commands[-1].type == "link.polled"
    assert line.hub.commands[-1].through <= polled_at


def test_one_failed_poll_is_not_an_outage(line):
    line.twilio.online = False
    line.run()

    assert line.hub.commands == []


def test_bad_credentials_take_the_link_down_at_once_and_say_why(line):
    line.twilio.account.auth_token = "rotated"
    line.run()

    assert "auth token" in line.hub.heard("link.down")[0].problem


def test_a_restarted_hub_is_told_again_that_the_link_is_down(line):
    line.twilio.online = False
    line.run(5)
    line.inbound.hub_may_have_restarted()
    line.run()

    assert line.hub.types() == ["link.down", "link.down"]


def test_carrier_keywords_are_passed_on_and_twilios_own_answers_are_not(line):
    for word in ("STOP", "YES", "HELP"):
        line.twilio.text(ANA, word)
    line.run()

    assert bodies(line) == ["STOP", "YES", "HELP"]
    assert len(line.twilio.received(ANA)) == 3


def test_half_an_emoji_or_an_unreadable_text_holds_up_no_other(line):
    line.twilio.text(ANA, "no nuts \ud83d")
    line.inbound.hear(Incoming("SM1", "x" * 99, "from nobody", line.clock.now()))
    line.run()
    line.twilio.text(BEN, "omw")
    line.run()

    assert bodies(line) == ["no nuts ?", "omw"]
    assert line.hub.heard("link.up")
