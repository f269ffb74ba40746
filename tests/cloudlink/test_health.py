import pytest

from broker.server import free_port
from cloudlink.health import check_delivery, check_public_address, check_twilio
from cloudlink.listener import Listener
from cloudlink.texts.twilio_gateway import TwilioGateway
from provisioning.demo.twilio import TwilioStandIn
from tests.cloudlink.rig import ANA, PUBLIC_URL, Front, credentials_for


@pytest.fixture
def twilio():
    with TwilioStandIn() as stand_in:
        yield stand_in


def trouble(twilio, public_url=None, repair=True, **credentials):
    gateway = TwilioGateway(credentials_for(twilio).model_copy(update=credentials))
    checks = check_twilio(gateway, public_url, repair)
    return " ".join(f"{check.detail} {check.fix}" for check in checks if not check.ok)


def test_a_new_numbers_sample_reply_is_noticed(twilio):
    assert "sample reply" in trouble(twilio, repair=False)
    twilio.text(ANA, "hello")
    assert len(twilio.received(ANA)) == 1


def test_with_no_public_address_the_sample_reply_is_switched_off(twilio):
    assert trouble(twilio) == ""
    twilio.text(ANA, "hello")
    assert twilio.received(ANA) == []


def test_the_number_follows_the_public_address_as_it_changes(twilio):
    trouble(twilio, "https://old.invalid")
    trouble(twilio, PUBLIC_URL + "/")
    assert twilio.account.sms_url == f"{PUBLIC_URL}/twilio/text"
    assert twilio.account.voice_url == f"{PUBLIC_URL}/twilio/call"

    trouble(twilio, None)
    assert twilio.account.sms_url == twilio.account.voice_url == ""


def test_call_forwarding_that_someone_else_set_up_is_left_alone(twilio):
    twilio.account.voice_url = "https://forwarding.invalid/front-desk"

    assert trouble(twilio, PUBLIC_URL) == ""
    assert twilio.account.voice_url == "https://forwarding.invalid/front-desk"


def test_wrong_credentials_a_wrong_number_and_no_internet_are_told_apart(twilio):
    assert "auth token" in trouble(twilio, account_sid="AC" + "1" * 32)
    assert "not on this account" in trouble(twilio, number=ANA)
    twilio.online = False
    assert "internet" in trouble(twilio)


@pytest.mark.parametrize("standing", ["trial", "suspended"])
def test_an_account_that_cannot_text_is_named_before_any_guest_is_texted(twilio, standing):
    setattr(twilio.account, standing, True)

    assert standing in trouble(twilio)
    assert "internet" not in trouble(twilio)


def test_one_filtered_text_is_a_guests_problem_and_three_are_the_restaurants():
    assert check_delivery([None, None, 30007]).ok
    assert check_delivery([30006, 30006, 30006]).ok
    assert "filtering" in check_delivery([30007, 30007, 30007]).detail


def test_the_public_address_must_lead_to_this_very_cloudlink():
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    listener = Listener(Front().app, "127.0.0.1", port, "127.0.0.1")
    try:
        assert check_public_address(url, "proof").ok
        assert not check_public_address(url, "another appliance").ok
    finally:
        listener.close()
    assert not check_public_address(url, "proof").ok
