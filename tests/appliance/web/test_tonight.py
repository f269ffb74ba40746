from urllib.parse import quote

import pytest
from markupsafe import escape

from tests.support import saturday
from tests.support.staff_web import Restaurant

MOBILE = "+13125550142"
THREAD = f"/thread?id={quote(MOBILE)}"


def test_a_party_is_added_called_seated_and_released(restaurant, host):
    host.submit("/add", "Add to the list", name="Ortega", mobile="(312) 555-0142")
    host.submit("/list", "Ready")
    restaurant.wait(seconds=5)
    [party] = restaurant.board.queue
    assert (party.mobile, party.size, party.stage) == (MOBILE, 2, "notified")

    host.submit("/list", "Seat")
    host.submit(f"/table?name={party.tables[0]}", "Table is free")

    assert restaurant.board.finished[0].stage == "completed"
    assert {each["by"] for each in restaurant.commands if each["type"] != "site.ask"} == {"Robin"}


def test_a_typed_size_beats_the_size_buttons(restaurant, host):
    host.submit("/add", "Add to the list", name="Wedding", size=["2", "14"])
    assert restaurant.board.queue[0].size == 14


def test_a_walk_in_needs_no_name(restaurant, host):
    host.submit("/add?table=11", "Seat them at 11")
    assert [(each.name, each.tables) for each in restaurant.board.seated] == [("Walk-in", ("11",))]


def test_a_number_already_on_the_list_is_pointed_out(restaurant, host):
    restaurant.join("Ortega", mobile=MOBILE)
    reply = host.submit("/add", "Add to the list", name="Ortega", mobile=MOBILE)
    assert "already on the list" in reply.json["message"]
    assert len(restaurant.board.queue) == 1


def test_a_returning_guest_is_recognised_from_their_number(restaurant, host):
    restaurant.join("Ortega", mobile=MOBILE, tables=["1"])
    restaurant.do("table.release", table="1")
    assert host.client.get("/add/guest?mobile=3125550142").json["summary"] == "Ortega · 1 visit"
    assert host.client.get("/add/guest?mobile=312555").json == {}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"name": " "}, "Name"), ({"size": "200"}, "Size"), ({"mobile": "555"}, "too few digits")],
)
def test_a_mistake_in_a_form_is_named(restaurant, host, typed, cause):
    reply = host.submit("/add", "Add to the list", **{"name": "Ortega", **typed})
    assert cause in reply.json["reason"]
    assert not restaurant.board.queue


def test_a_form_that_was_refused_can_be_corrected_and_sent_again(restaurant, host):
    form = host.form("/add", "Add to the list")
    assert host.send(form, name="Ortega", mobile="555").status_code == 409
    assert host.send(form, name="Ortega", mobile=MOBILE).status_code == 200


def test_a_retry_after_a_lost_answer_counts_once(restaurant, host):
    restaurant.join("Ortega", mobile=MOBILE)
    host.submit("/list", "Ready")
    restaurant.wait(seconds=5)
    before = restaurant.party("ortega").grace_ends
    more_time = host.form("/party?id=ortega", "+5 min")

    restaurant.loses_the_next_answer = True
    assert "Trying again is safe" in host.send(more_time).json["reason"]
    assert host.send(more_time).status_code == 200

    assert (restaurant.party("ortega").grace_ends - before).total_seconds() == 300


def test_of_two_people_seating_one_party_one_wins_and_the_other_is_told(restaurant, host, manager):
    restaurant.join("Ortega")
    first, second = (phone.form("/party?id=ortega", "Seat") for phone in (host, manager))
    assert host.send(first, tables="1").status_code == 200
    assert "Robin" in manager.send(second, tables="2").json["reason"]
    assert restaurant.party("ortega").tables == ("1",)


def test_of_two_parties_sent_to_one_table_the_second_is_refused(restaurant, host, manager):
    first = host.form(f"/party?id={restaurant.join('Ortega')}", "Seat")
    second = manager.form(f"/party?id={restaurant.join('Kim')}", "Seat")
    host.send(first, tables="1")
    assert "Ortega" in manager.send(second, tables="1").json["reason"]
    assert restaurant.party("kim").stage == "waiting"


