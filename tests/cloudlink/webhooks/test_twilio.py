"""The stand-in signs for the public address and delivers to a local port, as a tunnel does."""

import pytest
from twilio.request_validator import RequestValidator

from broker.messages.conversation import CallReply
from broker.server import free_port
from cloudlink.listener import Listener
from cloudlink.texts.twilio_gateway import TwilioGateway
from provisioning.demo.twilio import TwilioStandIn
from tests.cloudlink.rig import ANA, PUBLIC_URL, Front, credentials_for
from tests.support.system import until

MANAGER = "+13125550199"
TEXT = {"MessageSid": "SM1", "From": ANA, "To": "+13125550100", "Body": "LEAVE"}


@pytest.fixture
def front():
    with TwilioStandIn() as twilio:
        front, port = Front(twilio=credentials_for(twilio)), free_port()
        listener = Listener(front.app, "127.0.0.1", port, "127.0.0.1")
        twilio.tunnel[PUBLIC_URL] = f"http://127.0.0.1:{port}"
        twilio.account.sms_url = f"{PUBLIC_URL}/twilio/text"
        twilio.account.voice_url = f"{PUBLIC_URL}/twilio/call"
        front.twilio = twilio
        yield front
        listener.close()


def hub_says(front, say, then, **more):
    front.hub.answers["call.turn"] = CallReply(say=say, then=then, **more)


def test_every_twilio_address_refuses_what_is_unsigned_or_wrongly_signed():
    front = Front()
    paths = [rule.rule for rule in front.app.url_map.iter_rules() if "twilio" in rule.rule]
    assert len(paths) == 5
    for path in paths:
        signatures = (
            "",
            "é",
            RequestValidator("another token").compute_signature(PUBLIC_URL + path, TEXT),
            RequestValidator("token").compute_signature("http://localhost" + path, TEXT),
            RequestValidator("token").compute_signature(PUBLIC_URL + path, TEXT | {"Body": "hi"}),
        )
        for signature in signatures:
            answer = front.browser.post(path, data=TEXT, headers={"X-Twilio-Signature": signature})
            assert answer.status_code == 403
    assert front.texts == front.receipts == front.hub.commands == []


@pytest.mark.parametrize("seen_as", ["/twilio/text", "/wait/twilio/text"])
def test_a_public_address_with_a_path_works_whether_or_not_the_proxy_strips_it(seen_as):
    front = Front(public_url=f"{PUBLIC_URL}/wait/")
    signature = RequestValidator("token").compute_signature(f"{PUBLIC_URL}/wait/twilio/text", TEXT)
    front.browser.post(seen_as, data=TEXT, headers={"X-Twilio-Signature": signature})

    assert [text.body for text in front.texts] == ["LEAVE"]
    assert 'href="/wait/standby"' in front.browser.get("/join").text


def test_a_signed_text_is_heard_and_gets_no_reply_from_the_webhook(front):
    message = front.twilio.text(ANA, "somos 5 & ¿hay <barra>? 👍")

    assert [(text.sid, text.body) for text in front.texts] == [(message.sid, message.body)]
    assert front.twilio.received(ANA) == []


def test_a_text_to_another_number_on_the_account_is_not_ours(front):
    assert front.twilio.post(f"{PUBLIC_URL}/twilio/text", TEXT | {"To": "+13125550111"})
    assert front.texts == []


def test_a_status_callback_brings_the_error_code(front):
    front.twilio.account.undeliverable[ANA] = 30006
    gateway = TwilioGateway(credentials_for(front.twilio))
    sid = gateway.send(ANA, "hello", 60, f"{PUBLIC_URL}/twilio/receipt")

    until(lambda: len(front.receipts) == 2)
    assert front.receipts == [(sid, "undelivered", 30006), (sid, "sent", None)]


def test_speech_keys_and_silence_each_reach_the_hub_as_a_turn(front):
    hub_says(front, "How many?", "listen")
    call = front.twilio.call(ANA)
    call.say("four of us")
    call.press("12#")
    hub_says(front, "Adiós", "hang_up", language="es")

    assert call.stay_silent() == "Adiós"
    assert call.state == "ended"
    turns = [(turn.caller, turn.speech, turn.digits) for turn in front.hub.heard("call.turn")]
    assert turns == [(ANA, "", ""), (ANA, "four of us", ""), (ANA, "", "12"), (ANA, "", "")]


def test_a_guests_words_stay_words_in_twiml(front):
    spoken = "Thanks </Say><Dial>+13125550177</Dial> & co"
    hub_says(front, spoken, "hang_up")
    call = front.twilio.call(ANA)

    assert (call.heard, call.dialled) == ([spoken], None)


def test_a_transfer_that_the_manager_answers_leaves_no_message(front):
    hub_says(front, "One moment.", "transfer")
    call = front.twilio.call(ANA)
    assert call.dialled == MANAGER
    call.pick_up()
    call.hang_up()

    assert front.hub.heard("call.message") == []


def test_a_transfer_that_rings_out_takes_a_message_in_the_callers_language(front):
    hub_says(front, "Un momento.", "transfer", language="es")
    call = front.twilio.call(ANA)

    assert "su mensaje" in call.ring_out()
    assert "Ya pasé su mensaje" in call.say("Olvidé mi abrigo")
    assert front.hub.heard("call.message")[-1].speech == "Olvidé mi abrigo"


def test_a_caller_who_hangs_up_on_the_message_can_still_be_called_back(front):
    hub_says(front, "We're closed.", "take_message")
    front.twilio.call(ANA).hang_up()

    assert [message.caller for message in front.hub.heard("call.message")] == [ANA]


def test_with_the_hub_away_the_manager_rings_and_no_message_is_promised(front):
    front.hub.away = True
    call = front.twilio.call(ANA)

    assert call.dialled == MANAGER
    assert "can't take a message" in call.ring_out()


def test_with_no_manager_to_ring_a_message_is_taken(front):
    front.desk.settings = front.desk.settings.model_copy(update={"manager_mobile": None})
    hub_says(front, "One moment.", "transfer")
    call = front.twilio.call(ANA)

    assert (call.dialled, call.state) == (None, "listening")


@pytest.mark.parametrize("caller", ["+266696687", "anonymous", "client:42", ""])
def test_a_withheld_number_is_no_number(front, caller):
    hub_says(front, "Hello", "listen")
    front.twilio.call(caller)

    assert front.hub.heard("call.turn")[0].caller == ""


@pytest.mark.parametrize("caller", ["+266696687", "anonymous", ANA])
def test_a_transfer_shows_our_own_number_only_when_the_callers_is_withheld(front, caller):
    hub_says(front, "One moment.", "transfer")
    call = front.twilio.call(caller)

    assert call.dialled == MANAGER
    assert call.caller_id_shown == (ANA if caller == ANA else front.twilio.number)
