import json

import pytest

from broker import topics
from broker.notebook import Notebook
from broker.presence import Presence
from broker.settings.buttons import PagerSettings
from kiosk.service import NO_TOUCH
from pager.bridge import Bridge
from pager.presses import Memory
from tests.support.staff_web import Restaurant

PAGE, TEACH = "/settings/opening", "/settings/teach"
MOBILE = "+13125550199"


@pytest.fixture
def restaurant(tmp_path):
    with Restaurant(tmp_path) as restaurant:
        restaurant.hub.receive(topics.presence("cloudlink"), b'{"online": true}')
        restaurant.wait()
        yield restaurant


def passed(restaurant):
    return {trial.part for trial in restaurant.board.trials if trial.passed_at}


def ticket(restaurant):
    return restaurant.published(topics.TICKET_JOB).id


def test_only_the_touchscreen_can_pass_its_corners_and_the_test_ends_by_itself(restaurant, manager):
    manager.submit(PAGE, "Light the corners")
    assert "Only the touchscreen" in manager.submit(PAGE, "Stop", passed="true").json["reason"]
    restaurant.wait(minutes=1)
    assert "Not all four were touched" in manager.read(PAGE)

    manager.submit(PAGE, "Try again")
    restaurant.do("trial.end", part="touch", passed=True)

    assert passed(restaurant) == {"touch"}


def test_the_printer_passes_on_its_own_word_and_not_before(restaurant, manager):
    manager.submit(PAGE, "Print a test ticket")
    restaurant.do("ticket.failed", "printer", ticket=ticket(restaurant), problem="Out of paper")
    assert "Out of paper" in manager.read(PAGE)
    assert "by itself" in manager.submit(PAGE, "Stop", passed="true").json["reason"]

    restaurant.do("ticket.printed", "printer", ticket=ticket(restaurant))

    assert passed(restaurant) == {"printer"}


def test_a_printer_that_cannot_answer_needs_someone_to_look(restaurant, manager):
    manager.submit(PAGE, "Print a test ticket")
    restaurant.do("ticket.printed", "printer", ticket=ticket(restaurant), confirmed=False)
    assert not passed(restaurant)

    manager.submit(PAGE, "It came out")

    assert passed(restaurant) == {"printer"}


def test_texting_passes_when_that_mobile_answers(restaurant, manager):
    manager.submit(PAGE, "Send a test text", mobile="(312) 555-0199")
    restaurant.wait()
    restaurant.text("+13125550100", "thanks")
    assert not passed(restaurant)

    restaurant.text(MOBILE, "THANKS")
    restaurant.wait()

    assert passed(restaurant) == {"text"}
    assert len(restaurant.texts[MOBILE]) == 1
    assert not restaurant.board.alerts


def test_with_no_root_to_ask_the_health_page_still_shows_a_missing_touch_panel(restaurant, manager):
    presence = Presence(online=True, checks=(NO_TOUCH,))
    restaurant.hub.receive(topics.presence("kiosk"), presence.encode())
    restaurant.wait()

    assert NO_TOUCH.detail in manager.read("/settings/health")
    assert NO_TOUCH.detail in manager.read(PAGE)


class Buttons:
    """The real bridge, between a Zigbee2MQTT and the restaurant's hub."""

    def __init__(self, restaurant, folder):
        self._restaurant, self._sent = restaurant, []
        notebook = Notebook(Memory(), folder / "presses.json")
        self._bridge = Bridge(notebook, self, restaurant.monotonic)

    def send(self, command, on_answer=None):
        self._sent.append((command, on_answer))

    def press(self, *actions):
        restaurant = self._restaurant
        restaurant.wait(seconds=5)
        settings = restaurant.published(topics.PAGER_SETTINGS)
        self._bridge.configure(PagerSettings.model_validate_json(settings))
        self._bridge.see(restaurant.published(topics.HANDHELD_BOARD))
        for action in actions:
            self._bridge.hear("zigbee2mqtt/window", json.dumps({"action": action}).encode(), False)
        while self._sent:
            command, on_answer = self._sent.pop(0)
            answer = restaurant.answer_to("bridge", json.loads(command.encode()))
            if on_answer:
                on_answer(answer)


def state(restaurant, table):
    return next(each.state for each in restaurant.board.tables if each.name == table)


def test_an_action_that_nobody_knows_is_taught_by_pressing_it(restaurant, manager, tmp_path):
    buttons = Buttons(restaurant, tmp_path)
    restaurant.do("party.seat", party=restaurant.join("Ortega"), tables=["1"])
    buttons.press("knock")
    assert not restaurant.board.trials
    manager.submit(TEACH, "Start listening")

    buttons.press("shake")
    manager.submit(TEACH, "Save", table="1")
    assert not passed(restaurant)
    buttons.press("flip90")
    manager.submit(TEACH, "Save", {"table": ""}, table="1", undoes="true")

    buttons.press("shake")
    assert (state(restaurant, "1"), passed(restaurant)) == ("free", {"button"})
    buttons.press("flip90")
    assert state(restaurant, "1") == "seated"


def test_a_known_button_keeps_its_usual_actions_until_one_is_given_another_table(
    restaurant, manager, tmp_path
):
    buttons = Buttons(restaurant, tmp_path)
    for name, table in (("Ortega", "1"), ("Chen", "2")):
        restaurant.do("party.seat", party=restaurant.join(name), tables=[table])
    manager.submit(TEACH, "Start listening")
    buttons.press("2_initial_press", "2_short_release")
    manager.submit(TEACH, "Save", table="1")
    assert [(each.key, each.action) for each in restaurant.site.buttons] == [(2, None)]
    manager.submit(TEACH, "Done")
    manager.submit(TEACH, "Start listening")
    buttons.press("2_double_press")
    assert state(restaurant, "1") == "free"
    buttons.press("2_long_press")

    double = next(p for p in restaurant.board.trials[0].presses if p.action == "2_double_press")
    manager.submit(TEACH, "Save", {"press": double.model_dump_json()}, table="2")
    buttons.press("2_double_press")

    assert (state(restaurant, "1"), state(restaurant, "2")) == ("seated", "free")
    as_an_older_handheld_reads_it = json.loads(restaurant.published(topics.PAGER_SETTINGS))
    assert as_an_older_handheld_reads_it["buttons"] == [{"name": "window", "table": "1", "key": 2}]