def test_a_release_from_an_old_page_leaves_the_next_party_seated(restaurant, server):
    restaurant.join("Walsh", tables=["1"])
    old_page = server.form("/table?name=1", "Table is free")
    restaurant.do("table.release", table="1")
    restaurant.join("Kim", tables=["1"])
    assert server.send(old_page).status_code == 409
    assert restaurant.party("kim").stage == "seated"


def test_an_old_notes_form_cannot_wipe_an_allergy_that_the_guest_just_gave(restaurant, host):
    joined = {"party": "ortega", "name": "Ortega", "size": 2, "mobile": MOBILE, "source": "web"}
    token = restaurant.do("party.join", "cloudlink", **joined)["token"]
    notes = host.form("/party?id=ortega", "Save notes")
    restaurant.do("visit.note", "cloudlink", token=token, allergy="peanuts")
    assert host.send(notes, occasion="birthday").status_code == 409
    assert restaurant.party("ortega").allergy == "peanuts"


def test_a_server_starts_on_their_own_tables_and_notes(restaurant, server):
    restaurant.join("Singh", tables=["11"], allergy="sesame", occasion="graduation")
    restaurant.join("Moreau", tables=["21"], allergy="gluten")
    server.submit("/", "Take it", {"section": "A"})
    for page in (server.read("/"), server.read("/alerts")):
        assert "sesame" in page
        assert "graduation" in page
        assert "gluten" not in page


def test_a_server_cannot_take_a_colleagues_section(restaurant, server):
    take = server.form("/section", "Take it", {"section": "A"})
    restaurant.do("section.set", section="A", server="Ben")
    assert server.send(take).json["reason"] == "Ben has section A. Ask the host."


def test_an_unprinted_allergy_alarms_every_page_until_someone_tells_the_kitchen(
    restaurant, manager, server
):
    restaurant.join("Singh", tables=["11"], allergy="sesame")
    restaurant.wait(seconds=31)
    for page in ("/list", "/settings/house", "/frame"):
        assert 'id="alarm"' in manager.read(page)

    server.submit("/floor", restaurant.board.alerts[0].actions[0].label)

    assert restaurant.party("singh").ticket == "told"
    assert 'id="alarm"' not in manager.read("/list")


def test_with_the_internet_down_the_list_gives_the_number_to_call(restaurant, host):
    restaurant.join("Ortega", mobile=MOBILE)
    restaurant.do("link.down", "cloudlink")
    host.submit("/list", "Ready")
    page = host.read("/list")
    assert "Texts are not going out" in page
    assert f'href="tel:{MOBILE}">(312) 555-0142' in page


def test_with_the_hub_away_the_last_board_shows_and_nothing_is_sent(restaurant, host):
    restaurant.join("Ortega")
    restaurant.hub_online = False
    assert "The hub is not answering" in host.read("/list")
    assert host.submit("/list", "Ready").status_code == 503
    assert host.client.get("/health").status_code == 503
    assert restaurant.party("ortega").stage == "waiting"


def test_a_poll_draws_nothing_until_the_board_or_the_minutes_change(restaurant, host):
    def poll_after(change):
        edition = host.read("/list").split('data-edition="')[1].split('"')[0]
        change()
        return host.client.get("/list", headers={"X-Edition": edition}).status_code

    assert poll_after(lambda: None) == 204
    assert poll_after(lambda: restaurant.join("Ortega")) == 200
    assert poll_after(lambda: restaurant.wait(minutes=1)) == 200


def test_phones_share_one_drawing_of_the_list_but_not_its_forms_or_rights(restaurant, host, server):
    restaurant.join("Ortega")
    host.read("/list")
    assert ">Ready<" not in server.read("/list")
    assert restaurant.signed_in("Robin").submit("/list", "Ready").status_code == 200


