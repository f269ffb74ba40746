import pytest

from appliance.hub.first_run import MISSES_ALLOWED, MISSES_COUNT_FOR_SECONDS
from appliance.site.pins import pin_matches
from broker.accounts import objection
from broker.messages.opening import WelcomeAsk
from provisioning.install.first_site import new_site_text
from tests.support.staff_web import Phone, Restaurant

ANSWERS = {"name": 'Café "Juniper"', "timezone": "America/Denver", "manager": "Sam", "pin": "4821"}


@pytest.fixture
def new(tmp_path):
    with Restaurant(tmp_path, new_site_text("UTC"), admin=lambda request: None) as restaurant:
        yield restaurant


def test_the_code_makes_the_first_manager_once(new):
    code, phone, rival = new.do("welcome.ask")["code"], Phone(new.app), Phone(new.app)
    rivals_form = rival.form("/", "Start")

    reply = phone.submit("/", "Start", code=f"{code[:4]} {code[4:]}", **ANSWERS)

    assert "0 of 8 done" in phone.read(reply.json["location"])
    assert (new.site.restaurant.name, new.board.timezone) == ('Café "Juniper"', "America/Denver")
    assert pin_matches(new.site.staff[0].pin, "4821")
    assert "4821" not in new.site_path.read_text()
    assert "set up already" in rival.send(rivals_form, code=code, **ANSWERS).json["reason"]
    assert not new.board.is_new


def test_guessing_is_cut_short_whichever_phone_does_it(new):
    code = new.do("welcome.ask")["code"]

    def attempt(typed):
        return Phone(new.app).submit("/welcome", "Start", code=typed, **ANSWERS).json

    for _ in range(MISSES_ALLOWED):
        assert "not the code" in attempt("１２３")["reason"]
    assert "Too many" in attempt(code)["reason"]
    new.wait(seconds=MISSES_COUNT_FOR_SECONDS)
    assert attempt(code)["location"] == "/settings/opening"


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ({"pin": "12"}, "4 to 8 digits"),
        ({"country": "XX"}, "country code"),
        ({"manager": " "}, "A name must not be blank"),
    ],
)
def test_a_mistake_is_named_and_the_stand_stays_new(new, mistake, reason):
    code = new.do("welcome.ask")["code"]

    reply = Phone(new.app).submit("/welcome", "Start", code=code, **(ANSWERS | mistake))

    assert reason in reply.json["reason"]
    assert new.board.is_new


def test_the_code_is_on_no_board_and_the_web_cannot_ask_for_it(new):
    assert new.do("welcome.ask")["code"].encode() not in new.board.encode()
    assert objection("web", WelcomeAsk())


def test_the_code_is_never_taken_over_plain_http(new):
    phone = Phone(new.app)
    form = phone.form("/welcome", "Start")
    phone.client.environ_base["REMOTE_ADDR"] = "192.168.1.9"

    assert phone.client.get("/welcome").location == "https://localhost/welcome"
    assert phone.send(form, code=new.do("welcome.ask")["code"], **ANSWERS).status_code == 403
