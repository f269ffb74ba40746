import subprocess
import sys
from dataclasses import astuple

from twilio.rest import Client

from cloudlink.texts.twilio_gateway import Number
from tests.cloudlink.rig import ANA

URL = "https://wait.example.com/twilio"


def test_our_requests_and_readings_are_those_of_twilio_s_own_classes(line, monkeypatch):
    twilio, gateway, since = line.twilio, line.gateway, line.clock.now()
    for count in range(60):
        twilio.account.receive(ANA, f"Text {count}")
    twilio.account.undeliverable[ANA] = 30006
    requests, answer = [], twilio.answer
    monkeypatch.setattr(twilio, "answer", lambda *asked: requests.append(asked) or answer(*asked))

    sid = gateway.send(ANA, "Ready & waiting, señora", 600, URL)
    gateway.send(ANA, "Ready", 600, None)
    gateway.sent_to(ANA)
    fetched, received = gateway.fetch(sid), gateway.received_since(since)
    gateway.number()
    gateway.account_trouble()
    gateway.point_number(Number(twilio.account.number_sid, True, URL, ""))
    ours, requests[:] = list(requests), []

    client = Client(twilio.account_sid, twilio.auth_token)
    client.api.base_url = twilio.base_url
    text = {"to": ANA, "from_": twilio.number, "validity_period": 600}
    client.messages.create(**text, body="Ready & waiting, señora", status_callback=URL)
    client.messages.create(**text, body="Ready")
    client.messages.list(to=ANA, from_=twilio.number, limit=50)
    one = client.messages(sid).fetch()
    listed = client.messages.list(to=twilio.number, date_sent_after=since, page_size=50)
    client.incoming_phone_numbers.list(phone_number=twilio.number, limit=1)
    client.api.account.fetch()
    client.incoming_phone_numbers(twilio.account.number_sid).update(
        sms_url=URL, sms_method="POST", voice_url="", voice_method="POST"
    )

    assert ours == requests and len(ours) == 9
    assert astuple(fetched) == (sid, one.to, one.body, one.status, 30006, one.date_created)
    assert [astuple(each) for each in reversed(received)] == [
        (each.sid, each.from_, each.body, each.date_sent) for each in listed
    ]


def test_cloudlink_and_the_printer_start_without_their_largest_libraries():
    code = "import sys, cloudlink.service, kiosk.printer.service; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"twilio.rest", "flask", "icalendar", "PIL", "escpos.capabilities"} & set(loaded)