def test_the_shift_is_run_from_one_page(restaurant, host):
    host.submit("/shift", "+5")
    host.submit("/shift", "+5")
    host.submit("/shift", "Close", {"section": "B"})
    assert restaurant.board.pace_minutes == 10
    assert [section.closed for section in restaurant.board.sections] == [False, True]


def test_a_thread_is_read_answered_and_cleared(restaurant, host):
    restaurant.join("Ortega", mobile=MOBILE)
    restaurant.text(MOBILE, "my son has a severe nut allergy")
    assert "Flagged" in host.read("/messages")
    assert restaurant.board.threads[0].unread == 1

    host.submit(THREAD, "Send", body="Thank you, the chef knows.")
    host.submit(THREAD, "Clear flag")
    restaurant.wait(seconds=5)

    assert "Thank you, the chef knows." in " ".join(restaurant.texts[MOBILE])
    assert (restaurant.board.threads[0].unread, restaurant.board.threads[0].flagged) == (0, False)


def test_a_typed_reservation_is_in_the_restaurants_own_time(restaurant, host):
    typed = {"name": "Chen", "size": "6", "time": "20:15", "table_names": "11 + 12"}
    host.submit("/reservations", "Add reservation", **typed)
    [booking] = restaurant.board.reservations
    assert booking.starts.isoformat() == "2027-01-09T02:15:00+00:00"

    host.submit("/reservations", "Seat")
    assert restaurant.board.seated[0].name == "Chen"


def test_a_slot_is_opened_won_and_entered(restaurant, host):
    wanted = {"name": "Patel", "mobile": MOBILE, "size": "4", "date": "2027-01-09"}
    host.submit("/standby", "Add to standby", **wanted)
    host.submit("/standby", "Start offering it", date="2027-01-09", time="19:00")
    restaurant.wait(seconds=5)
    assert "Holds an offer" in host.read("/standby")

    host.submit("/standby", "Said yes", sure="true")
    assert "Enter in your booking system" in host.read("/standby")
    host.submit("/standby", "Entered")
    assert "Enter in your booking system" not in host.read("/standby")


def test_guests_words_stay_text_on_every_page(tmp_path):
    words = "<b>x</b>\"'{{7*7}}"
    with Restaurant(tmp_path, saturday.SITE) as restaurant:
        saturday.fill(restaurant)
        notes = dict.fromkeys(("allergy", "accessibility", "occasion", "notes"), words)
        guest = {"name": words, "size": 2, "mobile": MOBILE}
        restaurant.do("party.join", party=words, description=words, **guest, **notes)
        restaurant.do("party.join", party="sat", name=words, size=2, tables=["21"], **notes)
        restaurant.text(MOBILE, words)
        restaurant.do("reservation.put", reservation=words, starts="2027-01-09T03:30Z", **guest)
        wanted = {"date": "2027-01-10", "earliest": "18:00", "latest": "20:00"}
        restaurant.do("standby.request", request=words, **guest, **wanted)
        restaurant.do("section.set", section="Main", server="Morgan")
        restaurant.wait(seconds=31)
        manager = restaurant.signed_in("Morgan")
        for address in (
            *("/list", "/list/seated", f"/party?id={quote(words)}", "/party?id=sat", "/more"),
            *("/floor/sections", "/table?name=21", "/section", "/alerts", "/messages", THREAD),
            *("/reservations", "/standby"),
        ):
            page = manager.read(address)
            assert escape(words) in page, address
            assert "<b>" not in page, address
        assert "<b>" not in manager.read("/floor")


def test_staff_cannot_opt_a_guest_in_to_marketing(restaurant, server):
    restaurant.join("Ortega", mobile=MOBILE, tables=["1"])

    answer = server.submit("/party?id=ortega", "Save notes", marketing="true")

    assert answer.json["reason"] == "Only the guest can opt in to marketing."
    (guest,) = restaurant.do("guest.export", "web", mobile=MOBILE)["records"]["guests"]
    assert guest["marketing_at"] is None
