import json

import pytest

from appliance.web.settings.document import SiteDocument, put
from appliance.web.settings.topics import TOPICS
from appliance.wording.catalogue import defaults
from tests.support.evening import site_text
from tests.support.staff_web import STAFF, Restaurant

COMMENTED = """\
# Juniper, since 1998
[house]
grace_minutes = 10 # the owner insists

# By the window
[[table]]
name = "1"

# By the door
[[table]]
name = "2"

# Ask before changing
[quote]
method = "formula"
"""
BUTTONS = """
[[button]]
name = "window"
table = "1"

[[button]]
name = "door"
table = "2"

[[handheld]]
name = "ana"

[handheld.buttons]
1 = 17
2 = 27

[standby]
never_fill_tables = ["1", "2"]
"""


def drawn(restaurant, name, /, **changes):
    return {**restaurant.site.table[name].model_dump(mode="json"), "was": name, **changes}


def save_plan(manager, *tables, removed=()):
    hidden = dict(manager.form("/settings/house", "Save")["fields"])
    form = {"action": "/settings/floor", "page": "/settings/floor", "fields": hidden.items()}
    return manager.send(form, drawing=json.dumps({"tables": tables, "removed": removed}))


def test_comments_stay_above_what_they_are_about():
    document = SiteDocument(COMMENTED)
    put(document.table("house"), {"grace_minutes": 12, "large_party": 7})
    document.remove("table", document.entries("table")[0])
    document.add("table", {"name": "3"})
    assert str(document) == (
        COMMENTED.replace("10 # the owner insists\n", "12 # the owner insists\nlarge_party = 7\n")
        .replace('[[table]]\nname = "1"\n\n', "")
        .replace('name = "2"\n', 'name = "2"\n\n[[table]]\nname = "3"\n')
    )


def test_tables_written_on_one_line_can_be_changed_too():
    document = SiteDocument('table = [{ name = "1" }, { name = "2" }]\n')
    document.remove("table", document.entries("table")[0])
    document.add("table", {"name": "3"})
    put(document.entries("table")[0], {"seats": 2})
    assert SiteDocument(str(document)).root["table"] == [{"name": "2", "seats": 2}, {"name": "3"}]


def test_saving_any_page_as_it_stands_changes_no_setting(restaurant, manager):
    before = restaurant.site.model_dump()
    for heading in TOPICS:
        reply = manager.submit(f"/settings/{heading}", "Save")
        assert reply.status_code == 200, (heading, reply.json)
    assert restaurant.site.model_dump() == before
    assert "grace_minutes" not in restaurant.site_path.read_text()


def test_a_new_grace_period_counts_from_the_next_ready_text(restaurant, manager):
    for name, mobile in (("Ortega", "+13125550142"), ("Kim", "+13125550143")):
        restaurant.join(name, mobile=mobile)
    restaurant.do("party.ready", party="ortega", tables=["1"])
    restaurant.wait(seconds=5)
    promised = restaurant.party("ortega").grace_ends

    manager.submit("/settings/house", "Save", grace_minutes="3")
    restaurant.do("party.ready", party="kim", tables=["2"])
    restaurant.wait(seconds=5)

    assert restaurant.party("ortega").grace_ends == promised
    assert "3 min" in restaurant.texts["+13125550143"][-1]


@pytest.mark.parametrize(
    ("page", "typed", "reason"),
    [
        ("house", {"grace_minutes": "0"}, "Grace period, minutes: this must be at least 1"),
        ("house", {"grace_minutes": "1.5"}, "Grace period, minutes: this must be a whole number"),
        ("restaurant", {"name": ""}, "Name: this is needed"),
        ("restaurant", {"manager_mobile": "12"}, "Manager’s mobile: That phone number"),
        ("printer", {"connection": "network"}, "Network address: a network printer needs one"),
    ],
)
def test_a_wrong_setting_is_named_and_the_file_is_left_alone(
    restaurant, manager, page, typed, reason
):
    before = restaurant.site_path.read_text()
    assert reason in manager.submit(f"/settings/{page}", "Save", **typed).json["reason"]
    assert restaurant.site_path.read_text() == before


def test_turn_times_and_switches_are_saved_and_a_blank_goes_back_to_the_default(
    restaurant, manager
):
    turns = {"turn_minutes.a": ["2", "8", ""], "turn_minutes.b": ["60", "150", ""]}
    manager.submit("/settings/quote", "Save", method="", **turns)
    manager.submit("/settings/house", "Save", bar_counts_as_seated="false")
    assert restaurant.site.quote.turn_minutes == {2: 60, 8: 150}
    assert restaurant.site.quote.method == "forecast"
    assert restaurant.site.house.bar_counts_as_seated is False


