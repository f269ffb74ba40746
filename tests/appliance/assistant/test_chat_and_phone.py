from datetime import timedelta

import pytest

from appliance.waitlist.stages import party_with
from broker.messages.vocabulary import Stage
from tests.support.evening import FRIDAY_AT_SEVEN, Evening, Refusal

CALLER = "+13125550888"


def chat(evening, *messages, **who):
    for message in messages:
        shown = evening.do("chat.say", body=message, **(who or {"session": "visitor-1"}))
    return [line["body"] for line in shown["lines"]]


def call(evening, *turns, caller=CALLER):
    """A turn that starts with # is keyed. Returns the last reply."""
    for turn in ("", *turns):
        said = {"digits": turn[1:]} if turn.startswith("#") else {"speech": turn}
        reply = evening.do("call.turn", call="CA1", caller=caller, **said)
    return reply


def test_a_visitor_joins_in_the_chat_and_gives_an_allergy(busy):
    chat(busy, "table for 3", "Dana", "312 555 0888", "sesame")
    party = party_with(busy.house, CALLER)
    assert (party.name, party.size, party.source, party.allergy) == ("Dana", 3, "web", "sesame")


def test_typing_a_waiting_guests_number_shows_and_changes_nothing(busy):
    ortega = busy.join("Ortega", mobile=CALLER)
    talk = ("table for 3", "Dana", "{}", "no", "how long?", "we're 5 now", "LEAVE", "STOP")

    theirs = chat(busy, *(each.format("312 555 0888") for each in talk), session="a")
    party = busy.party(ortega)
    assert (party.name, party.size, party.stage) == ("Ortega", 2, Stage.WAITING)
    assert CALLER not in busy.house.opt_outs
    unused = chat(busy, *(each.format("312 555 0889") for each in talk[:4]), session="b")
    assert theirs[1:8:2] == unused[1::2]


@pytest.mark.parametrize("number", ["+44 7700 900123", "876 555 0123", "900 555 0123"])
def test_the_chat_will_not_text_abroad(busy, number):
    chat(busy, "table for 3", "Dana", number)
    assert not busy.happened("text.queued")


def test_a_status_page_chat_acts_for_its_party_and_shows_no_texts(busy):
    ortega = busy.join("Ortega")
    busy.text(ortega, "a private remark")
    lines = chat(busy, "we're 3 now", token=busy.party(ortega).token)
    assert busy.party(ortega).size == 3
    assert len(lines) == 2


def test_staff_answer_a_visitor_in_their_chat(busy):
    chat(busy, "do you have parking?")
    (thread,) = busy.board().threads
    busy.do("thread.write", thread=thread.id, body="Round the back.", by="Robin")
    assert busy.do("chat.ask", session="visitor-1")["lines"][-1]["body"] == "Round the back."
    assert not busy.alerts("unanswered")


def test_a_caller_joins_by_speech_and_the_allergy_reaches_the_kitchen(busy):
    reply = call(
        busy, "Two.", "Yes.", "It's Maria.", "My daughter is allergic to eggs.", "No, thanks."
    )
    assert reply["then"] == "hang_up"

    party = party_with(busy.house, CALLER)
    assert (party.name, party.size, party.source) == ("Maria", 2, "phone")
    busy.release("1")
    busy.seat(party.id, "1")
    assert "allergic to eggs" in busy.happened("ticket.queued")[-1].text


def test_a_caller_with_no_caller_id_joins_by_keypad_alone(busy):
    assert "45 minutes" in call(busy, "#1", "#2", caller="")["say"]
    for digits in ("1", "1", "3125550888", "2"):
        reply = busy.do("call.turn", call="CA1", digits=digits)
    assert reply["then"] == "hang_up"
    assert party_with(busy.house, CALLER).size == 2


def test_a_caller_can_have_the_link_instead(busy_online):
    call(busy_online, "#1", "#2", "#3")
    assert "https://juniper.example/join" in busy_online.texts(CALLER)[0].body


@pytest.mark.parametrize(
    "turns", [("#0",), ("I left my coat there",), ("", ""), ("I want to complain",), ("cancel us",)]
)
def test_anything_else_goes_to_the_manager(busy, turns):
    ortega = busy.join("Ortega", mobile=CALLER)
    reply = call(busy, *turns)
    assert (reply["then"], reply["transfer_to"]) == ("transfer", "+13125550999")
    assert busy.stage(ortega) is Stage.WAITING


def test_a_caller_can_switch_to_spanish(busy):
    reply = call(busy, "#9", "#2")
    assert reply["language"] == "es"
    assert "Abrimos hoy" in reply["say"]


def test_out_of_hours_a_caller_can_go_on_standby():
    morning = Evening(start=FRIDAY_AT_SEVEN - timedelta(hours=9))
    call(morning, "yes", "four", "tomorrow", "seven thirty", "Kim")
    (request,) = morning.house.requests
    assert (request.size, request.earliest.hour, request.latest.hour) == (4, 19, 20)


def test_out_of_hours_a_message_is_taken_and_shown_once():
    morning = Evening(start=FRIDAY_AT_SEVEN - timedelta(hours=9))
    assert call(morning, "no")["then"] == "take_message"
    for speech in ("", "This is Lee about the private room."):
        morning.do("call.message", call="CA1", caller=CALLER, speech=speech)
    (alert,) = morning.alerts("call_message")
    assert "(312) 555-0888" in alert.message
    assert "private room" in alert.message


def test_an_expired_link_opens_no_chat(busy):
    with pytest.raises(Refusal, match="expired"):
        chat(busy, "hello", token="not-a-token")


@pytest.mark.parametrize(
    ("answers", "allergy"),
    [
        (("n/a",), ""),
        (("not sure",), ""),
        (("déjame preguntar", "no"), ""),
        (("hold on", "yes, jackfruit"), "yes, jackfruit"),
        (("my daughter, to jackfruit",), "my daughter, to jackfruit"),
        (("no just okra",), "no just okra"),
        (("no just hungry",), ""),
        (("yes", "how long is it", "okra"), "okra"),
    ],
)
def test_answers_to_the_allergy_question(busy, answers, allergy):
    chat(busy, "table for 3", "Dana", "312 555 0888", *answers)
    assert party_with(busy.house, CALLER).allergy == allergy


def test_a_caller_who_opens_with_an_allergy_can_still_join(busy):
    call(busy, "my son has a peanut allergy", "yes", "three", "Brooks")
    party = party_with(busy.house, CALLER)
    assert (party.name, party.size, party.allergy) == ("Brooks", 3, "my son has a peanut allergy")


@pytest.mark.parametrize(
    "turns",
    [
        ("do you have gluten free options", "no"),
        ("my son is having an allergic reaction",),
        ("you served my wife peanuts last night",),
    ],
)
def test_a_caller_who_rang_about_the_allergy_itself_gets_a_person(busy, turns):
    assert call(busy, *turns)["then"] == "transfer"
