"""The public application in front of the hub's real rules."""

import re
from datetime import timedelta

import pytest

from broker.accounts import objection
from tests.cloudlink.rig import ANA, BEN, PUBLIC_URL, Front
from tests.cloudlink.till.test_webhooks import SECRET, post_generic
from tests.support.evening import Evening, site_text


@pytest.fixture
def evening():
    return Evening(site_text(restaurant=f'public_url = "{PUBLIC_URL}"'))


@pytest.fixture
def front(evening):
    def ask(command):
        assert objection("cloudlink", command) is None
        evening.events += evening.replay.run(command, evening.now)
        return evening.replay.last_answer

    front = Front(till={"secret": SECRET})
    front.desk.ask_hub, front.desk.now = ask, lambda: evening.now
    return front


def link(evening, mobile, kind):
    [text] = evening.texts(mobile, kind)
    return re.search(rf"{PUBLIC_URL}([\w/-]+)", text.body)[1]


@pytest.mark.parametrize("last_orders", [False, True])
def test_the_form_tells_a_stranger_nothing_about_a_waiting_number(front, evening, last_orders):
    evening.wait(minutes=170 if last_orders else 0)
    for table in ("1", "2", "11", "12", "21", "31"):
        evening.sit(f"At {table}", 2, table)
    ortega = evening.join("Ortega", mobile=ANA)

    waiting, unknown = (
        front.browser.post("/join", data={"name": "Sam", "size": 4, "mobile": mobile}).text
        for mobile in (ANA, BEN)
    )

    assert waiting.replace(ANA[-4:], BEN[-4:]) == unknown
    assert ("full until closing" in unknown) == last_orders
    assert (evening.party(ortega).name, evening.party(ortega).size) == ("Ortega", 2)


def test_the_chat_tells_a_stranger_nothing_about_a_waiting_number(front, evening):
    evening.join("Ortega", mobile=ANA)

    def transcript(mobile):
        browser = front.app.test_client()
        for words in ("Can I join the list for 4? Name is Sam, no bar", mobile, "how long?"):
            page = browser.post("/chat", data={"body": words}, follow_redirects=True)
        return re.findall(r'<p class="ours">.*</p>', page.text.replace(mobile[-4:], ""))

    assert transcript(ANA) == transcript(BEN)
    assert evening.texts(BEN, "confirmation")


@pytest.mark.parametrize(
    "number", ["+44 7400 123456", "876.210.1234", "tel8762101234", "8 7 6 2 1 0 1 2 3 4"]
)
def test_the_chat_cannot_have_a_text_sent_abroad(front, evening, number):
    for words in ("Can I join the list for 4? Name is Sam, no bar", number):
        front.browser.post("/chat", data={"body": words})

    assert evening.happened("text.queued") == []


def test_a_status_link_works_for_the_visit_and_then_expires(front, evening):
    evening.join("Ortega", mobile=ANA)
    status = link(evening, ANA, "confirmation")
    left = front.browser.post(
        f"{status}/leave", data={"reason": "changed_plans"}, follow_redirects=True
    )
    assert "You’re no longer on the list" in left.text

    evening.wait(hours=12, minutes=1)
    assert front.browser.get(status).status_code == 404


def test_a_guest_who_opts_in_on_their_page_can_rate_the_visit_next_morning(front, evening):
    ortega = evening.join("Ortega", mobile=ANA)
    front.browser.post(link(evening, ANA, "confirmation"), data={"action": "marketing_on"})
    evening.seat(ortega, "1")
    evening.wait(hours=1)
    evening.release("1")
    evening.wait(hours=16)

    rating = link(evening, ANA, "rating")
    page = front.browser.post(rating, data={"stars": 2}, follow_redirects=True)
    assert "What could we have done better?" in page.text
    page = front.browser.post(rating, data={"stars": 2, "comment": "Slow"}, follow_redirects=True)
    assert "What could we have done better?" not in page.text


def test_the_standby_form_is_confirmed_by_text(front, evening):
    form = {"name": "Ortega", "size": 2, "mobile": ANA, "date": "2027-01-16", "flexible_days": 0}
    front.browser.post("/standby", data=form | {"earliest": "19:00", "latest": "20:00"})

    assert evening.texts(ANA, "standby_confirmation")


def test_the_last_partys_check_does_not_mark_the_next_party_paid(front, evening):
    def close_check(opened_minutes_ago):
        opened_at = evening.now - timedelta(minutes=opened_minutes_ago)
        times = {"opened_at": opened_at.isoformat(), "closed_at": evening.now.isoformat()}
        return post_generic(front, {"id": opened_minutes_ago, "table": "12", **times}).json

    evening.sit("Chen", 4, "12")
    evening.wait(minutes=60)

    assert not close_check(opened_minutes_ago=150)["applied"]
    assert close_check(opened_minutes_ago=55)["applied"]


def test_anything_else_is_shown_again_and_its_allergy_survives_a_second_save(front, evening):
    ortega = evening.join("Ortega", mobile=ANA, notes="Slow payer")
    form = f"{link(evening, ANA, 'confirmation')}/preferences"
    front.browser.post(form, data={"notes": "sesame allergy", "was_notes": ""})

    reopened = front.browser.get(form).text
    shown = dict(re.findall(r'name="was_(\w+)" value="([^"]*)"', reopened))
    assert re.search(r'<input(?=[^>]*name="notes")[^>]*value="sesame allergy"', reopened)
    assert "Slow payer" not in reopened

    unchanged = shown | {f"was_{field}": value for field, value in shown.items()}
    front.browser.post(form, data=unchanged | {"occasion": "Birthday"})
    party = evening.party(ortega)
    assert (party.allergy, party.occasion) == ("sesame allergy", "Birthday")
    assert party.notes == "Slow payer / sesame allergy"
