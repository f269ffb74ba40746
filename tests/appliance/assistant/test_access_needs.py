import pytest

from appliance.waitlist.stages import party_with
from tests.appliance.assistant.test_chat_and_phone import CALLER, call

NEEDS = [
    "my father uses a wheelchair",
    "mom has a walker",
    "we need step-free access",
    "my dad can't do stairs",
    "he can't walk far",
    "I'm on crutches",
    "no stairs please",
    "we have a service dog",
    "my husband is deaf",
    "mi mamá usa silla de ruedas",
    "mi abuelo viene con andador",
]


def reply_to(evening, who, text):
    evening.text(who, text)
    return evening.house.threads[evening.mobile(who)].lines[-1].body


@pytest.mark.parametrize("text", NEEDS)
def test_an_access_need_is_noted_and_alarms_nobody(busy, text):
    ortega = busy.join("Ortega")

    reply = reply_to(busy, ortega, text)

    assert reply.endswith(("that's noted for the host.", "queda anotado."))
    assert busy.party(ortega).accessibility == text
    assert not busy.alerts("escalation") + busy.alerts("on_way")


@pytest.mark.parametrize(
    ("text", "is_noted"),
    [
        ("no wheelchair needed", False),
        ("we don't need an accessible table", False),
        ("no necesitamos silla de ruedas", False),
        ("no wheelchair needed, but dad can't do stairs", True),
        ("no, wheelchair needed", True),
    ],
)
def test_a_need_that_they_say_they_do_not_have_rules_out_no_table(busy, text, is_noted):
    ortega = busy.join("Ortega")
    busy.text(ortega, text)

    assert busy.party(ortega).accessibility == (text if is_noted else "")


@pytest.mark.parametrize("text", ["we have a stroller", "llevamos una carriola"])
def test_a_stroller_is_noted_and_rules_out_no_table(busy, text):
    ortega = busy.join("Ortega", notes="Window")
    busy.text(ortega, text)

    assert (busy.party(ortega).notes, busy.party(ortega).accessibility) == (f"Window / {text}", "")
    assert not busy.alerts("escalation")


@pytest.mark.parametrize("text", ["my father uses a wheelchair", "how long for 3 with a walker?"])
def test_a_need_told_before_joining_reaches_the_host_and_the_party(busy, text):
    busy.text(CALLER, text)
    assert text in busy.alerts("unanswered")[0].message

    busy.text(CALLER, "Ortega, party of 3")
    assert party_with(busy.house, CALLER).accessibility == text


@pytest.mark.parametrize("more", ["", " most days"])
def test_a_caller_with_a_wheelchair_goes_on_joining(busy, more):
    asked = call(busy, f"table for 3, one of us uses a wheelchair{more}")
    assert (asked["then"], "emergency" in asked["say"]) == ("listen", False)

    busy.do("call.turn", call="CA1", caller=CALLER, speech="Dana")
    party = party_with(busy.house, CALLER)
    assert (party.size, "wheelchair" in party.accessibility) == (3, True)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("dad fell out of his wheelchair", "Medical"),
        ("he is slumped in his wheelchair", "Medical"),
        ("mom uses a walker. she has chest pains", "Medical"),
        ("he has gone blind", "Medical"),
        ("she can't stand", "Medical"),
        ("mi papá usa silla de ruedas y se desmayó", "Medical"),
        ("my kid is 5, he can't breathe", "Medical"),
        ("one wheelchair, and she is allergic to nuts", "Allergy"),
        ("silla de ruedas, y es alérgica al maní", "Allergy"),
        ("mi hijo tiene 5 años, no puede comer huevo", "Allergy"),
        ("he loves shellfish", "Allergy"),
        ("he is stuck in his wheelchair", "Access"),
        ("my aunt can't stand for long", "Access"),
        ("dad uses a wheelchair, he has gone all quiet", "Access"),
        ("your host was rude to my mom in a wheelchair", "Complaint"),
        ("my kid is 5, this wait is ridiculous", "Complaint"),
    ],
)
def test_trouble_beside_a_need_still_reaches_the_manager(busy, text, topic):
    reply = reply_to(busy, busy.join("Ortega"), text)

    assert busy.alerts("escalation")[0].message.startswith(topic)
    assert ("emergenc" in reply) is (topic == "Medical")


@pytest.mark.parametrize("text", ["My kid is 5", "mi hijo tiene 5 años", "my daughter is with us"])
def test_who_is_coming_is_no_complaint(busy, text):
    ortega = busy.join("Ortega")
    busy.text(ortega, text)

    assert not busy.alerts("escalation")
    assert text in busy.alerts("unanswered")[0].message
    assert busy.party(ortega).size == 2


@pytest.mark.parametrize("text", ["parking my scooter", "stuck on the ramp", "the link is buggy"])
def test_a_look_alike_is_no_need(busy, text):
    ortega = busy.join("Ortega")
    busy.text(ortega, text)

    assert (busy.party(ortega).accessibility, busy.party(ortega).notes) == ("", "")