def test_a_form_drawn_before_anothers_change_is_refused(restaurant, manager):
    old_page = manager.form("/settings/house", "Save")
    manager.submit("/settings/house", "Save", large_party="8")
    assert "have changed" in manager.send(old_page, grace_minutes="5").json["reason"]
    assert restaurant.site.house.large_party == 8


def test_closing_today_ends_the_service_until_the_date_is_removed(restaurant, manager):
    manager.submit("/settings/hours", "Add", {"date": ""}, date="2027-01-08", closed="true")
    assert restaurant.board.service is None
    manager.submit("/settings/hours", "Remove", {"date": "2027-01-08"})
    assert restaurant.board.service == "dinner"


def test_a_manager_cannot_lock_themselves_out(restaurant, manager):
    for change in ({"role": "server"}, {"remove": "yes"}):
        reply = manager.submit("/settings/staff", "Save", {"name": "Morgan"}, **change)
        assert "lock yourself out" in reply.json["reason"]


def test_somebody_new_can_sign_in_at_once(restaurant, manager):
    assert "4 to 8" in manager.submit("/settings/staff", "Add", name="Zoë", pin="12").json["reason"]
    manager.submit("/settings/staff", "Add", name="Zoë", pin="0042")
    assert "My section" in restaurant.signed_in("Zoë", "0042").read("/")


def test_buttons_are_given_their_tables(restaurant, manager):
    manager.submit("/settings/buttons", "Add", {"key": "1"}, name="window", table="2")
    pins = {"buttons.a": ["11", "12"], "buttons.b": ["17", "27"]}
    manager.submit("/settings/buttons", "Add", {"light": ""}, name="ana", **pins)
    assert restaurant.site.buttons[0].table == "2"
    assert restaurant.site.handhelds[0].buttons == {"11": 17, "12": 27}


def test_buttons_follow_a_renamed_table_and_go_with_a_removed_one(tmp_path):
    with Restaurant(tmp_path, site_text(STAFF + BUTTONS)) as restaurant:
        reply = save_plan(restaurant.signed_in(), drawn(restaurant, "1", name="W1"), removed=["2"])
        assert reply.status_code == 200, reply.json
        site = restaurant.site
    assert list(site.table) == ["W1", "11", "12", "21", "31"]
    assert [(button.name, button.table) for button in site.buttons] == [("window", "W1")]
    assert site.handhelds[0].buttons == {"W1": 17}
    assert site.standby.never_fill_tables == ("W1",)


def test_a_table_with_guests_at_it_can_be_moved_but_not_removed(restaurant, manager):
    restaurant.join("Walsh", tables=["1"])
    assert "Table 1 is in use" in save_plan(manager, removed=["1"]).json["reason"]
    save_plan(manager, drawn(restaurant, "1", x=5, y=6))
    table = restaurant.board.tables[0]
    assert (table.x, table.y, table.party) == (5, 6, "walsh")


@pytest.mark.parametrize(
    ("changes", "cause"), [({"name": "2"}, "duplicate"), ({"seats": 0}, "A table’s seats")]
)
def test_a_wrong_plan_is_refused_with_the_cause(restaurant, manager, changes, cause):
    assert cause in save_plan(manager, drawn(restaurant, "1", **changes)).json["reason"]


def test_own_wording_is_what_guests_get_until_it_is_reset(restaurant, manager):
    page = "/settings/wording/confirmation_how"
    manager.submit(page, "Save", en="Hi from {restaurant}!")
    restaurant.join("Ortega", mobile="+13125550142")
    restaurant.wait()
    assert "Hi from Juniper!" in restaurant.texts["+13125550142"][0]

    manager.submit(page, "Go back to the standard wording")
    assert not any(restaurant.site.wording.values())


def test_the_preview_counts_segments_and_names_what_makes_a_text_dear(manager):
    form = manager.form("/settings/wording/confirmation", "Save")

    def preview(text):
        at = {**form, "action": "/settings/wording/preview"}
        return manager.send(at, language="en", en=text).json

    assert preview("x" * 159 + "{size}")["cost"] == "160 characters · 1 segment"
    assert preview("x" * 160 + "{size}")["cost"] == "161 characters · 2 segments"
    assert "2 segments. With ✓ in it" in preview("x" * 70 + "✓")["cost"]
    assert "{sise} cannot be filled in" in preview("{sise}")["reason"]


def test_every_sentence_can_be_found_and_previewed(manager):
    front = manager.read("/settings/wording")
    subjects = [part.split('"')[0] for part in front.split('href="?subject=')[1:]]
    listed = "".join(manager.read(f"/settings/wording?subject={each}") for each in subjects)
    for key in defaults():
        assert f'/settings/wording/{key}"' in listed
        assert "preview-es" in manager.read(f"/settings/wording/{key}")
