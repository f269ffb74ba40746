import pytest

from appliance.outbox.texts import MAX_WAITING_FOR_STRANGERS, queue_text
from appliance.shift.alerts import (
    MAX_ALERTS,
    MAX_TEXTS_FOR_ONE_ALERT,
    MAX_TEXTS_OF_A_KIND_AN_HOUR,
    raise_alert,
)
from broker.messages.kinds import AlertKind, TextKind
from broker.messages.vocabulary import Audience
from kiosk.pages.health import HealthPage
from tests.kiosk.host import Host
from tests.support.evening import Evening, Refusal, site_text

MANAGER = "+13125550199"
COMPLAINT = "this is a disgrace, I want to speak to a manager"


def managed(more=""):
    return Evening(site_text(more, restaurant=f'manager_mobile = "{MANAGER}"'))


def stranger(number):
    return f"+1773555{number:04}"


def reply_to(evening, mobile):
    queue_text(evening.house, mobile, TextKind.REPLY, "We open at five.")


def test_the_manager_is_not_texted_about_her_own_phones_automatic_reply():
    evening = managed()
    evening.text(stranger(1), COMPLAINT)
    evening.text(MANAGER, f"For anything urgent, call the office. {COMPLAINT}")

    assert len(evening.texts(MANAGER, "alert")) == 1


def test_one_guests_complaints_reach_the_managers_phone_only_a_few_times():
    evening = managed()
    for number in range(20):
        evening.text(stranger(1), f"{COMPLAINT} {'!' * number}")

    assert len(evening.texts(MANAGER)) == MAX_TEXTS_FOR_ONE_ALERT


def test_many_complaints_do_not_keep_other_news_from_the_manager():
    evening = managed()
    evening.join("Ortega", quote_minutes=5)
    for number in range(20):
        evening.text(stranger(number), COMPLAINT)
    evening.wait(minutes=21)

    *complaints, overdue = evening.texts(MANAGER)
    assert len(complaints) == MAX_TEXTS_OF_A_KIND_AN_HOUR and "Ortega" in overdue.body


def test_a_flood_of_one_kind_of_alert_pushes_out_only_its_own(evening):
    raise_alert(evening.house, Audience.SERVER, AlertKind.OCCASION, "A birthday")
    for number in range(MAX_ALERTS + 5):
        kind, about = AlertKind.ESCALATION, str(number)
        raise_alert(evening.house, Audience.HOST, kind, "Complaint", about=about, urgent=True)

    assert len(evening.alerts()) == MAX_ALERTS and evening.alerts("occasion")


def test_a_waiting_guest_goes_first_and_then_a_stranger_who_has_written_once(evening):
    evening.link_down()
    for number in range(300):
        reply_to(evening, stranger(number % 10))
    reply_to(evening, stranger(99))
    ortega = evening.join("Ortega")
    assert len(evening.house.outbox) == MAX_WAITING_FOR_STRANGERS + 1

    evening.link_up()

    order = [text.to for text in evening.happened("text.sent")]
    assert order[0] == evening.mobile(ortega) and stranger(99) in order[:12]


def test_strangers_can_spend_only_a_third_of_the_budget():
    evening = managed("[house]\ntexts_per_day = 30\n")
    ortega = evening.join("Ortega")
    for number in range(40):
        reply_to(evening, stranger(number))
    evening.text(ortega, "how long?")

    assert sum(len(evening.kinds_sent(stranger(number))) for number in range(40)) == 10
    assert evening.kinds_sent(ortega) == ["confirmation", "reply"]
    assert "not on the list" in evening.texts(MANAGER)[0].body


def test_past_the_budget_only_ready_texts_and_confirmations_go_and_the_manager_is_told():
    evening = managed("[house]\ntexts_per_day = 10\n")
    for number in range(10):
        evening.join(f"Guest{number}", quote_minutes=0)
    late = evening.join("Late", quote_minutes=10)
    evening.text(late, "how long?")
    evening.wait(minutes=11)
    evening.ready(late, "1")

    assert evening.kinds_sent(late) == ["confirmation", "ready"]
    assert evening.kinds_sent(MANAGER) == ["alert"] and evening.alerts("text_budget")
    assert evening.board().texts_today > evening.board().texts_per_day == 10
    host = Host(evening)
    host.stand.switch_to(HealthPage)
    assert "of today’s 10 texts used" in host.sees()
    with pytest.raises(Refusal, match="budget"):
        evening.do("thread.write", thread=evening.mobile(late), body="Hello")

    evening.wait(hours=12)
    assert evening.board().texts_today == 0 and not evening.alerts("text_budget")
